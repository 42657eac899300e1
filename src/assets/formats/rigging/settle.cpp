#include <algorithm>
#include <cmath>

#include "baolero/animate/t_pose.hpp"
#include "baolero/core/filter.hpp"
#include "draft.hpp"
#include "vrm/radius_scale.hpp"

namespace baolero::loading {
namespace {

void face_forward_in_metres(Avatar& avatar) {
  Skeleton& skeleton = avatar.skeleton;
  const auto at = [&](Bone bone) { return rest_position(skeleton, bone); };
  const Vec3 up = at(Bone::head) - (at(Bone::left_foot) + at(Bone::right_foot)) / 2.f;
  Transform& root = skeleton.joints[0].rest;
  root.rotation = facing_turn(
      skeleton, avatar.four_legged ? at(Bone::left_upper_leg) - at(Bone::left_foot) : up);
  // Units are a power of ten from metres, and a figure is from 0.3 to 3 m.
  root.scale =
      Vec3(std::pow(10.f, -std::floor(std::log10(std::max(glm::length(up), 1e-6f) / 0.3f))));
}

/// Rewinds the triangles that a mirror turned over, and gives flat normals to vertices with none.
void finish_faces(Mesh& mesh, const std::vector<Mat3>& turns) {
  for (Primitive& primitive : mesh.primitives) {
    for (std::size_t i = 0; i < primitive.indices.size(); i += 3) {
      const auto corners = std::span(primitive.indices).subspan(i, 3);
      if (glm::determinant(turns[corners[0]]) < 0) std::swap(corners[1], corners[2]);
      const auto at = [&](int corner) { return mesh.vertices[corners[corner]].position; };
      for (const std::uint32_t corner : corners)
        if (Vec3& normal = mesh.vertices[corner].normal; normal == Vec3(0))
          normal = direction_or(1e4f * glm::cross(at(1) - at(0), at(2) - at(0)), y_axis);
    }
  }
}

/// Moves the mesh from the spaces of its binds to the model's at rest, and the colliders' radii
/// too.
void bake(Draft& draft) {
  Mesh& mesh = draft.avatar.mesh;
  const std::vector<Mat4> rest = rest_matrices(draft.avatar.skeleton);
  const auto moves = tabulate(draft.binds.size(), [&](std::size_t i) {
    return rest[draft.binds[i].joint] * draft.binds[i].to_joint;
  });
  std::vector<Mat3> turns;
  for (Vertex& vertex : mesh.vertices) {
    Skin& skin = vertex.skin;
    const float total = glm::dot(skin.weights, Vec4(1));
    skin.weights = total > 1e-9f && total < 1e9f ? skin.weights / total : Vec4(1, 0, 0, 0);
    Mat4 move(0);
    Skin merged{.weights = Vec4(0)};
    for (int i = 0; i < 4; ++i) {
      if (skin.weights[i] == 0) continue;
      move += moves[skin.joints[i]] * skin.weights[i];
      const std::uint16_t joint = draft.binds[skin.joints[i]].joint;
      int place = 0;
      while (merged.weights[place] > 0 && merged.joints[place] != joint) ++place;
      merged.joints[place] = joint;
      merged.weights[place] += skin.weights[i];
    }
    skin = merged;
    for (Vec2& uv : vertex.uvs)
      if (!std::isfinite(uv.x + uv.y)) uv = Vec2(0);
    vertex.position = transform_point(move, vertex.position);
    turns.emplace_back(move);
  }
  const auto turn_normal = [&](std::uint32_t i, Vec3 normal) {
    const Mat3 turn = glm::inverse(turns[i]);
    return direction_or(normal * turn / glm::length(turn[0]), Vec3(0));
  };
  for (Morph& morph : mesh.morphs)
    for (MorphDelta& delta : morph.deltas) {
      const Vec3 normal = mesh.vertices[delta.vertex].normal;
      delta.position = turns[delta.vertex] * delta.position;
      delta.normal =
          turn_normal(delta.vertex, normal + delta.normal) - turn_normal(delta.vertex, normal);
    }
  for (std::uint32_t i = 0; i < turns.size(); ++i)
    mesh.vertices[i].normal = turn_normal(i, mesh.vertices[i].normal);
  finish_faces(mesh, turns);
  for (Collider& collider : draft.avatar.springs.colliders)
    collider.radius_m *= radius_scale(rest[collider.joint]);
}

/// The box round the vertices that a foot, or what hangs from it, has most of.
Bounds foot_bounds(const Avatar& avatar) {
  const int foot = avatar.skeleton.humanoid[Bone::left_foot];
  Bounds bounds;
  for (const Vertex& vertex : avatar.mesh.vertices) {
    float share = 0;
    for (int i = 0; i < 4; ++i)
      if (const int joint = vertex.skin.joints[i];
          joint == foot || is_below(avatar.skeleton, joint, foot))
        share += vertex.skin.weights[i];
    if (share > 0.5f) bounds.add(vertex.position);
  }
  return bounds;
}

void move_to_origin(Avatar& avatar) {
  const Bounds foot = foot_bounds(avatar);
  const Vec3 shift = flatten(rest_position(avatar.skeleton, Bone::hips)) +
                     y_axis * (foot.empty() ? rest_bounds(avatar.mesh) : foot).low.y;
  avatar.skeleton.joints[0].rest.translation -= shift;
  for (Vertex& vertex : avatar.mesh.vertices) vertex.position -= shift;
}

void measure(Avatar& avatar) {
  Proportions& body = avatar.proportions;
  const std::vector<Mat4> rest = rest_matrices(avatar.skeleton);
  for (const Bone bone : all_bones)
    body.rest[bone] = avatar.skeleton.has(bone) ? rest[avatar.skeleton.humanoid[bone]][3]
                                                : Vec4(body.rest[parent_bone(bone)], 1);
  const float leg_m = body.leg_length_m();
  const Bounds foot = foot_bounds(avatar);
  const float ankle_z = body.rest[Bone::left_foot].z;
  const float length_m =
      foot.empty() ? 0.2f * leg_m : std::clamp(foot.high.z - ankle_z, 0.f, 0.5f * leg_m);
  body.heel_m =
      foot.empty() ? 0.06f * leg_m : 0.7f * std::clamp(ankle_z - foot.low.z, 0.f, 0.25f * leg_m);
  for (const Side side : both_sides)  // With no toes to bend, a foot pivots near its tip.
    if (!avatar.skeleton.has(toes(side)))
      body.rest[toes(side)] = flatten(body.rest[leg(side).end]) + z_axis * 0.9f * length_m;
  body.toe_m = std::max(ankle_z + length_m - body.rest[Bone::left_toes].z, 0.f);
}

void check_extent(const Avatar& avatar) {
  constexpr float farthest_m = 1000;
  const auto sane = [&](Vec3 place) { return glm::length(place) < farthest_m; };
  const auto invertible = [&](const Mat4& matrix) {
    return sane(matrix[3]) && std::isnormal(glm::determinant(Mat3(matrix)));
  };
  if (!std::ranges::all_of(rest_matrices(avatar.skeleton), invertible) ||
      !std::ranges::all_of(avatar.mesh.vertices, sane, &Vertex::position) ||
      !std::ranges::all_of(avatar.mesh.morphs, [&](const Morph& morph) {
        return std::ranges::all_of(morph.deltas, sane, &MorphDelta::position);
      }))
    throw BadFile("part of it is over a kilometre away, or has no size",
                  "Apply its transforms and export it again.");
}

void check_scale(const Avatar& avatar) {
  check_extent(avatar);
  if (avatar.proportions.leg_length_m() < 1e-3f || rest_bounds(avatar.mesh).high.y < 1e-3f)
    throw BadFile("its legs have no length, or it is all below the floor",
                  "Check its rig, or the bone map.");
  const auto span = [&](Bone from, Bone to) {
    return avatar.proportions.rest[from] - avatar.proportions.rest[to];
  };
  using enum Bone;
  if (avatar.four_legged &&
      std::min({span(left_upper_leg, left_foot).y, span(left_upper_arm, left_hand).y,
                span(left_upper_arm, left_upper_leg).z}) < 1e-3f)
    throw BadFile("it is marked as four-legged, but does not rest on four legs",
                  "Remove extras.baolero from it, or make it again.");
}

}  // namespace

void settle(Draft& draft) {
  Avatar& avatar = draft.avatar;
  if (avatar.mesh.primitives.empty() || avatar.mesh.vertices.empty())
    throw BadFile("it has no mesh", "Export the character with its skin, not only its motion.");
  const bool ours = avatar.four_legged || avatar.soft_body;
  const bool trusted = draft.is_vrm || ours;
  if (!trusted) {
    const bool bound = adopt_bind_pose(draft);
    if (!has_fixed_hierarchy(draft)) mend_hierarchy(draft);
    if (!bound) undo_stored_pose(avatar.skeleton);
    avatar.four_legged = rests_on_four_legs(avatar.skeleton);
    face_forward_in_metres(avatar);
  } else if (rest_position(avatar.skeleton, Bone::left_upper_leg).x <
             rest_position(avatar.skeleton, Bone::right_upper_leg).x) {
    draft.warn("it faces the wrong way for its version, and is turned round");
    avatar.skeleton.joints[0].rest.rotation *= Quat(0, 0, 1, 0);
  }
  // A VRM keeps its legs as they are, as a crouch is the stance that its author gave it.
  if (draft.is_vrm && !ours) raise_arms(avatar.skeleton, 20 * degree);
  if (!trusted && !avatar.four_legged) make_t_pose(avatar.skeleton, 6 * degree);
  bake(draft);
  if (!trusted || rest_position(avatar.skeleton, Bone::left_foot).y < 0) move_to_origin(avatar);
  measure(avatar);
  check_scale(avatar);
}

void settle_plain(Draft& draft) {
  if (draft.avatar.mesh.primitives.empty() || draft.avatar.mesh.vertices.empty())
    throw BadFile("it has no mesh", "Export it with its surfaces.");
  bake(draft);
  check_extent(draft.avatar);
}

}  // namespace baolero::loading
