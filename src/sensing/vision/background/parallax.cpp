#include "parallax.hpp"

#include <algorithm>

namespace baolero {
namespace {

/// The unexplained share of the movement for a camera that turns, and for one that travels.
constexpr float turning_misfit_share = 0.03f;
constexpr float travelling_misfit_share = 0.1f;
/// The share of the features that must be that far off.
constexpr float parallax_feature_share = 0.15f;
constexpr std::size_t least_parallax_features = 12;

struct Residual {
  const FlowMatch* match;
  Vec2 off_px;
};

/// How much of a residual the nearest other feature shares. Things at another depth move together,
/// and bad matches do not.
float shared_misfit_px(const Residual& own, std::span<const Residual> all) {
  const Residual& nearest = *std::ranges::min_element(all, {}, [&](const Residual& other) {
    const Vec2 apart = other.match->from - own.match->from;
    return &other == &own ? std::numeric_limits<float>::max() : glm::dot(apart, apart);
  });
  const Vec2 mine = nearest.match->measured * own.off_px;
  const Vec2 theirs = own.match->measured * nearest.off_px;
  return (glm::length(mine + theirs) - glm::distance(mine, theirs) - own.match->noise_px) / 2;
}

}  // namespace

float measure_parallax(std::span<const FlowMatch> matches, const Flow& turning) {
  std::vector<Residual> residuals;
  float moved_px = 0;
  for (const FlowMatch& match : matches) {
    const Vec2 moved = match.measured * (match.to - match.from);
    if (glm::length(moved) < match.noise_px) continue;
    const Vec2 expected = turning.at(match.halfway());
    residuals.push_back({&match, moved - match.measured * expected});
    moved_px += glm::length(expected);
  }
  if (residuals.size() < std::max(least_parallax_features, matches.size() / 3)) return 0;

  std::vector<float> misfits(residuals.size());
  std::ranges::transform(residuals, misfits.begin(),
                         [&](const Residual& own) { return shared_misfit_px(own, residuals); });
  const auto count = static_cast<float>(misfits.size());
  const auto nth = misfits.begin() + static_cast<std::ptrdiff_t>(parallax_feature_share * count);
  std::ranges::nth_element(misfits, nth, std::greater());
  return ramp(turning_misfit_share, travelling_misfit_share,
              *nth / std::max(moved_px / count, 1.f));
}

}  // namespace baolero
