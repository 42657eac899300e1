#include "baolero/live/vmc.hpp"

#include <algorithm>

#include "baolero/animate/retarget.hpp"
#include "baolero/platform/socket.hpp"
#include "packets.hpp"
#include "support/check.hpp"

namespace baolero::test {
namespace {

/// The position and the axis are in Unity's axes.
std::string vmc_bone(const std::string& name, Vec3 p, float degrees = 0, Vec3 axis = y_axis) {
  const Quat q = glm::angleAxis(degrees * degree, axis);
  return vmc_message(name == "root" ? "Root/Pos" : "Bone/Pos", name,
                     {p.x, p.y, p.z, q.x, q.y, q.z, q.w});
}

std::string vmc_value(const std::string& name, float weight) {
  return vmc_message("Blend/Val", name, {weight});
}

VmcFrame read_vmc(const std::vector<std::string>& packets, VmcReader& reader) {
  for (const std::string& packet : packets) EXPECT_EQ(reader.take(packet), PacketStatus::taken);
  const auto state = reader.newest();
  EXPECT_TRUE(state);
  return state.value_or(VmcFrame{});
}

VmcFrame read_vmc(const std::vector<std::string>& packets) {
  VmcReader reader;
  return read_vmc(packets, reader);
}

std::shared_ptr<Avatar> bare_avatar(const BodyLengths& lengths = {}) {
  auto avatar = std::make_shared<Avatar>();
  avatar->proportions = human_proportions(lengths);
  for (auto i = static_cast<std::size_t>(Bone::left_thumb_metacarpal); i < bone_count; ++i)
    avatar->proportions.rest.values[i] += x_axis * 0.001f * static_cast<float>(i);
  for (const Bone eye : {Bone::left_eye, Bone::right_eye}) avatar->proportions.rest[eye].z += 0.1f;
  avatar->skeleton = make_skeleton(avatar->proportions);
  return avatar;
}

TEST(VmcReader, TurnsUnitysAxesIntoOurs) {
  // In Unity a character's right is +X, and a positive turn about Y is to its right.
  const VmcFrame state =
      read_vmc({vmc_bone("Hips", {0.81f, 1, 0}), vmc_bone("Head", {}, 90),
                vmc_bone("LeftUpperArm", {}, 90, z_axis), vmc_bone("Spine", {}, 90, x_axis)});
  const HumanPose& pose = state.frame.pose;
  EXPECT_TRUE(near(pose.travel, -x_axis));
  EXPECT_TRUE(near(pose.rotations[Bone::head] * z_axis, -x_axis));
  EXPECT_TRUE(near(pose.rotations[Bone::left_upper_arm] * x_axis, -y_axis));
  EXPECT_TRUE(near(pose.rotations[Bone::spine] * y_axis, z_axis));
  EXPECT_TRUE(state.has_body && !state.has_face);
  EXPECT_TRUE(state.sent[Bone::head] && !state.sent[Bone::neck]);
}

TEST(VmcReader, TheRootCarriesTheHipsInBothItsForms) {
  const float half = std::sqrt(0.5f);
  for (const std::string& root :
       {vmc_bone("root", {0, 0, 0.81f}, 90),
        vmc_message("Root/Pos", "root", {0, 0, 0.81f, 0, half, 0, half, 2, 2, 2, 1, 1, 1})}) {
    const HumanPose pose = read_vmc({root, vmc_bone("Hips", {0, 1, 0.81f})}).frame.pose;
    EXPECT_TRUE(near(pose.travel, {-1, 0, 1}));
    EXPECT_TRUE(near(pose.rotations[Bone::hips] * z_axis, -x_axis));
  }
}

TEST(VmcReader, KnowsBothSetsOfThumbNames) {
  for (const auto& names :
       {std::array{"RightThumbProximal", "RightThumbIntermediate", "RightThumbDistal"},
        std::array{"rightThumbMetacarpal", "rightThumbProximal", "rightThumbDistal"}}) {
    const HumanPose pose = read_vmc({vmc_bone(names[1], {}, 20), vmc_bone(names[0], {}, 10),
                                     vmc_bone(names[2], {}, 30)})
                               .frame.pose;
    for (const int part : {0, 1, 2})
      EXPECT_NEAR(degrees_between(pose.rotations[finger_bone(Side::right, 0, part)], no_rotation),
                  10 * (part + 1), 0.01);
  }
}

TEST(VmcReader, BlendValuesCountOnlyAfterApply) {
  VmcReader reader;
  reader.take(osc_bundle({vmc_value("JOY", 0.5f), vmc_value("blinkLeft", 7), vmc_value("a", 0.25f),
                          vmc_value("Brows up", 1), vmc_value("CheekPuff", 0.75f)}));
  EXPECT_FALSE(reader.newest());
  const VmcFrame state = read_vmc({vmc_apply(), vmc_value("Joy", 0), vmc_value("Late", 1)}, reader);
  EXPECT_EQ(state.frame.face[Face::happy], 0.5f);
  EXPECT_EQ(state.frame.face[Face::blink_left], 1);
  EXPECT_EQ(state.frame.face[Face::aa], 0.25f);
  EXPECT_EQ(state.frame.face[Face::brow_up], 1);
  EXPECT_THAT(state.others, ElementsAre(testing::Pair("CheekPuff", 0.75f)));
  EXPECT_TRUE(state.has_face && !state.has_body);
  EXPECT_FALSE(reader.newest());
}

TEST(VmcReader, KeepsOnlySoManyOtherShapes) {
  std::vector packets{vmc_value(std::string(max_vmc_name_bytes + 1, 'x'), 1)};
  for (int i = 0; i < 1000; ++i) packets.push_back(vmc_value(std::to_string(i), 1));
  packets.push_back(vmc_apply());
  const auto others = read_vmc(packets).others;
  ASSERT_EQ(others.size(), max_vmc_shapes);
  EXPECT_EQ(others[0].first, "0");
}

TEST(VmcReader, EyeBonesAndLookPresetsBecomeGaze) {
  const VmcFrame bones = read_vmc({vmc_bone("LeftEye", {}, -5), vmc_bone("RightEye", {}, -5)});
  EXPECT_NEAR(bones.frame.gaze.x, 45 * degree, 1e-4);
  EXPECT_EQ(bones.frame.pose, HumanPose{});
  EXPECT_FALSE(bones.has_body);
  const VmcFrame presets = read_vmc({vmc_value("LookDown", 0.5f), vmc_apply()});
  EXPECT_NEAR(presets.frame.gaze.y, -45 * degree, 1e-4);
  EXPECT_EQ(presets.frame.face, FaceWeights{});
}

TEST(VmcReader, AnySendersAvatarStandsOnTheFloorAndJumpsInItsOwnLegs) {
  VmcReader reader;
  for (const float leg_m : {0.2f, 0.8f, 3.f}) {
    const auto avatar = bare_avatar({.thigh_m = leg_m / 2, .shin_m = leg_m / 2});
    for (Vec3& joint : avatar->proportions.rest.values) joint.y += 0.1f * leg_m;  // Thick soles.
    for (const Vec3 travel : {Vec3(0), Vec3(1, 0.2f, 0), Vec3(2, 0.6f, -1), Vec3(0)})
      EXPECT_TRUE(
          near(read_vmc(VmcWriter(avatar).packets({travel}, {}, 0), reader).frame.pose.travel,
               travel, 0.002f));
  }
}

TEST(VmcReader, ASenderOfZerosCrouchesOnTheFloor) {
  const HumanPose pose = read_vmc({vmc_bone("Hips", {}), vmc_bone("LeftUpperLeg", {}, -60, x_axis),
                                   vmc_bone("RightUpperLeg", {}, -60, x_axis),
                                   vmc_bone("LeftLowerLeg", {}, 120, x_axis),
                                   vmc_bone("RightLowerLeg", {}, 120, x_axis)})
                             .frame.pose;
  EXPECT_TRUE(near(pose.travel, {0, -0.5f, 0}));
}

TEST(VmcReader, SkipsWhatItDoesNotKnow) {
  const std::string word = osc_word(7);
  const std::string all_types = osc_text("/other") + osc_text(",b[ifcrm]hdtsSTFNI") + osc_word(5) +
                                osc_text("12345") + word + word + word + word + word +
                                std::string(24, '\1') + osc_text("a") + osc_text("bcde");
  const VmcFrame state = read_vmc({osc_bundle(
      {all_types, osc_text("/new") + osc_text(",?") + word, osc_text("/no/tags"), osc_bundle({}),
       vmc_bone("LastBone", {}), vmc_message("Bone/Pos", "Neck", {1, 2, 3}),
       osc_bundle({osc_bundle({vmc_bone("Head", {}, 30)})}),
       osc_text("/VMC/Ext/Blend/Val") + osc_text(",si") + osc_text("O") + osc_word(1),
       vmc_apply()})});
  EXPECT_EQ(std::ranges::count(state.sent.values, true), 1);
  EXPECT_TRUE(state.sent[Bone::head]);
  EXPECT_EQ(state.frame.face[Face::oh], 1);
}

TEST(VmcReader, OneBadPartRefusesAWholePacket) {
  const std::string good = vmc_bone("Head", {}, 30);
  std::string deep = good;
  for (int i = 0; i < 8; ++i) deep = osc_bundle({deep});
  const std::vector<std::pair<std::string, PacketStatus>> rows{
      {vmc_bone("Hips", {0, NAN, 0}), PacketStatus::not_finite},
      {vmc_value("A", INFINITY), PacketStatus::not_finite},
      {vmc_bone("root", {1e9f, 0, 0}), PacketStatus::malformed},
      {good.substr(0, good.size() - 4), PacketStatus::malformed},
      {osc_text("/blob") + osc_text(",b") + osc_word(~0U), PacketStatus::malformed},
      {"/abc", PacketStatus::malformed},
      {"", PacketStatus::malformed},
      {deep, PacketStatus::malformed},
      {osc_text("/" + std::string(max_datagram_bytes, 'x')), PacketStatus::oversized}};
  for (const auto& [bad, status] : rows) {
    VmcReader reader;
    EXPECT_EQ(reader.take(osc_bundle({good, bad})), status) << bad.substr(0, 30);
    EXPECT_FALSE(reader.newest());
  }
}

TEST(VmcWriter, WhatItSendsIsReadBack) {
  const auto avatar = bare_avatar();
  avatar->expressions.push_back({.name = "頬"});
  const Performance dance = busy_dance();
  for (const bool vrm1_names : {false, true}) {
    VmcReader reader;
    for (std::size_t t = 0; t < dance.frames.size(); t += 20) {
      const PerformanceFrame& frame = dance.frames[t];
      TakeFrame shown{.expression_weights = {frame.face.values.begin(), frame.face.values.end()},
                      .gaze = frame.gaze};
      shown.expression_weights.push_back(0.5f);
      const auto packets = VmcWriter(avatar, vrm1_names).packets(frame.pose, shown, 1);
      for (const std::string& packet : packets) EXPECT_LE(packet.size(), 1400U);
      const VmcFrame state = read_vmc(packets, reader);
      for (const Bone bone : all_bones)
        EXPECT_LT(degrees_between(state.frame.pose.rotations[bone], frame.pose.rotations[bone]),
                  0.01f);
      EXPECT_TRUE(near(state.frame.pose.travel, frame.pose.travel, 0.02f));
      EXPECT_LT(glm::distance(state.frame.gaze, frame.gaze), 1e-3f);
      EXPECT_EQ(state.frame.face, frame.face);
      EXPECT_THAT(state.others, ElementsAre(testing::Pair("頬", 0.5f)));
    }
  }
}

/// A body under a root of half size, each of whose bones has axes of its own. As VRM 0.x, the root
/// also turns it round.
std::shared_ptr<Avatar> avatar_with_rest_rotations(bool is_vrm0) {
  auto avatar = bare_avatar();
  Skeleton& skeleton = avatar->skeleton;
  const std::vector<Mat4> places = rest_matrices(skeleton);
  const Transform root{Vec3(0), is_vrm0 ? Quat(0, 0, 1, 0) : no_rotation, Vec3(0.5f)};
  std::vector<Mat4> nodes{root.matrix()};
  for (std::size_t i = 0; Joint& joint : skeleton.joints) {
    const Quat axes = from_rotation_vector(Vec3(std::sin(i), 1, std::cos(i)));
    nodes.push_back(Transform{Vec3(places[i++][3]), axes, root.scale}.matrix());
    joint.rest = decompose(glm::inverse(nodes[++joint.parent]) * nodes.back());
  }
  skeleton.joints.insert(skeleton.joints.begin(), {.name = "root", .rest = root});
  for (int& joint : skeleton.humanoid.values) joint += joint == no_joint ? 0 : 1;
  return avatar;
}

TEST(VmcWriter, SendsTheLocalTransformsOfAVrmsNodesInUnitysAxes) {
  for (const bool is_vrm0 : {false, true}) {
    const auto avatar = avatar_with_rest_rotations(is_vrm0);
    TakeFrame shown{rest_pose(avatar->skeleton)};
    shown.pose[avatar->skeleton.humanoid[Bone::head]] = {{1, 2, 3}, Quat(0.5f, 0.5f, 0.5f, 0.5f)};
    std::string all;
    for (const std::string& packet :
         VmcWriter(avatar, false, std::make_shared<RawBones>(*avatar, is_vrm0))
             .packets({}, shown, 0))
      all += packet;
    // UniVRM reverses z in a file of version 0.x, and x in one of 1.0.
    const std::vector<float> wanted = is_vrm0
                                          ? std::vector<float>{1, 2, -3, -0.5f, -0.5f, 0.5f, 0.5f}
                                          : std::vector<float>{-1, 2, 3, 0.5f, -0.5f, -0.5f, 0.5f};
    EXPECT_TRUE(all.contains(vmc_message("Bone/Pos", "Head", wanted))) << is_vrm0;
  }
}

TEST(VmcReader, FollowsBothRawAndNormalisedSenders) {
  const HumanPose pose = busy_dance().frames.at(100).pose;
  for (const bool is_vrm0 : {false, true}) {
    const auto avatar = avatar_with_rest_rotations(is_vrm0);
    const auto raw = std::make_shared<RawBones>(*avatar, is_vrm0);
    TakeFrame shown{rest_pose(avatar->skeleton)};
    apply_pose(avatar->skeleton, RestPose(avatar->skeleton), pose,
               avatar->proportions.leg_length_m(), shown.pose);
    TakeFrame unplaced = shown;
    for (Transform& joint : unplaced.pose) joint.translation = Vec3(0);
    const auto normalised = VmcWriter(bare_avatar()).packets(pose, {}, 0);
    const Vec3 travel = read_vmc(normalised).frame.pose.travel;
    for (int sender = 0;
         const auto& packets : {VmcWriter(avatar, false, raw).packets(pose, shown, 0), normalised,
                                VmcWriter(avatar, false, raw).packets(pose, unplaced, 0)}) {
      SCOPED_TRACE(testing::Message() << is_vrm0 << ' ' << sender);
      VmcReader reader(raw);
      const HumanPose found = read_vmc(packets, reader).frame.pose;
      for (const Bone bone : all_bones)
        EXPECT_LT(degrees_between(found.rotations[bone], pose.rotations[bone]), 0.1f);
      EXPECT_TRUE(sender++ == 2 || near(found.travel, travel, 0.001f));
    }
  }
}

TEST(VmcWriter, UsesTheProtocolsNamesAndOnlyTheAvatarsBones) {
  const auto joined = [](bool vrm1_names) {
    std::string all;
    for (const std::string& packet : VmcWriter(bare_avatar(), vrm1_names).packets({}, {}, 2))
      all += packet;
    return all;
  };
  const std::string all = joined(false);
  EXPECT_TRUE(
      all.starts_with(osc_bundle({osc_text("/VMC/Ext/OK") + osc_text(",i") + osc_word(1),
                                  osc_text("/VMC/Ext/T") + osc_text(",f") + osc_word(1 << 30)})));
  EXPECT_TRUE(all.contains("LeftThumbIntermediate") && all.contains(vmc_value("Blink_L", 0)));
  EXPECT_FALSE(all.contains("Metacarpal") || all.contains("Jaw"));
  EXPECT_TRUE(all.ends_with(vmc_apply()));
  EXPECT_TRUE(joined(true).contains(vmc_value("blinkLeft", 0)));
}

}  // namespace
}  // namespace baolero::test
