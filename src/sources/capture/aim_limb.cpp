#include "aim_limb.hpp"

namespace baolero::capture {
namespace {

/// The vector of this length nearest to `wanted`, with an error in depth counting for a share.
Vec3 fit_length(Vec3 wanted, float length, Vec3 depth_axis) {
  constexpr float share = 0.15f;
  const Vec3 across = reject(wanted, depth_axis);
  const auto with = [&](float multiplier) {  // Lagrange's, for the constraint on the length.
    return across / (1 + multiplier) + (wanted - across) * (share / (share + multiplier));
  };
  // Stopping short of -share keeps a bone that lies flat from snapping towards or away.
  float low = -0.55f * share;
  float high = 2;
  for (int i = 0; i < 14; ++i) {
    const float middle = (low + high) / 2;
    (glm::length(with(middle)) > length ? low : high) = middle;
  }
  return direction_or(with(high), -y_axis) * length;
}

}  // namespace

LimbTarget aim_limb(const Observed& seen, const Proportions& proportions, const PosedBody& body,
                    Limb limb, const std::array<Mark, 3>& marks, std::size_t t) {
  Vec3 joint = body.positions[limb.upper] - body.positions[Bone::hips];
  const auto next = [&](int index, Bone bone) {
    // Each bone makes up half of what the one above it missed by.
    const Vec3 from = glm::mix(joint, seen.points[marks[index]][t], 0.5f);
    const Vec3 span = fit_length(seen.points[marks[index + 1]][t] - from,
                                 glm::length(proportions.offset(bone)), seen.depth_axis(t));
    joint += span;
    return glm::normalize(span);
  };
  const Vec3 upper = next(0, limb.lower);
  return {upper, next(1, limb.end)};
}

}  // namespace baolero::capture
