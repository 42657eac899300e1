#include <cmath>
#include <random>
#include <utility>

#include "stream_packet.hpp"
#include "stream_values.hpp"

namespace baolero {

StreamWriter::StreamWriter() : StreamWriter(std::random_device{}()) {}

std::string StreamWriter::packet(const PerformanceFrame& frame, double time_s) {
  constexpr std::uint64_t key_interval = 10;
  const bool paused = std::abs(time_s - std::exchange(time_s_, time_s)) > stream_silence_s / 2;
  // A reader waits a moment for an earlier sender to fall silent, so a new one starts with keys.
  stream::Packet packet{
      .key = paused || count_ < key_interval || count_ % key_interval == 0,
      .session = session_,
      .seq = static_cast<std::uint8_t>(count_),
      .ticks = static_cast<std::uint16_t>(std::llround(time_s * stream::ticks_per_s))};
  ++count_;
  static const std::deque<StreamValues> zeros(1);
  const StreamValues values = stream::quantise(frame, (recent_.empty() ? zeros : recent_).back());
  stream::set_values(packet, values, packet.key ? zeros : recent_);
  recent_.push_back(values);
  if (recent_.size() > stream::reference_frames) recent_.pop_front();
  return stream::write(packet);
}

}  // namespace baolero
