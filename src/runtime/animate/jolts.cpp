#include "baolero/animate/jolts.hpp"

#include <algorithm>

#include "baolero/core/filter.hpp"

namespace baolero {
namespace {

/// In heights a second squared. For an adult it is 19 g, which a whipped hand seldom passes.
constexpr float max_acceleration = 110;

/// The joints, with the head and hands taken at their tips, which move the most.
PerBone<Vec3> extremities(const Proportions& proportions, float height_m, const HumanPose& pose) {
  PosedBody body = pose_body(proportions, pose);
  const auto extend = [&](Bone bone, Vec3 by) {
    body.positions[bone] += body.rotations[bone] * by;
  };
  extend(Bone::head, y_axis * (height_m - proportions.rest[Bone::head].y));
  for (const Side side : both_sides) extend(arm(side).end, proportions.offset(arm(side).end) / 2.f);
  return body.positions;
}

/// 1 for each frame in which some part is jolted.
std::vector<float> find_jolts(const Proportions& proportions, float height_m,
                              const Performance& performance) {
  const auto& frames = performance.frames;
  const float limit_m = max_acceleration * height_m / (performance.fps * performance.fps);
  std::vector<float> jolts(frames.size());
  std::array<PerBone<Vec3>, 3> window;
  for (std::size_t t = 0; t < frames.size(); ++t) {
    window = {window[1], window[2], extremities(proportions, height_m, frames[t].pose)};
    if (t >= 2 && std::ranges::any_of(all_bones, [&](Bone bone) {
          return glm::length(window[0][bone] - 2.f * window[1][bone] + window[2][bone]) > limit_m;
        }))
      jolts[t - 1] = 1;
  }
  return jolts;
}

}  // namespace

void calm_jolts(const Proportions& proportions, float height_m, Performance& performance) {
  constexpr int max_rounds = 40;
  auto& frames = performance.frames;
  for (int round = 0; round < max_rounds; ++round) {
    const auto jolts = find_jolts(proportions, height_m, performance);
    if (!std::ranges::contains(jolts, 1.f)) break;
    const auto shares = smooth_envelope(jolts, performance.fps, 0.12f);
    HumanPose before = frames[0].pose;
    for (std::size_t t = 1; t + 1 < frames.size(); ++t) {
      const HumanPose now = frames[t].pose;
      if (shares[t] > 0)
        frames[t].pose = blend(now, blend(before, frames[t + 1].pose, 0.5f), shares[t] / 2);
      before = now;
    }
  }
}

}  // namespace baolero
