#include "baolero/live/vmc.hpp"

namespace baolero {

RawBones::RawBones(const Avatar& avatar, bool is_vrm0)
    : skeleton_(avatar.skeleton),
      rest_(skeleton_),
      facing_(is_vrm0 ? Quat(0, 0, 1, 0) : no_rotation) {}

Transform RawBones::turned(const Transform& local) const {
  return {facing_ * local.translation, facing_ * local.rotation * glm::conjugate(facing_)};
}

Transform RawBones::raw(Bone bone, std::span<const Transform> pose) const {
  return turned(pose[skeleton_.humanoid[bone]]);
}

Vec3 RawBones::normalised_offset(Bone bone, Vec3 translation) const {
  const int parent = skeleton_.joints[skeleton_.humanoid[bone]].parent;
  const Vec3 place =
      parent == no_joint ? translation : transform_point(rest_.matrices[parent], translation);
  if (bone == Bone::hips) return place;
  return place - Vec3(rest_.matrices[skeleton_.humanoid[present_parent(skeleton_, bone)]][3]);
}

bool RawBones::looks_raw(const PerBone<std::optional<Transform>>& sent) const {
  float length = 0;
  float off_raw = 0;
  float off_normalised = 0;
  float angle_saved = 0;
  for (const Bone bone : all_bones) {
    const std::optional<Transform>& theirs = sent[bone];
    // Only the hips travel, so the positions of the other bones are the same in any pose.
    if (!theirs || !skeleton_.has(bone) || bone == Bone::hips) continue;
    const Transform& rest = skeleton_.joints[skeleton_.humanoid[bone]].rest;
    const Transform ours = turned(rest);
    angle_saved +=
        glm::length(to_rotation_vector(theirs->rotation)) -
        glm::length(to_rotation_vector(glm::conjugate(ours.rotation) * theirs->rotation));
    length += glm::length(theirs->translation);
    off_raw += glm::distance(theirs->translation, ours.translation);
    off_normalised += glm::distance(theirs->translation, normalised_offset(bone, rest.translation));
  }
  // Without positions, they are raw if that leaves the joints far less bent.
  if (length == 0) return angle_saved > pi;
  constexpr float same_model_share = 0.001f;
  return off_raw < same_model_share * length || off_raw < off_normalised / 2;
}

void RawBones::normalise(PerBone<std::optional<Transform>>& sent) const {
  if (!looks_raw(sent)) return;
  for (const Bone bone : all_bones) {
    std::optional<Transform>& theirs = sent[bone];
    if (!theirs || !skeleton_.has(bone)) continue;
    const Transform local = turned(*theirs);
    const int joint = skeleton_.humanoid[bone];
    theirs->rotation = rest_.from_local(joint, local.rotation);
    // Zeros from a sender that has no positions stay zeros.
    if (local.translation != Vec3(0) || skeleton_.joints[joint].rest.translation == Vec3(0))
      theirs->translation = normalised_offset(bone, local.translation);
  }
}

}  // namespace baolero
