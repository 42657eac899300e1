#pragma once

#include <expected>

#include "mark_packet.hpp"

/// What both forms of a landmark packet hold, in MediaPipe's axes: x right, y down, z away.
namespace baolero::mark_forms {

struct Sent {
  std::optional<std::uint32_t> seq;
  Size size;  ///< Zero if it is not given.
  std::optional<PerMark<Vec3>> world, normalised;
  PerMark<float> visibility = PerMark<float>::filled(1);
};

inline constexpr std::string_view binary_magic = "BLM";

std::expected<Sent, PacketStatus> read_json(std::string_view packet);
std::expected<Sent, PacketStatus> read_binary(std::string_view packet);
std::string write_json(const Sent& sent);
std::string write_binary(const Sent& sent);

}  // namespace baolero::mark_forms
