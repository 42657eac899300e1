#include "baolero/live/source.hpp"
#include "baolero/live/vmc.hpp"
#include "mark_packet.hpp"
#include "stream.hpp"

namespace baolero {
namespace {

/// A packet that has waited so long is of no use to a live picture.
constexpr double stalest_packet_s = 0.25;
/// So that a flood cannot keep the poses from being made.
constexpr int most_packets_a_poll = 256;

class PacketSource : public Source {
 public:
  explicit PacketSource(UdpSocket socket) : socket_(std::move(socket)) {}

  int descriptor() const override { return socket_.descriptor(); }

 protected:
  /// Gives each packet to `take`, and returns how many it took.
  template <class Take>
  int drain(SourceInput& input, Take take) {
    int taken = 0;
    for (int i = 0; i < most_packets_a_poll; ++i) {
      const std::optional<Datagram> packet = socket_.receive();
      if (!packet) break;
      const double arrived_s = live_clock_s() - packet->age_s;
      PacketStatus status = packet->oversized ? PacketStatus::oversized : PacketStatus::stale;
      if (!packet->oversized && packet->age_s < stalest_packet_s)
        status = take(packet->bytes, arrived_s);
      if (status != PacketStatus::taken) {
        input.refused.push_back(status);
        continue;
      }
      input.arrived_s = arrived_s;
      ++taken;
    }
    return taken;
  }

 private:
  UdpSocket socket_;
};

class LandmarkSource : public PacketSource {
 public:
  using PacketSource::PacketSource;

  SourceInput poll(double now_s) override {
    SourceInput input;
    input.skipped = std::max(drain(input, std::bind_front(&MarkReader::take, &reader_)) - 1, 0);
    if (const std::optional<MarkPacket> packet = reader_.newest()) {
      input.sighting = {input.arrived_s.value_or(now_s), packet->marks};
      input.size = packet->size;
    }
    return input;
  }

 private:
  MarkReader reader_;
};

class VmcSource : public PacketSource {
 public:
  VmcSource(UdpSocket socket, std::shared_ptr<const RawBones> raw)
      : PacketSource(std::move(socket)), raw_(std::move(raw)), reader_(raw_) {}

  SourceInput poll(double now_s) override {
    SourceInput input;
    // What one sender left must not show under the next.
    if (now_s - heard_s_ > 1) {
      reader_ = VmcReader(raw_);
      heard_s_ = now_s;
    }
    drain(input, [&](std::string_view bytes, double) { return reader_.take(bytes); });
    if (std::optional<VmcFrame> got = reader_.newest()) {
      input.frame = got->frame;
      heard_s_ = now_s;
      input.bones = got->sent;
      input.has_body = got->has_body;
      input.has_face = got->has_face;
      input.expressions = std::move(got->others);
    } else {
      input.arrived_s.reset();
    }
    return input;
  }

 private:
  std::shared_ptr<const RawBones> raw_;
  VmcReader reader_;
  double heard_s_ = 0;
};

/// Its frames are played from a buffer, on our own clock.
class StreamSource : public PacketSource {
 public:
  using PacketSource::PacketSource;

  int descriptor() const override { return -1; }

  SourceInput poll(double now_s) override {
    SourceInput input;
    drain(input, std::bind_front(&StreamReader::take, &reader_));
    input.frame = reader_.at(now_s);
    input.arrived_s.reset();
    return input;
  }

 private:
  StreamReader reader_;
};

template <class Kind, class... More>
OpenedSource listen_as(const Address& address, More... more) {
  return UdpSocket::listen(address).transform([&](UdpSocket&& socket) -> std::unique_ptr<Source> {
    return std::make_unique<Kind>(std::move(socket), std::move(more)...);
  });
}

}  // namespace

OpenedSource listen_for_landmarks(const Address& address) {
  return listen_as<LandmarkSource>(address);
}
OpenedSource listen_for_vmc(const Address& address, std::shared_ptr<const RawBones> raw) {
  return listen_as<VmcSource>(address, std::move(raw));
}
OpenedSource listen_for_stream(const Address& address) { return listen_as<StreamSource>(address); }

}  // namespace baolero
