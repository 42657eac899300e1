#include <algorithm>

#include "baolero/avatar/actor.hpp"
#include "steps.hpp"

namespace baolero::packing {
namespace {

/// How far each joint is from the farthest skin that it moves.
std::vector<float> find_reaches(const Avatar& avatar, std::span<const Mat4> rest) {
  const auto& joints = avatar.skeleton.joints;
  std::vector<float> reaches_m(joints.size(), 0.01f);
  for (const Vertex& vertex : avatar.mesh.vertices)
    for (int i = 0; i < 4; ++i)
      if (const int joint = vertex.skin.joints[i]; vertex.skin.weights[i] > 0)
        reaches_m[joint] =
            std::max(reaches_m[joint], glm::distance(vertex.position, Vec3(rest[joint][3])));
  for (std::size_t joint = joints.size(); joint-- > 0;)
    if (const int parent = joints[joint].parent; parent != no_joint)
      reaches_m[parent] = std::max(
          reaches_m[parent], reaches_m[joint] + glm::distance(rest[joint][3], rest[parent][3]));
  return reaches_m;
}

/// Rounds each value to a grid on which one step moves the skin by about `step_m`. Those of the
/// legs and above them are finer, for the planted feet.
ReducedTake snap_keys(const Avatar& avatar, ReducedTake keys, float step_m,
                      const Tolerance& tolerance) {
  const Skeleton& skeleton = avatar.skeleton;
  const std::vector<Mat4> rest = rest_matrices(skeleton);
  const std::vector<float> reaches_m = find_reaches(avatar, rest);
  // Any coarser, and a rotation is not of unit length to other programs.
  constexpr float coarsest = 1.f / 2048;
  for (auto& [joint, translation, rotation, scale] : keys.clip.tracks) {
    const bool bears = std::ranges::any_of(both_sides, [&](Side side) {
      const int foot = skeleton.humanoid[leg(side).end];
      return foot == joint || is_below(skeleton, foot, joint) || is_below(skeleton, joint, foot);
    });
    const float own_m = bears ? step_m * tolerance.contact_share : step_m;
    const int parent = skeleton.joints[joint].parent;
    const float unit_m = parent == no_joint ? 1 : glm::length(rest[parent][0]);
    const float turn = std::min(grid_below(own_m / (2 * reaches_m[joint])), coarsest);
    for (Vec3& value : translation.values) value = snapped(value, grid_below(own_m / unit_m));
    for (Vec3& value : scale.values)
      value = snapped(value, turn * grid_below(glm::length(skeleton.joints[joint].rest.scale) / 2));
    for (Quat& value : rotation.values)
      for (int i = 0; i < 4; ++i) value[i] = snapped(value[i], turn);
  }
  constexpr float usual_morph_m = 0.05f;
  for (float& weight : keys.morph_weights)
    weight = snapped(weight, std::min(grid_below(step_m / usual_morph_m), 1.f / 256));
  return keys;
}

}  // namespace

std::size_t count_keys(const ReducedTake& take) {
  std::size_t keys = take.morph_times_s.size();
  for (const JointTrack& track : take.clip.tracks)
    keys +=
        track.translation.values.size() + track.rotation.values.size() + track.scale.values.size();
  return keys;
}

FittedMotion pack_take(const Avatar& avatar, const std::string& name, const Take& take,
                       const Profile& profile) {
  const Tolerance tolerance{.skin_m = profile.tolerance_m};
  PackedMotion packed{name, reduce_take(avatar, take, tolerance)};
  SkinError error = measure_error(avatar, take, packed.keys);
  constexpr int most_halvings = 7;
  for (int i = 0; profile.compress && i < most_halvings; ++i) {
    ReducedTake rounded =
        snap_keys(avatar, packed.keys, std::ldexp(tolerance.skin_m, -2 - i), tolerance);
    const SkinError after = measure_error(avatar, take, rounded);
    if (!after.within(tolerance)) continue;
    packed.keys = std::move(rounded);
    error = after;
    break;
  }

  const std::size_t keys = count_keys(packed.keys);
  return {std::move(packed), {name, take.frames.size(), keys, error.worst_m}};
}

FittedMotion pack_motion(const Avatar& avatar, const NamedMotion& motion, const Profile& profile) {
  // Springs stay live in a pack, and their keys would outweigh the body's.
  Avatar body = avatar;
  body.springs = {};
  body.textures.clear();
  const Take take = perform(std::make_shared<const Avatar>(std::move(body)), motion.performance,
                            std::clamp<double>(motion.performance.fps, 30, 60));
  return pack_take(avatar, motion.name, take, profile);
}

}  // namespace baolero::packing
