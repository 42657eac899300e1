#include "baolero/animate/spring_bones.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_inverse.hpp>
#include <tuple>
#include <utility>

#include "baolero/core/simd.hpp"

namespace baolero {
namespace {

using simd::Four;

constexpr double longest_step_s = 0.5;
/// The hips cannot really move farther in a frame than this distance and speed allow.
constexpr float jump_m = 0.5f;
constexpr float jump_m_s = 12;
constexpr int settling_steps = 60;
/// A wind of 10 m/s pulls as hard as a gravity power of 1.
constexpr float pull_per_m_s = 0.1f;

float squared(Four vector) { return simd::dot(vector, vector)[0]; }

/// The vector at this length, or the fallback if it has none.
Four with_length(Four vector, float length, Four fallback) {
  const float size = squared(vector);
  return size > 1e-14f ? vector * (length / std::sqrt(size)) : fallback;
}

/// Gusts pass through space, so that neighbouring strands move almost together.
float gust(double time_s, Four place) {
  const double phase = time_s - 1.5 * (place[0] + place[1] + place[2]);
  return static_cast<float>(1 + 0.35 * std::sin(2.3 * phase) + 0.25 * std::sin(7.1 * phase));
}

/// A direction in the space of a matrix, at any length.
Four direction_within(const simd::Columns& m, Four vector) {
  const Four x = simd::cross(m.y, m.z);
  return Four{simd::dot(x, vector)[0], simd::dot(simd::cross(m.z, m.x), vector)[0],
              simd::dot(simd::cross(m.x, m.y), vector)[0], 0} *
         (simd::dot(x, m.x)[0] < 0 ? -1.f : 1.f);
}

/// The shortest rotation between two directions, with no trigonometry.
Quat swing_between(Four from, Four to) {
  const Four axis = simd::cross(from, to);
  const float lengths = std::sqrt(squared(from) * squared(to));
  const float w = lengths + simd::dot(from, to)[0];
  if (w > 1e-4f * lengths)
    return {w / lengths, axis[0] / lengths, axis[1] / lengths, axis[2] / lengths};
  return rotation_between({from[0], from[1], from[2]}, {to[0], to[1], to[2]});
}

/// Lays a link that would pierce the floor along it, as the hair of someone who lies down. The
/// floor is the plane y = 0 of the model that `place` moves. A link that is wholly under it is left
/// there.
Four above_floor(const Mat4& place, Four head, Four tail, float length) {
  using namespace simd;
  const Four origin = load(&place[3]);
  if (dot(tail - origin, load(&place[1]))[0] >= 0) return tail;
  const Four up = with_length(load(&place[1]), 1, Four{0, 1, 0, 0});
  const float height = dot(head - origin, up)[0];
  if (height < -length) return tail;
  const float drop = std::clamp(height, 0.f, length);
  const float run = std::sqrt(length * length - drop * drop);
  const Four along = tail - head - up * dot(tail - head, up)[0];
  return head - up * drop + with_length(along, run, with_length(load(&place[2]), run, Four{}));
}

}  // namespace

SpringBones::SpringBones(const Skeleton& skeleton, const SpringRig& rig)
    : skeleton_(&skeleton),
      rig_(&rig),
      last_pose_(rest_pose(skeleton)),
      step_pose_(last_pose_),
      matrices_(rest_matrices(skeleton)),
      placed_(rig.colliders.size()) {
  const std::size_t count = skeleton.joints.size();
  const auto mark_above = [&](std::vector<bool>& marks, int joint) {
    for (; joint != no_joint && !marks[joint]; joint = skeleton.joints[joint].parent)
      marks[joint] = true;
  };
  std::vector<bool> moved(count);
  std::vector<bool> bearing(count);
  std::vector<bool> linking(count);
  for (const SpringChain& chain : rig.chains) {
    for (std::size_t i = 0; i + 1 < chain.joints.size(); ++i) {
      const int joint = chain.joints[i].joint;
      const Vec4 tail = matrices_[chain.joints[i + 1].joint][3];
      if (moved[joint] || glm::distance(tail, matrices_[joint][3]) < 1e-5f ||
          (!chain.follows_pose && std::ranges::contains(skeleton.humanoid.values, joint)))
        continue;
      moved[joint] = true;
      mark_above(linking, joint);
      links_.push_back(
          {&chain, &chain.joints[i], Vec4(Vec3(glm::inverse(matrices_[joint]) * tail), 0)});
    }
    mark_above(bearing, chain.centre);
    if (chain.centre != no_joint && !std::ranges::contains(centres_, chain.centre))
      centres_.push_back(chain.centre);
  }
  std::ranges::sort(links_, {}, [](const Link& link) { return link.settings->joint; });
  inverses_.resize(centres_.empty() ? 0 : std::ranges::max(centres_) + 1);
  for (const Collider& collider : rig.colliders) mark_above(bearing, collider.joint);
  for (int joint = 0; std::cmp_less(joint, count); ++joint) {
    const int parent = skeleton.joints[joint].parent;
    if (parent != no_joint && moved[parent]) moved[joint] = true;
    if (bearing[joint]) bearers_.push_back(joint);
    if (linking[joint] && (moved[joint] || !bearing[joint])) swung_.push_back(joint);
    if (linking[joint] || bearing[joint]) used_.push_back(joint);
  }
}

void SpringBones::carry(int joint) {
  const int parent = skeleton_->joints[joint].parent;
  simd::store(simd::place(simd::load(parent == no_joint ? step_place_ : matrices_[parent]),
                          step_pose_[joint]),
              matrices_[joint]);
}

void SpringBones::restart(Vec3 wind_m_s) {
  for (Link& link : links_) {
    const int joint = link.settings->joint;
    link.goal =
        (link.chain->follows_pose ? step_pose_[joint] : skeleton_->joints[joint].rest).rotation;
    link.rotation = step_pose_[joint].rotation = link.goal;
  }
  for (const int joint : used_) carry(joint);
  for (Link& link : links_) {
    const int centre = link.chain->centre;
    const Mat4 to_centre = centre == no_joint ? Mat4(1) : glm::inverse(matrices_[centre]);
    link.now = link.before = to_centre * matrices_[link.settings->joint] * Vec4(Vec3(link.tail), 1);
  }
  for (steps_ = -settling_steps; steps_ < 0;) step(wind_m_s);
  time_s_ = 0;
}

void SpringBones::carry_on_from(const SpringBones& earlier, Vec3 wind_m_s) {
  if (!earlier.last_hips_) return;
  const auto& old_joints = earlier.skeleton_->joints;
  std::vector<int> old_indices(last_pose_.size(), no_joint);
  for (std::size_t i = 0; i < old_indices.size(); ++i) {
    // Names may repeat, so a joint that has kept its place is preferred.
    const std::string& name = skeleton_->joints[i].name;
    const auto found = i < old_joints.size() && old_joints[i].name == name
                           ? old_joints.begin() + i
                           : std::ranges::find(old_joints, name, &Joint::name);
    if (found == old_joints.end() || found->rest != skeleton_->joints[i].rest) continue;
    old_indices[i] = static_cast<int>(found - old_joints.begin());
    last_pose_[i] = earlier.last_pose_[old_indices[i]];
  }
  step_pose_ = last_pose_;
  last_place_ = earlier.last_place_;
  step_place_ = last_place_.matrix();
  restart(wind_m_s);
  for (Link& link : links_) {
    const auto old = std::ranges::find(earlier.links_, old_indices[link.settings->joint],
                                       [](const Link& one) { return one.settings->joint; });
    if (old == earlier.links_.end()) continue;
    std::tie(link.now, link.before, link.rotation, link.rotation_before, link.goal) =
        std::tie(old->now, old->before, old->rotation, old->rotation_before, old->goal);
  }
  last_hips_ = earlier.last_hips_;
  time_s_ = earlier.time_s_;
  steps_ = earlier.steps_;
}

void SpringBones::place_colliders() {
  const float scale = glm::length(step_place_[0]);
  for (std::size_t i = 0; i < placed_.size(); ++i) {
    const Collider& collider = rig_->colliders[i];
    const simd::Columns matrix = simd::load(matrices_[collider.joint]);
    const Four span = matrix.turn(simd::load(collider.tail - collider.offset));
    Placed& placed = placed_[i];
    simd::store(matrix.move(simd::load(collider.offset)), &placed.start);
    simd::store(span, &placed.span);
    simd::store(span / std::max(squared(span), 1e-12f), &placed.reach);
    placed.radius_m = collider.radius_m * scale;
    placed.inside = collider.inside;
    placed.plane = collider.normal != Vec3(0);
    if (placed.plane)
      placed.reach = Vec4(
          direction_or(collider.normal * glm::inverse(Mat3(matrices_[collider.joint])), y_axis), 0);
  }
}

void SpringBones::swing(Link& link, Vec3 wind_m_s) {
  using namespace simd;
  constexpr auto step_s = static_cast<float>(1 / steps_per_s);
  const SpringJoint& settings = *link.settings;
  const Transform& local = step_pose_[settings.joint];
  const int above = skeleton_->joints[settings.joint].parent;
  const Columns parent = load(above == no_joint ? step_place_ : matrices_[above]);
  const Columns unswung = place(parent, local, load(&link.goal));
  const Four head = unswung.w;
  const Four hanging = unswung.turn(load(&link.tail));
  const float length = std::max(std::sqrt(squared(hanging)), 1e-9f);

  const int centre = link.chain->centre;
  Four tail = load(&link.now) + (load(&link.now) - load(&link.before)) * (1 - settings.drag);
  if (centre != no_joint) tail = load(matrices_[centre]).move(tail);
  Four pull = hanging * (settings.stiffness / length) + load(settings.gravity);
  if (wind_m_s != Vec3(0)) pull += pull_per_m_s * gust(steps_ / steps_per_s, head) * load(wind_m_s);
  tail = head + with_length(tail + step_s * pull - head, length, hanging);

  const float radius_m = settings.radius_m * last_place_.scale.x;
  for (const int index : link.chain->colliders) {
    const Placed& collider = placed_[index];
    Four away = tail - load(&collider.start);
    const float along = dot(away, load(&collider.reach))[0];
    Four push{};
    if (collider.plane) {
      if (along >= radius_m) continue;
      push = load(&collider.reach) * (radius_m - along);
    } else {
      away -= load(&collider.span) * std::clamp(along, 0.f, 1.f);
      const float limit_m =
          std::max(collider.radius_m + (collider.inside ? -radius_m : radius_m), 0.f);
      if ((squared(away) < limit_m * limit_m) == collider.inside) continue;
      push = with_length(away, limit_m, Four{0, limit_m, 0, 0}) - away;
    }
    tail = head + with_length(tail + push - head, length, hanging);
  }
  if (skeleton_->has(Bone::hips)) tail = above_floor(step_place_, head, tail, length);

  link.before = link.now;
  store(centre == no_joint ? tail : load(inverses_[centre]).move(tail), &link.now);
  const Four scale = load(local.scale);
  const Four wanted =
      with_length(direction_within(unswung, tail - head) / squared(unswung.x), 1, load(&link.tail));
  const Quat swung = link.goal * swing_between(scale * load(&link.tail), scale * wanted);
  const Four rotation = normalize(load(&swung));
  store(place(parent, local, rotation), matrices_[settings.joint]);
  link.rotation_before = link.rotation;
  store(rotation, &link.rotation);
}

void SpringBones::step(Vec3 wind_m_s) {
  ++steps_;
  for (const Link& link : links_) step_pose_[link.settings->joint].rotation = link.rotation;
  for (const int joint : bearers_) carry(joint);
  for (const int joint : centres_) inverses_[joint] = glm::affineInverse(matrices_[joint]);
  place_colliders();
  auto link = links_.begin();
  for (const int joint : swung_) {
    if (link->settings->joint == joint)
      swing(*link++, wind_m_s);
    else
      carry(joint);
  }
}

void SpringBones::update(std::span<Transform> pose, double step_s, Vec3 wind_m_s,
                         const Transform& place) {
  if (links_.empty()) return;
  const Vec3 hips = place.matrix() *
                    model_matrix(*skeleton_, pose, std::max(skeleton_->humanoid[Bone::hips], 0))[3];
  if (!last_hips_ || !(step_s >= 0 && step_s <= longest_step_s) ||
      !(glm::distance(hips, *last_hips_) <= jump_m + jump_m_s * step_s)) {
    std::ranges::copy(pose, step_pose_.begin());
    last_place_ = place;
    step_place_ = place.matrix();
    restart(wind_m_s);
  } else if (step_s > 0) {
    time_s_ += step_s;
    while (steps_ + 1 <= time_s_ * steps_per_s + 1e-3) {
      const auto share = static_cast<float>(1 - (time_s_ - (steps_ + 1) / steps_per_s) / step_s);
      if (share > 0.999f)
        std::ranges::copy(pose, step_pose_.begin());
      else
        for (const int i : used_) simd::mix(last_pose_[i], pose[i], share, step_pose_[i]);
      step_place_ = blend(last_place_, place, share).matrix();
      for (Link& link : links_)
        if (link.chain->follows_pose) link.goal = step_pose_[link.settings->joint].rotation;
      step(wind_m_s);
    }
  }
  std::ranges::copy(pose, last_pose_.begin());
  last_place_ = place;
  last_hips_ = hips;

  // Between steps, the last two are carried on. So a frame that falls on a step shows it exactly.
  const auto beyond = static_cast<float>(time_s_ * steps_per_s - steps_);
  for (const Link& link : links_) {
    const Four now = simd::load(&link.rotation);
    simd::store(
        beyond < 1e-3f ? now : simd::mix_rotations(now, simd::load(&link.rotation_before), -beyond),
        &pose[link.settings->joint].rotation);
  }
}

}  // namespace baolero
