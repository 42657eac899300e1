#include "baolero/live/tally.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>

namespace baolero {
namespace {

constexpr double least_delay_s = 2e-5;
constexpr double bin_ratio = 1.02;

}  // namespace

void Tally::add_delay(double delay_s) {
  const double bin =
      std::ceil(std::log(std::max(delay_s / least_delay_s, 1.)) / std::log(bin_ratio));
  ++delays[std::min(static_cast<std::size_t>(bin), delays.size() - 1)];
  ++frames_in;
}

double Tally::delay_s(double share) const {
  std::size_t bin = 0;
  for (long counted = delays[0]; counted < share * frames_in && bin + 1 < delays.size();)
    counted += delays[++bin];
  return least_delay_s * std::pow(bin_ratio, bin);
}

Tally Tally::since(const Tally& earlier) const {
  Tally part{poses - earlier.poses, pictures - earlier.pictures, frames_in - earlier.frames_in,
             skipped, packets};
  std::ranges::transform(delays, earlier.delays, part.delays.begin(), std::minus());
  return part;
}

std::string Tally::describe(double duration_s) const {
  std::string line = std::format("{:.1f} fps", poses / duration_s);
  if (frames_in > 0)
    line += std::format(", {:.1f} in, delay {:.1f} ms (99%: {:.1f})", frames_in / duration_s,
                        1000 * delay_s(0.5), 1000 * delay_s(0.99));
  if (pictures > 0) line += std::format(", {:.1f} drawn", pictures / duration_s);
  line += std::format(", dropped {}", skipped);
  for (const auto& [status, name] : {std::pair(PacketStatus::malformed, "malformed"),
                                     {PacketStatus::oversized, "oversized"},
                                     {PacketStatus::stale, "stale"},
                                     {PacketStatus::not_finite, "non-finite"}})
    if (const long count = packets[static_cast<std::size_t>(status)]; count > 0)
      line += std::format(", {} {}", count, name);
  return line;
}

}  // namespace baolero
