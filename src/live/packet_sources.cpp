#include "baolero/live/mark_packet.hpp"
#include "baolero/live/source.hpp"
#include "baolero/live/stream.hpp"
#include "baolero/live/vmc.hpp"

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
  int drain(News& news, Take take) {
    int taken = 0;
    for (int i = 0; i < most_packets_a_poll; ++i) {
      const std::optional<Datagram> packet = socket_.receive();
      if (!packet) break;
      const double arrived_s = live_clock_s() - packet->age_s;
      Verdict verdict = packet->oversized ? Verdict::oversized : Verdict::stale;
      if (!packet->oversized && packet->age_s < stalest_packet_s)
        verdict = take(packet->bytes, arrived_s);
      if (verdict != Verdict::taken) {
        news.refused.push_back(verdict);
        continue;
      }
      news.arrived_s = arrived_s;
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

  News poll(double now_s) override {
    News news;
    news.skipped = std::max(drain(news, std::bind_front(&MarkReader::take, &reader_)) - 1, 0);
    if (const std::optional<MarkPacket> packet = reader_.newest()) {
      news.sighting = {news.arrived_s.value_or(now_s), packet->marks};
      news.size = packet->size;
    }
    return news;
  }

 private:
  MarkReader reader_;
};

class VmcSource : public PacketSource {
 public:
  VmcSource(UdpSocket socket, std::shared_ptr<const RawBones> raw)
      : PacketSource(std::move(socket)), raw_(std::move(raw)), reader_(raw_) {}

  News poll(double now_s) override {
    News news;
    // What one sender left must not show under the next.
    if (now_s - heard_s_ > 1) {
      reader_ = VmcReader(raw_);
      heard_s_ = now_s;
    }
    drain(news, [&](std::string_view bytes, double) { return reader_.take(bytes); });
    if (std::optional<VmcFrame> got = reader_.newest()) {
      news.frame = got->frame;
      heard_s_ = now_s;
      news.bones = got->sent;
      news.has_body = got->has_body;
      news.has_face = got->has_face;
      news.expressions = std::move(got->others);
    } else {
      news.arrived_s.reset();
    }
    return news;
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

  News poll(double now_s) override {
    News news;
    drain(news, std::bind_front(&StreamReader::take, &reader_));
    news.frame = reader_.at(now_s);
    news.arrived_s.reset();
    return news;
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
