#include "exported_model.hpp"

#include <format>

#include "baolero/core/limits.hpp"

namespace baolero {

namespace {

/// The scale of what is off stage. At zero, its matrices could not be inverted.
constexpr float speck = 1e-4f;

}  // namespace

ExportedModel::ExportedModel(std::span<const AnimatedModel> scene, std::size_t index)
    : prefix(index == 0 ? "" : std::format("{}:", index + 1)),
      standing(rest_pose(scene[index].model->skeleton)),
      moves(standing.size()),
      model_(&scene[index]),
      frame_{standing} {
  const Skeleton& skeleton = avatar().skeleton;
  for (std::size_t t = 0; t < model_->take.frames; ++t) {
    const Pose& pose = at(t).pose;
    for (std::size_t j = 0; j < pose.size(); ++j) {
      if (t == 0 && scene.size() > 1 && skeleton.joints[j].parent == no_joint) {
        const float size = index == 0 ? 1 : std::max(pose[j].scale.y / standing[j].scale.y, speck);
        standing[j].scale *= size;
        standing[j].translation =
            flatten(pose[j].translation) + y_axis * (size * standing[j].translation.y);
      }
      moves[j].translation |= pose[j].translation != standing[j].translation;
      moves[j].rotation |= pose[j].rotation != standing[j].rotation;
      moves[j].scale |= pose[j].scale != standing[j].scale;
    }
  }
  // An animation may not be empty.
  moves[std::max(skeleton.humanoid[Bone::hips], 0)].rotation = true;
}

const TakeFrame& ExportedModel::at(std::size_t frame) {
  const TakeFrame* shown = model_->take.at(frame);
  if (shown) frame_ = *shown;
  frame_.morph_weights.resize(avatar().mesh.morphs.size());
  const Transform& place = model_->place;
  for (std::size_t j = 0; j < frame_.pose.size(); ++j) {
    if (avatar().skeleton.joints[j].parent != no_joint) continue;
    Transform& root = frame_.pose[j];
    if (shown)
      root = {place.translation + place.rotation * (place.scale * root.translation),
              place.rotation * root.rotation, place.scale * root.scale};
    else
      root.scale = Vec3(speck);
  }
  return frame_;
}

Result<> check_joint_count(std::span<const AnimatedModel> models) {
  std::size_t joints = 0;
  for (const AnimatedModel& each : models) joints += each.model->skeleton.joints.size();
  if (joints <= limits::max_export_joints) return {};
  return fail(std::format("the scene has {} joints, which is over the limit of {}.", joints,
                          limits::max_export_joints),
              "Use fewer avatars, or put {n} in the name for a file of each performer.");
}

}  // namespace baolero
