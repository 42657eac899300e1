#include "baolero/live/session.hpp"
#include "baolero/live/vmc.hpp"
#include "stream.hpp"

namespace baolero {

Result<Sink> send_vmc(const Address& address, std::shared_ptr<const Avatar> avatar, bool vrm1_names,
                      std::shared_ptr<const RawBones> raw) {
  return UdpSocket::connect(address).transform([&](UdpSocket&& opened) -> Sink {
    return [socket = std::move(opened),
            writer = VmcWriter(std::move(avatar), vrm1_names, std::move(raw))](
               const Moment& moment) mutable {
      for (const std::string& packet : writer.packets(moment.fitted, moment.shown, moment.time_s))
        socket.send(packet);
    };
  });
}

Result<Sink> send_stream(const Address& address, double fps) {
  return UdpSocket::connect(address).transform([&](UdpSocket&& opened) -> Sink {
    return [socket = std::move(opened), writer = StreamWriter(),
            frames = EvenFrames(fps)](const Moment& moment) mutable {
      frames.add(moment.frame, moment.time_s, [&](const PerformanceFrame& frame, double time_s) {
        // After a pause, such as a laptop's sleep, what was missed is not sent.
        if (moment.time_s - time_s < 0.25) socket.send(writer.packet(frame, time_s));
      });
    };
  });
}

}  // namespace baolero
