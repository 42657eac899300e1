#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "baolero/core/image.hpp"
#include "baolero/live/packet_status.hpp"
#include "baolero/vision/landmarks.hpp"

/// MediaPipe's pose landmarks from another program, in the forms of docs/reference/protocols.md.
namespace baolero {

inline constexpr int max_mark_side_px = 16384;
/// After this long without a valid packet, any sequence number is accepted.
inline constexpr double mark_restart_s = 0.3;

struct MarkPacket {
  std::optional<Landmarks> marks;  ///< Unset if nobody is seen.
  Size size;                       ///< The picture size that pixel coordinates refer to.
};

class MarkReader {
 public:
  /// Reads a packet, in either the JSON or the binary form.
  PacketStatus take(std::string_view packet, double now_s);
  /// Returns the last valid packet, or nothing if it has been returned already.
  std::optional<MarkPacket> newest();

 private:
  std::optional<MarkPacket> newest_;
  std::optional<std::uint32_t> seq_;
  double taken_s_ = 0;
};

std::string encode_marks_json(const MarkPacket& packet, std::optional<std::uint32_t> seq = {});
std::string encode_marks_binary(const MarkPacket& packet, std::optional<std::uint32_t> seq = {});

}  // namespace baolero
