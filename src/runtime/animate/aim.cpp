#include "baolero/animate/solvers.hpp"

namespace baolero {

AimChain head_aim(const Skeleton& skeleton) {
  AimChain chain;
  for (const auto& [bone, share, degrees] : {std::tuple(Bone::spine, 0.1f, 15.f),
                                             {Bone::chest, 0.15f, 20.f},
                                             {Bone::neck, 0.4f, 30.f},
                                             {Bone::head, 1.f, 45.f}})
    if (skeleton.has(bone))
      chain.links.push_back({skeleton.humanoid[bone], share, degrees * degree});
  return chain;
}

AimChain eye_aim(const Skeleton& skeleton, Side side) {
  const Bone eye = side == Side::left ? Bone::left_eye : Bone::right_eye;
  if (!skeleton.has(eye)) return {};
  return {{{skeleton.humanoid[eye], 1, 12 * degree}}};
}

void solve(const AimChain& chain, const Poser& poser) {
  if (chain.links.empty()) return;
  const int last = chain.links.back().joint;
  const Vec3 up = poser.place.rotation * y_axis;
  std::optional<float> hold;
  for (const AimChain::Link& link : chain.links) {
    const Vec3 facing = poser.rotation(last) * chain.forward;
    const Vec3 wanted = direction_or(chain.target - poser.position(last), facing);
    const float angle = angle_between(facing, wanted);
    if (!hold) hold = link.max_angle >= pi ? 1 : ramp(175 * degree, 115 * degree, angle);
    // Turning about the vertical first keeps a head from rolling. Overhead there is no such turn.
    const Quat yaw = glm::angleAxis(
        ramp(0, 0.5f, glm::length(reject(wanted, up))) * angle_about(up, facing, wanted), up);
    const Quat whole = rotation_between(yaw * facing, wanted) * yaw;
    const float most = link.max_angle / std::max(glm::length(to_rotation_vector(whole)), 1e-6f);
    poser.turn(link.joint, scale_rotation(whole, *hold * std::min(link.share, most)));
  }
}

}  // namespace baolero
