#include <algorithm>
#include <numeric>
#include <ranges>

#include "baolero/animate/solvers.hpp"

namespace baolero {
namespace {

/// Turns a link by a rotation vector in the world, as far as its limit lets it.
void turn_link(const ChainIk::Link& link, Vec3 by, const Poser& poser) {
  poser.turn(link.joint, from_rotation_vector(by));
  const JointLimit& limit = link.limit;
  Quat& local = poser.pose[link.joint].rotation;
  const Quat turned = poser.rest->from_local(link.joint, local);
  const float twist = twist_angle(turned, limit.axis);
  const Vec3 swing = to_rotation_vector(turned * glm::angleAxis(-twist, limit.axis));
  const float share = std::min(1.f, limit.max_swing / std::max(glm::length(swing), 1e-9f));
  const float kept = std::clamp(wrap_angle(twist, std::midpoint(limit.min_twist, limit.max_twist)),
                                limit.min_twist, limit.max_twist);
  local = poser.rest->to_local(
      link.joint, from_rotation_vector(swing * share) * glm::angleAxis(kept, limit.axis));
}

std::optional<Vec3> hinge_of(const ChainIk::Link& link, const Poser& poser) {
  if (link.limit.max_swing > 0) return std::nullopt;
  return poser.rotation(link.joint) * link.limit.axis;
}

void step_ccd(const ChainIk& chain, const Poser& poser) {
  constexpr float max_turn = 25 * degree;  // Or the last links would curl up before the rest move.
  for (const ChainIk::Link& link : std::views::reverse(chain.links)) {
    const Vec3 pivot = poser.position(link.joint);
    const Vec3 from = poser.position(chain.end) - pivot;
    if (glm::length(from) < 1e-6f) continue;
    const auto hinge = hinge_of(link, poser);
    const Vec3 turn = hinge ? *hinge * angle_about(*hinge, from, chain.target - pivot)
                            : to_rotation_vector(rotation_between(from, chain.target - pivot));
    turn_link(link, turn * std::min(1.f, max_turn / (glm::length(turn) + 1e-9f)), poser);
  }
}

/// Buss, "Introduction to inverse kinematics with Jacobian transpose, pseudoinverse and damped
/// least squares methods". The damping grows with the error, which calms a target out of reach.
void step_jacobian(const ChainIk& chain, const Poser& poser, float length_m) {
  const Vec3 end = poser.position(chain.end);
  const Vec3 error = chain.target - end;
  const float error_m = glm::length(error);
  Mat3 normal(1e-3f * length_m * length_m + length_m * error_m);
  for (const ChainIk::Link& link : chain.links) {
    const Vec3 arm = end - poser.position(link.joint);
    if (const auto hinge = hinge_of(link, poser))
      normal += glm::outerProduct(glm::cross(*hinge, arm), glm::cross(*hinge, arm));
    else
      normal += Mat3(glm::dot(arm, arm)) - glm::outerProduct(arm, arm);
  }
  const Vec3 pull = glm::inverse(normal) * error;
  for (const ChainIk::Link& link : std::views::reverse(chain.links)) {
    const Vec3 turn = glm::cross(end - poser.position(link.joint), pull);
    const auto hinge = hinge_of(link, poser);
    turn_link(link, hinge ? *hinge * glm::dot(*hinge, turn) : turn, poser);
  }
}

}  // namespace

void solve(const ChainIk& chain, const Poser& poser) {
  if (chain.links.empty()) return;
  const Vec3 root = poser.position(chain.links[0].joint);
  const Vec3 whole = poser.position(chain.end) - root;
  float length_m = 0;
  Vec3 below = root + whole;
  for (const ChainIk::Link& link : std::views::reverse(chain.links)) {
    const Vec3 place = poser.position(link.joint);
    length_m += glm::distance(place, std::exchange(below, place));
  }
  if (length_m < 1e-6f) return;

  // No turn shortens a straight chain at first, so it is given a bend to start from.
  const float slack = 1 - glm::distance(chain.target, root) / length_m;
  if (glm::length(whole) > 0.999f * length_m && slack > 0) {
    for (const ChainIk::Link& link : chain.links | std::views::drop(1)) {
      const float way = link.limit.max_twist >= -link.limit.min_twist ? 1 : -1;
      const Vec3 axis = hinge_of(link, poser).value_or(rotation_from_axes(x_axis, whole) * x_axis);
      turn_link(link, axis * (way * 3 * std::sqrt(slack) / (chain.links.size() - 1)), poser);
    }
    turn_link(
        chain.links[0],
        to_rotation_vector(rotation_between(poser.position(chain.end) - root, chain.target - root)),
        poser);
  }

  for (int i = 0; i < chain.iterations; ++i) {
    if (glm::distance(poser.position(chain.end), chain.target) <= chain.tolerance_m) break;
    if (chain.method == ChainIk::Method::ccd)
      step_ccd(chain, poser);
    else
      step_jacobian(chain, poser, length_m);
  }
}

}  // namespace baolero
