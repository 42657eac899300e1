#pragma once

#include <array>
#include <string>

#include "baolero/live/packet_status.hpp"

namespace baolero {

/// A live session's counters and latency histogram, in constant memory.
struct Tally {
  long poses = 0;
  long pictures = 0;
  long frames_in = 0;
  long skipped = 0;
  std::array<long, 5> packets{};  ///< Refused packets, counted by `PacketStatus`.
  /// A histogram of the time from a frame's arrival to its pose. Bins widen by 2% each.
  std::array<long, 600> delays{};

  void add_delay(double delay_s);
  /// A percentile of the delay: the fraction `share` of frames were within it.
  double delay_s(double share) const;
  /// Subtracts an earlier snapshot. `skipped` and `packets` remain totals for the whole session.
  Tally since(const Tally& earlier) const;
  /// Formats a status line, with rates over `duration_s`.
  std::string describe(double duration_s) const;
};

}  // namespace baolero
