#include "baolero/avatar/pose_step.hpp"

#include <algorithm>

#include "baolero/animate/animation.hpp"
#include "baolero/animate/retarget.hpp"

namespace baolero {
namespace {

struct StepRunner {
  const Avatar* avatar;
  const Poser* poser;
  float step_s;

  void operator()(const auto& solver) const { solve(solver, *poser); }

  void operator()(FootIk& ik) const {
    solve(ik, *poser, avatar->proportions, avatar->four_legged, step_s);
  }

  void operator()(FullBodyIk ik) const {
    if (avatar->four_legged) return;
    const Mat4 to_model = glm::inverse(poser->place.matrix());
    for (Effector* effector : {&ik.hands[Side::left], &ik.hands[Side::right], &ik.feet[Side::left],
                               &ik.feet[Side::right], &ik.hips, &ik.head}) {
      effector->position = transform_point(to_model, effector->position);
      if (effector->rotation)
        effector->rotation = glm::conjugate(poser->place.rotation) * *effector->rotation;
    }
    const float leg_m = avatar->proportions.leg_length_m();
    HumanPose pose = read_pose(avatar->skeleton, *poser->rest, poser->pose, leg_m);
    solve(ik, avatar->proportions, pose);
    apply_pose(avatar->skeleton, *poser->rest, pose, leg_m, poser->pose);
  }
};

}  // namespace

void run_steps(std::span<PoseStep> steps, const Avatar& avatar, const Poser& poser,
               std::span<Transform> spare, float step_s, float share) {
  for (PoseStep& step : steps) {
    const float weight = std::min(step.weight, 1.f) * share;
    if (!(weight > 0)) continue;
    if (weight < 1) std::ranges::copy(poser.pose, spare.begin());
    std::visit(StepRunner{&avatar, &poser, step_s}, step.solver);
    if (weight < 1) blend_into(poser.pose, spare, 1 - weight);
  }
}

}  // namespace baolero
