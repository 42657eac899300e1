#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "baolero/live/packet_status.hpp"
#include "baolero/rig/performance.hpp"

/// Baolero's own stream of frames, one to a datagram. docs/reference/protocols.md has the format.
namespace baolero {

inline constexpr std::size_t max_stream_packet_bytes = 1024;
inline constexpr double stream_silence_s = 0.5;
/// The default playback delay, which is enough to bridge three lost frames at 30 a second.
inline constexpr double stream_delay_s = 0.15;

/// A frame quantised to integers, in groups of three.
using StreamValues = std::array<glm::ivec3, 66>;

class StreamWriter {
 public:
  /// `session` lets a reader notice that the sender has restarted. It is random unless given.
  StreamWriter();
  explicit StreamWriter(std::uint8_t session) : session_(session) {}

  /// Encodes a frame. Call it about 30 times a second, with times from a real-time clock.
  std::string packet(const PerformanceFrame& frame, double time_s);

 private:
  std::uint8_t session_;
  std::uint64_t count_ = 0;
  double time_s_ = 0;
  std::deque<StreamValues> recent_;
};

class StreamReader {
 public:
  /// Playback runs `delay_s` behind the usual arrival time, or up to twice that if arrivals jitter.
  explicit StreamReader(double delay_s = stream_delay_s) : delay_s_(delay_s) {}

  /// Reads a packet that arrived at `now_s`. One that depends on a lost frame counts as stale.
  PacketStatus take(std::string_view packet, double now_s);
  /// The interpolated frame to show, or nothing after `stream_silence_s` without a valid packet.
  std::optional<PerformanceFrame> at(double now_s);

 private:
  struct Timed {
    double time_s = 0;
    PerformanceFrame frame;
  };
  struct Received : Timed {
    std::uint8_t seq = 0;
    std::uint16_t ticks = 0;
    StreamValues values;
  };
  /// The last two frames that were shown, which tell how the body was moving.
  using Trail = std::array<Timed, 2>;

  void start(std::uint8_t session, double now_s);
  PerformanceFrame interpolate(double time_s) const;

  double delay_s_;
  std::uint8_t session_ = 0;
  std::deque<Received> frames_;  ///< In order, at the sender's times.
  double taken_s_ = 0;
  double lag_s_ = 0;  ///< Our clock minus the sender's, when a packet typically arrives.
  double jitter_s_ = 0;
  double behind_s_ = 0;  ///< Our clock minus the time that is shown.
  std::optional<Trail> shown_, coasting_;
  double starved_s_ = 0;  ///< When the buffer last ran out of frames.
  bool starved_ = false;
};

}  // namespace baolero
