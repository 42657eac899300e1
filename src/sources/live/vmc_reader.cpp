#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "baolero/core/text.hpp"
#include "baolero/live/vmc.hpp"
#include "baolero/platform/socket.hpp"
#include "osc.hpp"
#include "vmc_names.hpp"

namespace baolero {
namespace {

constexpr double max_vmc_number = 1000;
constexpr float max_vmc_travel = 50;  // Leg lengths.

using VmcNames = std::map<std::string, std::size_t>;

std::optional<std::size_t> find_vmc_name(const VmcNames& names, std::string_view name) {
  const auto found = names.find(lower_case(std::string(name)));
  return found == names.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::size_t> find_vmc_bone(std::string_view name) {
  static const VmcNames names = [] {
    VmcNames all{{"leftthumbintermediate", bone_count}, {"rightthumbintermediate", bone_count + 1}};
    for (std::size_t i = 0; i < bone_count; ++i)
      all[lower_case(std::string(bone_name(all_bones[i])))] = i;
    return all;
  }();
  return find_vmc_name(names, name);
}

std::optional<std::size_t> find_vmc_preset(std::string_view name) {
  static const VmcNames names = [] {
    VmcNames all;
    for (std::size_t i = 0; i < face_count; ++i)
      for (const std::string_view known : {face_name(all_faces[i]), vmc::vrm0_names.values[i]})
        all[lower_case(std::string(known))] = i;
    return all;
  }();
  return find_vmc_name(names, name);
}

/// The numbers that we use of a message. The protocol has one with too few ignored. The root's
/// scale and offset only fit the avatar to a real body for mixed reality, so they are left out.
std::span<const double> vmc_numbers(const osc::Message& message) {
  std::size_t needed = message.address == vmc::value_address ? 1 : 0;
  if (message.address == vmc::bone_address || message.address == vmc::root_address) needed = 7;
  return std::span(message.numbers).first(message.name && message.count >= needed ? needed : 0);
}

/// Unity's axes are ours with x turned round. A rotation of all zeros is none.
Transform read_unity_place(const osc::Message& message) {
  const auto& n = message.numbers;
  const Quat rotation(glm::dquat(n[6], n[3], n[4], n[5]));
  return {Vec3(-n[0], n[1], n[2]),
          glm::length(rotation) > 1e-3f ? mirror(glm::normalize(rotation)) : no_rotation};
}

/// Takes the gaze out of the eye bones or the look presets, whichever the sender's avatar moves,
/// so that ours can show it in its own way. The sender's range map is taken to be the usual one.
void gather_gaze(PerformanceFrame& frame, int eye_count) {
  constexpr RangeMap usual;
  Vec2 by_bones(0);
  for (const Bone eye : {Bone::left_eye, Bone::right_eye})
    by_bones += gaze_towards(std::exchange(frame.pose.rotations[eye], no_rotation) * z_axis);
  by_bones /= usual.most_out * std::max(eye_count, 1);
  const auto look = [&](Face face) { return std::exchange(frame.face[face], 0.f); };
  const Vec2 by_presets(look(Face::look_left) - look(Face::look_right),
                        look(Face::look_up) - look(Face::look_down));
  const Vec2 shares = glm::length(by_bones) > glm::length(by_presets) ? by_bones : by_presets;
  frame.gaze = glm::clamp(shares, -1.f, 1.f) * usual.most_in;
}

}  // namespace

PacketStatus VmcReader::take(std::string_view packet) {
  if (packet.size() > max_datagram_bytes) return PacketStatus::oversized;
  const auto messages = osc::read(packet);
  if (!messages) return PacketStatus::malformed;
  for (const osc::Message& message : *messages) {
    for (const double number : vmc_numbers(message)) {
      if (!std::isfinite(number)) return PacketStatus::not_finite;
      if (std::abs(number) > max_vmc_number) return PacketStatus::malformed;
    }
  }
  for (const osc::Message& message : *messages) {
    if (message.address == vmc::apply_address) apply_shapes();
    if (vmc_numbers(message).empty()) continue;
    if (message.address == vmc::value_address) {
      take_shape(message.name.value_or(""), std::clamp<float>(message.numbers[0], 0, 1));
    } else if (message.address == vmc::bone_address) {
      take_bone(message);
    } else {
      root_ = read_unity_place(message);
      changed_ = true;
    }
  }
  return PacketStatus::taken;
}

void VmcReader::take_bone(const osc::Message& message) {
  const auto slot = find_vmc_bone(message.name.value_or(""));
  if (!slot) return;
  bones_[*slot] = read_unity_place(message);
  changed_ = true;
  // "ThumbProximal" is the first joint to Unity and the second to VRM 1.0. The other names tell.
  if (*slot >= bone_count)
    unity_thumbs_ = true;
  else if (bone_name(all_bones[*slot]).ends_with("Metacarpal"))
    unity_thumbs_ = false;
}

void VmcReader::take_shape(std::string_view name, float weight) {
  if (name.empty() || name.size() > max_vmc_name_bytes) return;
  pending_ = true;
  if (const auto preset = find_vmc_preset(name)) {
    pending_face_.values[*preset] = weight;
  } else if (const auto known = std::ranges::find(shapes_, name, &Shape::name);
             known != shapes_.end()) {
    known->pending = weight;
  } else if (shapes_.size() < max_vmc_shapes) {
    shapes_.push_back({std::string(name), weight});
  }
}

void VmcReader::apply_shapes() {
  if (!std::exchange(pending_, false)) return;
  face_ = pending_face_;
  for (Shape& shape : shapes_) shape.applied = shape.pending;
  has_face_ = changed_ = true;
}

std::optional<VmcFrame> VmcReader::newest() {
  if (!std::exchange(changed_, false)) return std::nullopt;
  PerBone<std::optional<Transform>> bones;
  std::copy_n(bones_.begin(), bone_count, bones.values.begin());
  for (const Side side : both_sides) {
    if (!unity_thumbs_) break;
    bones[finger_bone(side, 0, 0)] = bones[finger_bone(side, 0, 1)];
    bones[finger_bone(side, 0, 1)] = bones_[bone_count + static_cast<std::size_t>(side)];
  }
  if (raw_) raw_->normalise(bones);

  VmcFrame state{.frame = {.face = face_, .face_driven = has_face_ ? 1.f : 0.f},
                 .has_face = has_face_};
  HumanPose& pose = state.frame.pose;
  for (const Bone bone : all_bones) {
    const auto& place = bones[bone];
    if (!place) continue;
    pose.rotations[bone] = place->rotation;
    state.sent[bone] = true;
    state.has_body = state.has_body || parent_bone(bone) != Bone::head;
  }
  pose.rotations[Bone::hips] = root_.rotation * pose.rotations[Bone::hips];
  pose.travel = glm::clamp(find_travel(pose, bones), -max_vmc_travel, max_vmc_travel);
  gather_gaze(state.frame, state.sent[Bone::left_eye] + state.sent[Bone::right_eye]);
  for (const Shape& shape : shapes_)
    if (shape.applied) state.others.emplace_back(shape.name, *shape.applied);
  return state;
}

/// The bones' positions give the sender's legs, but not how far its soles are below its ankles.
/// That is learnt from how low a level foot usually is.
Vec3 VmcReader::find_travel(const HumanPose& pose, const PerBone<std::optional<Transform>>& bones) {
  const auto position = [&](Bone bone) { return bones[bone].value_or(Transform{}).translation; };
  Proportions body;
  for (const Bone bone : all_bones)
    if (bone != Bone::hips) body.rest[bone] = body.rest[parent_bone(bone)] + position(bone);
  const bool has_legs = std::min(body.leg_length_m(), body.length_m(leg(Side::right))) > 0.01f;
  if (!has_legs) body = human_proportions();
  const float leg_m = body.leg_length_m();
  if (std::abs(leg_m - std::exchange(leg_m_, leg_m)) > 0.05f * leg_m) ankle_m_.reset();

  const PosedBody posed = pose_body(body, {.rotations = pose.rotations});
  const Bone foot = std::ranges::min({Bone::left_foot, Bone::right_foot}, {},
                                     [&](Bone bone) { return posed.positions[bone].y; });
  const float crouch_m = posed.positions[foot].y - body.rest[foot].y;
  const Vec3 hips = root_.translation + root_.rotation * position(Bone::hips);
  if (glm::length(position(Bone::hips)) < 1e-4f) return (hips - y_axis * crouch_m) / leg_m;

  const float drop_m = body.rest[Bone::hips].y - body.rest[foot].y;
  const float height_m = hips.y - drop_m + crouch_m;
  const float guess_m = std::max(0.1f * leg_m, -body.offset(Bone::left_toes).y);
  const bool level = (posed.rotations[foot] * y_axis).y > std::cos(10 * degree);
  if (level && (!has_legs || (height_m > 0 && height_m < guess_m + 0.25f * leg_m))) {
    // It falls quickly and rises slowly, so a jump is not taken for thick soles.
    const float known_m = ankle_m_.value_or(height_m);
    ankle_m_ = std::lerp(known_m, height_m, height_m < known_m ? 0.1f : 0.002f);
  }
  return (hips - y_axis * (drop_m + ankle_m_.value_or(guess_m))) / leg_m;
}

}  // namespace baolero
