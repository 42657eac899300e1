#pragma once

#include "stream.hpp"

/// A packet holds only the low bits of each value: enough to tell it from the value in any of the
/// last few frames. So it is a delta from whichever of those the reader has, and none is needed
/// more than another. A key frame is a delta from zeros.
namespace baolero::stream {

inline constexpr std::size_t reference_frames = 4;
inline constexpr double ticks_per_s = 6000;

struct Group {
  unsigned axes = 0;  ///< A bit for each that is sent. The others have not changed.
  int width = 0;
  glm::uvec3 low_bits{0};
};

struct Packet {
  bool key = false;
  std::uint8_t session = 0;
  std::uint8_t seq = 0;
  std::uint16_t ticks = 0;
  std::array<Group, StreamValues{}.size()> groups;
};

/// Sets the groups so that any of the references leads to the values.
void set_values(Packet& packet, const StreamValues& values,
                const std::deque<StreamValues>& references);
/// Nothing if one is out of range.
std::optional<StreamValues> get_values(const Packet& packet, StreamValues reference);

std::string write(const Packet& packet);
std::optional<Packet> read(std::string_view bytes);

}  // namespace baolero::stream
