#pragma once

#include <cstdint>

namespace baolero {

/// The outcome of reading a packet. Any but `taken` leaves the reader's state unchanged.
enum class PacketStatus : std::uint8_t { taken, malformed, oversized, stale, not_finite };

}  // namespace baolero
