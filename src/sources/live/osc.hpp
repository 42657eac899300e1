#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

/// As much of Open Sound Control 1.0 as VMC needs.
namespace baolero::osc {

inline constexpr int max_bundle_depth = 8;
/// With its UDP and IPv6 headers, this fits one Ethernet frame.
inline constexpr std::size_t max_bundle_bytes = 1400;

/// VMC's messages are all a name, if any, and then numbers. The rest of a message is not kept.
struct Message {
  std::string_view address;
  std::optional<std::string_view> name;
  std::array<double, 13> numbers{};  ///< Of any type: f, d, i or h.
  std::size_t count = 0;
};

/// The messages of a packet in order, which point into it, or nothing if any part is malformed.
/// Time tags are ignored.
std::optional<std::vector<Message>> read(std::string_view packet);

using Argument = std::variant<std::int32_t, float, std::string_view>;

/// Adds a message to the last bundle, or to a new one if that is full.
void write(std::vector<std::string>& bundles, std::string_view address,
           std::initializer_list<Argument> arguments = {});

}  // namespace baolero::osc
