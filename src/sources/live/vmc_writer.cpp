#include "baolero/live/vmc.hpp"
#include "osc.hpp"
#include "vmc_names.hpp"

namespace baolero {
namespace {

/// Unity's thumb is Proximal, Intermediate and Distal, like the other fingers.
std::string unity_bone_name(Bone bone) {
  std::string name(bone_name(bone));
  name[0] = static_cast<char>(name[0] - 'a' + 'A');
  if (const auto at = name.find("ThumbProximal"); at != std::string::npos)
    return name.substr(0, at) + "ThumbIntermediate";
  if (const auto at = name.find("ThumbMetacarpal"); at != std::string::npos)
    return name.substr(0, at) + "ThumbProximal";
  return name;
}

/// Unity's axes are ours with x turned round.
void write_unity_place(std::vector<std::string>& bundles, std::string_view address,
                       std::string_view name, Vec3 position, Quat rotation) {
  const Quat q = mirror(rotation);
  osc::write(bundles, address, {name, -position.x, position.y, position.z, q.x, q.y, q.z, q.w});
}

Quat eye_turn(const LookAt& look, Side side, Vec2 gaze) {
  const float out = outward(side) * gaze.x;
  return glm::angleAxis(outward(side) * (look.outward(out) - look.inward(-out)), y_axis) *
         glm::angleAxis(look.down(-gaze.y) - look.up(gaze.y), x_axis);
}

}  // namespace

VmcWriter::VmcWriter(std::shared_ptr<const Avatar> avatar, bool vrm1_names,
                     std::shared_ptr<const RawBones> raw)
    : avatar_(std::move(avatar)), raw_(std::move(raw)) {
  for (const Bone bone : all_bones) bone_names_[bone] = unity_bone_name(bone);
  for (const Expression& expression : avatar_->expressions) shape_names_.push_back(expression.name);
  for (std::size_t i = 0; i < face_count; ++i)
    shape_names_[i] = vrm1_names ? face_name(all_faces[i]) : vmc::vrm0_names.values[i];
}

std::vector<std::string> VmcWriter::packets(const HumanPose& fitted, const TakeFrame& shown,
                                            double time_s) const {
  const Avatar& avatar = *avatar_;
  const auto& rest = avatar.proportions.rest;
  PerBone<Quat> rotations = fitted.rotations;
  if (!avatar.look_at.by_expression) {
    rotations[Bone::left_eye] *= eye_turn(avatar.look_at, Side::left, shown.gaze);
    rotations[Bone::right_eye] *= eye_turn(avatar.look_at, Side::right, shown.gaze);
  }

  std::vector<std::string> bundles;
  osc::write(bundles, vmc::ok_address, {1});
  osc::write(bundles, vmc::time_address, {static_cast<float>(time_s)});
  write_unity_place(bundles, vmc::root_address, "root", Vec3(0), no_rotation);
  for (const Bone bone : all_bones) {
    if (!avatar.skeleton.has(bone)) continue;
    const Vec3 position = bone == Bone::hips
                              ? rest[bone] + fitted.travel * avatar.proportions.leg_length_m()
                              : rest[bone] - rest[present_parent(avatar.skeleton, bone)];
    const Transform local =
        raw_ ? raw_->raw(bone, shown.pose) : Transform{position, rotations[bone]};
    write_unity_place(bundles, vmc::bone_address, bone_names_[bone], local.translation,
                      local.rotation);
  }
  const std::vector<float>& weights = shown.expression_weights;
  for (std::size_t i = 0; i < shape_names_.size(); ++i)
    if (const std::string_view name = shape_names_[i]; name.size() <= max_vmc_name_bytes)
      osc::write(bundles, vmc::value_address, {name, i < weights.size() ? weights[i] : 0.f});
  osc::write(bundles, vmc::apply_address);
  return bundles;
}

}  // namespace baolero
