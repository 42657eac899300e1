#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "baolero/live/verdict.hpp"
#include "baolero/rig/performance.hpp"

/// Our own frames for remote viewers, one to a datagram. docs/reference/protocols.md has the
/// format.
namespace baolero {

inline constexpr std::size_t max_stream_packet_bytes = 1024;
inline constexpr double stream_silence_s = 0.5;
/// Enough to see past three lost frames at 30 a second.
inline constexpr double stream_delay_s = 0.15;

/// A frame as whole numbers, in groups of three.
using StreamValues = std::array<glm::ivec3, 66>;

class StreamWriter {
 public:
  /// The session, which is random unless given, tells a reader that the sender is a new one.
  StreamWriter();
  explicit StreamWriter(std::uint8_t session) : session_(session) {}

  /// Call it about 30 times a second, with a time that rises at the pace of a clock.
  std::string packet(const PerformanceFrame& frame, double time_s);

 private:
  std::uint8_t session_;
  std::uint64_t count_ = 0;
  double time_s_ = 0;
  std::deque<StreamValues> recent_;
};

class StreamReader {
 public:
  /// It plays this long after a frame usually arrives, and up to as long again if arrivals jitter.
  explicit StreamReader(double delay_s = stream_delay_s) : delay_s_(delay_s) {}

  /// `now_s` is when the packet arrived. One that needs a frame which never came is stale.
  Verdict take(std::string_view packet, double now_s);
  /// Interpolated. Nothing once no packet has been taken for `stream_silence_s`.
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
  double lag_s_ = 0;  ///< Our clock less the sender's, as packets usually arrive.
  double jitter_s_ = 0;
  double behind_s_ = 0;  ///< Our clock less the time that is shown.
  std::optional<Trail> shown_, coasting_;
  double starved_s_ = 0;  ///< When there was last no frame to move on to.
  bool starved_ = false;
};

}  // namespace baolero
