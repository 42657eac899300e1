#pragma once

#include "baolero/avatar/avatar.hpp"
#include "baolero/formats/avatar_extras.hpp"
#include "baolero/formats/load.hpp"
#include "baolero/rig/take.hpp"
#include "figure.hpp"
#include "files.hpp"

/// For comparing animations by where they put the skin.
namespace baolero::test {

inline std::vector<Vec3> skin_in(const Avatar& avatar, const TakeFrame& frame) {
  std::vector<Vec3> points;
  points.reserve(avatar.mesh.vertices.size());
  for (const Vertex& vertex : avatar.mesh.vertices) points.push_back(vertex.position);
  for (std::size_t i = 0; i < frame.morph_weights.size(); ++i)
    for (const MorphDelta& delta : avatar.mesh.morphs[i].deltas)
      points[delta.vertex] += frame.morph_weights[i] * delta.position;
  Skinner skinner(avatar.skeleton);
  const auto matrices = skinner.matrices(frame.pose);
  for (std::size_t i = 0; i < points.size(); ++i)
    points[i] = skin_point(points[i], avatar.mesh.vertices[i].skin, matrices);
  return points;
}

/// How far the worst of about 60 points of one skin is from the other, whose order may differ.
inline float skin_gap_m(std::span<const Vec3> from, std::span<const Vec3> to) {
  float worst_m = 0;
  for (std::size_t i = 0; i < from.size(); i += 1 + from.size() / 60) {
    float nearest_m = 1000;
    for (const Vec3 point : to) nearest_m = std::min(nearest_m, glm::distance(from[i], point));
    worst_m = std::max(worst_m, nearest_m);
  }
  return worst_m;
}

/// An avatar's file with its own animations.
struct AnimatedFile {
  AnimatedFile(const std::string& bytes, const std::string& name)
      : avatar(*must(decode_avatar(bytes, name)).avatar),
        extras(must(decode_avatar_extras(bytes, name, avatar))) {}

  std::vector<Vec3> skin_at(std::size_t index, float time_s) const {
    const AvatarAnimation& animation = extras.animations.at(index);
    return skin_in(avatar, animation_frame(avatar, animation, time_s));
  }

  Avatar avatar;
  AvatarExtras extras;
};

/// The figure, with a morph that widens it and no expression for that.
inline Avatar make_widening_figure() {
  Avatar avatar = *make_figure();
  avatar.mesh.morphs = {{"unused", {{0, y_axis / 100.f}}}, {"widen"}};
  for (std::uint32_t i = 0; const Vertex& vertex : avatar.mesh.vertices)
    avatar.mesh.morphs[1].deltas.push_back({i++, vertex.position * Vec3(0.2f, 0, 0.5f)});
  return avatar;
}

/// A second in which that figure walks off, turns, bends an arm and a leg, and widens.
inline Take make_widening_take(const Avatar& avatar) {
  Take take{.fps = 30};
  for (int t = 0; t <= 30; ++t) {
    const float share = static_cast<float>(t) / 30;
    Pose pose = rest_pose(avatar.skeleton);
    const auto at = [&](Bone bone) -> Transform& { return pose[avatar.skeleton.humanoid[bone]]; };
    at(Bone::hips).translation.z += share;
    at(Bone::hips).rotation = glm::angleAxis(2 * share, y_axis);
    at(Bone::left_lower_arm).rotation = from_rotation_vector(Vec3(0.5f, -1, 0.7f) * share * share);
    at(Bone::right_upper_leg).rotation = glm::angleAxis(-std::sin(3 * share), x_axis);
    take.frames.push_back({pose, {0, share * share}});
  }
  return take;
}

}  // namespace baolero::test
