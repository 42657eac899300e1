#include <ranges>

#include "baolero/animate/retarget.hpp"
#include "baolero/cast/cast.hpp"
#include "baolero/core/filter.hpp"
#include "baolero/formats/gltf.hpp"
#include "baolero/formats/motion.hpp"
#include "support/check.hpp"
#include "support/glb.hpp"
#include "support/motion_files.hpp"

/// The rigs of other programs, with their own names and hierarchies, built on one body.
namespace baolero::test {
namespace {

/// Each chain is a parent and then joints that hang from each other, with > between them. A joint
/// is its name, a sign and the bone at which it lies, perhaps with + and a share of the way to the
/// next.
///   =  it is that bone, and moves skin      :  it is that bone, and moves none
///   ~  its skin must move with that bone    @  it is a control
/// * stands for each side, # for each finger but the thumb, and % for all five.
struct ForeignRig {
  std::string tool;
  PerSide<std::string> sides;
  std::array<std::string, 5> fingers;
  std::vector<std::string> chains;
};

std::vector<ForeignRig> foreign_rigs() {
  const std::array<std::string, 5> usual_fingers{"thumb", "index", "middle", "ring", "pinky"};
  // clang-format off
  return {
    {"Mixamo", {{"Left", "Right"}}, {"Thumb", "Index", "Middle", "Ring", "Pinky"}, {
      ">Hips=hips>Spine=spine>Spine1=chest>Spine2=upperChest>Neck=neck>Head=head>HeadTop_End@head+1",
      "Spine2>*Shoulder=Shoulder>*Arm=UpperArm>*ForeArm=LowerArm>*Hand=Hand",
      "*Hand>*Hand%1=%0>*Hand%2=%1>*Hand%3=%2>*Hand%4@%2+1",
      "Hips>*UpLeg=UpperLeg>*Leg=LowerLeg>*Foot=Foot>*ToeBase=Toes>*Toe_End@Toes+1"}},
    {"FeetOnIk", {{"Left", "Right"}}, {}, {
      ">Root@floor>*LegIK@Foot>*Foot=Foot>*ToeBase=Toes",
      "Root>Hips=hips>Spine=spine>Spine1=chest>Neck=neck>Head=head",
      "Spine1>*Shoulder=Shoulder>*Arm=UpperArm>*ForeArm=LowerArm>*Hand=Hand",
      "Hips>*UpLeg=UpperLeg>*Leg=LowerLeg"}},
    {"Biped", {{"L", "R"}}, {"0", "1", "2", "3", "4"}, {
      ">Bip001@hips>Bip001 Pelvis=hips>Bip001 Spine=spine>Bip001 Spine1=chest>Bip001 Spine2=upperChest>Bip001 Neck=neck>Bip001 Head=head>Bip001 HeadNub@head+1",
      "Bip001>Bip001 Footsteps@floor",
      "Bip001 Neck>Bip001 * Clavicle=Shoulder>Bip001 * UpperArm:UpperArm>Bip001 * Forearm:LowerArm>Bip001 * Hand=Hand",
      "Bip001 * Clavicle>Bip001 *UpArmTwist~UpperArm>Bip001 *UpArmTwist1~UpperArm+.5",
      "Bip001 * UpperArm>Bip001 * ForeTwist~LowerArm>Bip001 * ForeTwist1~LowerArm+.5",
      "Bip001 * Hand>Bip001 * Finger%=%0>Bip001 * Finger%1=%1>Bip001 * Finger%2=%2>Bip001 * Finger%Nub@%2+1",
      "Bip001 Spine>Bip001 * Thigh=UpperLeg>Bip001 * Calf=LowerLeg>Bip001 * Foot=Foot>Bip001 * Toe0=Toes",
      "Bip001 Spine>Bip001 *ThighTwist~UpperLeg", "Bip001 * Thigh>Bip001 *CalfTwist~LowerLeg"}},
    {"CharacterCreator", {{"L", "R"}}, {"Thumb", "Index", "Mid", "Ring", "Pinky"}, {
      ">CC_Base_BoneRoot@floor>CC_Base_Hip:hips>CC_Base_Waist=spine>CC_Base_Spine01=chest>CC_Base_Spine02=upperChest>CC_Base_NeckTwist01=neck>CC_Base_NeckTwist02~neck+.5>CC_Base_Head=head",
      "CC_Base_Spine02>CC_Base_*_Clavicle=Shoulder>CC_Base_*_Upperarm:UpperArm>CC_Base_*_Forearm:LowerArm>CC_Base_*_Hand=Hand",
      "CC_Base_*_Upperarm>CC_Base_*_UpperarmTwist01~UpperArm>CC_Base_*_UpperarmTwist02~UpperArm+.5",
      "CC_Base_*_Forearm>CC_Base_*_ForearmTwist01~LowerArm>CC_Base_*_ForearmTwist02~LowerArm+.5",
      "CC_Base_*_Forearm>CC_Base_*_ElbowShareBone~LowerArm",
      "CC_Base_*_Hand>CC_Base_*_%1=%0>CC_Base_*_%2=%1>CC_Base_*_%3=%2",
      "CC_Base_Hip>CC_Base_Pelvis~hips>CC_Base_*_Thigh:UpperLeg>CC_Base_*_Calf:LowerLeg>CC_Base_*_Foot=Foot>CC_Base_*_ToeBaseShareBone~Foot+1",
      "CC_Base_*_Foot>CC_Base_*_ToeBase=Toes>CC_Base_*_IndexToe1~Toes+.5",
      "CC_Base_*_Thigh>CC_Base_*_ThighTwist01~UpperLeg", "CC_Base_*_Calf>CC_Base_*_KneeShareBone~LowerLeg"}},
    {"Genesis2", {{"l", "r"}}, {"Thumb", "Index", "Mid", "Ring", "Pinky"}, {
      ">hip:hips>abdomen=spine>abdomen2=chest>chest=upperChest>neck=neck>head=head",
      "chest>*Collar=Shoulder>*Shldr=UpperArm>*ForeArm=LowerArm>*Hand=Hand>*Carpal1~Hand+.2>*#1=#0>*#2=#1>*#3=#2",
      "*Hand>*Thumb1=ThumbMetacarpal>*Thumb2=ThumbProximal>*Thumb3=ThumbDistal",
      "hip>pelvis~hips>*Thigh=UpperLeg>*Shin=LowerLeg>*Foot=Foot>*Toe=Toes>*BigToe~Toes+.5"}},
    {"Genesis8", {{"l", "r"}}, {"Thumb", "Index", "Mid", "Ring", "Pinky"}, {
      ">hip:hips>abdomenLower=spine>abdomenUpper~spine+.5>chestLower=chest>chestUpper=upperChest>neckLower=neck>neckUpper~neck+.5>head=head",
      "chestUpper>*Collar=Shoulder>*ShldrBend=UpperArm>*ShldrTwist~UpperArm+.5>*ForearmBend=LowerArm>*ForearmTwist~LowerArm+.5>*Hand=Hand>*Carpal1~Hand+.2>*#1=#0>*#2=#1>*#3=#2",
      "*Hand>*Thumb1=ThumbMetacarpal>*Thumb2=ThumbProximal>*Thumb3=ThumbDistal",
      "hip>pelvis~hips>*ThighBend=UpperLeg>*ThighTwist~UpperLeg+.5>*Shin=LowerLeg>*Foot=Foot>*Metatarsals~Foot+.3>*Toe=Toes"}},
    {"Genesis9", {{"l", "r"}}, {"thumb", "index", "mid", "ring", "pinky"}, {
      ">hip:hips>spine1=spine>spine2~spine+.5>spine3=chest>spine4=upperChest>neck1=neck>neck2~neck+.5>head=head",
      "spine4>*_shoulder=Shoulder>*_upperarm=UpperArm>*_forearm=LowerArm>*_hand=Hand>*_#metacarpal~Hand+.2>*_#1=#0>*_#2=#1>*_#3=#2",
      "*_upperarm>*_upperarmtwist1~UpperArm+.3", "*_forearm>*_forearmtwist2~LowerArm+.6", "*_hand>*_hand_anchor@Hand+.5",
      "*_hand>*_thumb1=ThumbMetacarpal>*_thumb2=ThumbProximal>*_thumb3=ThumbDistal",
      "hip>pelvis~hips>*_thigh=UpperLeg>*_shin=LowerLeg>*_foot=Foot>*_metatarsal~Foot+.3>*_toes=Toes>*_indextoe1~Toes+.5"}},
    {"MmdJapanese", {{"左", "右"}}, {"親指", "人指", "中指", "薬指", "小指"}, {
      ">全ての親@floor>センター@LowerLeg>下半身=hips>腰キャンセル*@UpperLeg>*足@UpperLeg>*ひざ@LowerLeg>*足首@Foot>*つま先@Toes+1",
      "腰キャンセル*>*足D=UpperLeg>*ひざD=LowerLeg>*足首D=Foot>*足先EX=Toes",
      "全ての親>*足ＩＫ@Foot>*つま先ＩＫ@Toes+1",
      "センター>上半身=spine>上半身2=chest>首=neck>頭=head",
      "上半身2>*肩P@Shoulder>*肩=Shoulder>*肩C@UpperArm>*腕=UpperArm>*腕捩~UpperArm+.6>*ひじ=LowerArm>*手捩~LowerArm+.6>*手首=Hand",
      "*腕>*腕捩1~UpperArm+.25", "*手首>*#１=#0>*#２=#1>*#３=#2>*#先@#2+1",
      "*手首>*親指０=ThumbMetacarpal>*親指１=ThumbProximal>*親指２=ThumbDistal"}},
    {"MmdEnglish", {{"L", "R"}}, {"thumb", "fore", "middle", "third", "little"}, {
      ">center@LowerLeg>waist:hips>lower body~hips>leg_*=UpperLeg>knee_*=LowerLeg>ankle_*=Foot>toe_*=Toes",
      "lower body>legD_*~UpperLeg>kneeD_*~LowerLeg>ankleD_*~Foot", ">leg IK_*@Foot",
      "waist>upper body=spine>upper body2=chest>neck=neck>head=head",
      "upper body2>shoulderP_*@Shoulder>shoulder_*=Shoulder>shoulderC_*@UpperArm>arm_*=UpperArm>arm twist_*~UpperArm+.6>elbow_*=LowerArm>wrist twist_*~LowerArm+.6>wrist_*=Hand",
      "wrist_*>#1_*=#0>#2_*=#1>#3_*=#2", "wrist_*>thumb1_*=ThumbProximal>thumb2_*=ThumbDistal"}},
    {"Rigify", {{"L", "R"}}, {"thumb", "f_index", "f_middle", "f_ring", "f_pinky"}, {
      ">root@floor>torso@hips>hips@spine", "torso>chest@chest>neck@neck>head@head",
      "root>DEF-spine=hips>DEF-spine.001=spine>DEF-spine.002=chest>DEF-spine.003=upperChest>DEF-spine.004=neck>DEF-spine.005~neck+.5>DEF-spine.006=head",
      "torso>ORG-spine@hips>ORG-thigh.*@UpperLeg>ORG-shin.*@LowerLeg>ORG-foot.*@Foot", "root>MCH-foot_ik.parent.*@Foot>foot_ik.*@Foot",
      "ORG-spine>DEF-thigh.*=UpperLeg>DEF-thigh.*.001~UpperLeg+.5>DEF-shin.*=LowerLeg>DEF-shin.*.001~LowerLeg+.5>DEF-foot.*=Foot>DEF-toe.*=Toes",
      "chest>ORG-spine.003@upperChest>ORG-shoulder.*@Shoulder>DEF-shoulder.*=Shoulder",
      "chest>ORG-spine.006@head>ORG-face@head>DEF-forehead.*~head+.8",
      "ORG-shoulder.*>upper_arm_fk.*@UpperArm>forearm_fk.*@LowerArm>hand_fk.*@Hand",
      "ORG-shoulder.*>DEF-upper_arm.*=UpperArm>DEF-upper_arm.*.001~UpperArm+.5>DEF-forearm.*=LowerArm>DEF-forearm.*.001~LowerArm+.5>DEF-hand.*=Hand>ORG-palm.01.*@Hand+.2>DEF-palm.01.*~Hand+.2",
      "ORG-palm.01.*>ORG-%.01.*@%0", "ORG-palm.01.*>DEF-%.01.*=%0>DEF-%.02.*=%1>DEF-%.03.*=%2"}},
    {"RigifyFlat", {{"L", "R"}}, {"thumb", "f_index", "f_middle", "f_ring", "f_pinky"}, {
      ">DEF-spine.006=head", ">DEF-spine.005~neck+.5", ">DEF-spine.004=neck", ">DEF-spine.003=upperChest",
      ">DEF-spine.002=chest", ">DEF-spine.001=spine", ">DEF-spine=hips", ">DEF-pelvis.*~hips+.3", ">DEF-nose~head+.5",
      ">DEF-thigh.*=UpperLeg", ">DEF-thigh.*.001~UpperLeg+.5", ">DEF-shin.*=LowerLeg", ">DEF-shin.*.001~LowerLeg+.5",
      ">DEF-foot.*=Foot", ">DEF-toe.*=Toes", ">DEF-shoulder.*=Shoulder", ">DEF-upper_arm.*=UpperArm",
      ">DEF-forearm.*=LowerArm", ">DEF-hand.*=Hand", ">DEF-palm.01.*~Hand+.2", ">DEF-%.01.*=%0", ">DEF-%.02.*=%1", ">DEF-%.03.*=%2"}},
    {"AutoRigPro", {{"l", "r"}}, usual_fingers, {
      ">root.x=hips>spine_01.x=spine>spine_02.x=chest>neck.x=neck>head.x=head",
      "spine_02.x>shoulder.*=Shoulder>c_arm_twist_offset.*=UpperArm>arm_stretch.*~UpperArm+.5>forearm_stretch.*=LowerArm>forearm_twist.*~LowerArm+.5>hand.*=Hand>c_#1_base.*~Hand+.2>#1.*=#0>c_#2.*=#1>c_#3.*=#2",
      "hand.*>thumb1.*=ThumbMetacarpal>c_thumb2.*=ThumbProximal>c_thumb3.*=ThumbDistal",
      "root.x>thigh_stretch.*=UpperLeg>leg_stretch.*=LowerLeg>foot.*=Foot>toes_01.*=Toes",
      "thigh_stretch.*>thigh_twist.*~UpperLeg", "leg_stretch.*>leg_twist.*~LowerLeg+.5"}},
    {"AutoRigProFlat", {{"l", "r"}}, usual_fingers, {
      ">root.x=hips>foot.*=Foot>toes_01.*=Toes", "root.x>thigh_twist.*=UpperLeg", ">thigh_stretch.*~UpperLeg+.5",
      ">leg_stretch.*=LowerLeg>leg_twist.*~LowerLeg+.5", ">spine_01.x=spine", ">spine_02.x=chest",
      ">spine_03.x=upperChest>neck.x=neck", ">head.x=head", "spine_03.x>shoulder.*=Shoulder>c_arm_twist_offset.*=UpperArm",
      ">arm_stretch.*~UpperArm+.5", ">forearm_stretch.*=LowerArm>forearm_twist.*~LowerArm+.5",
      ">hand.*=Hand>%1.*=%0>c_%2.*=%1>c_%3.*=%2"}},
    {"Unreal4", {{"l", "r"}}, usual_fingers, {
      ">root@floor>ik_hand_root@floor>ik_hand_*@Hand", "root>ik_foot_root@floor>ik_foot_*@Foot",
      "root>pelvis=hips>spine_01=spine>spine_02=chest>spine_03=upperChest>neck_01=neck>head=head",
      "spine_03>clavicle_*=Shoulder>upperarm_*=UpperArm>lowerarm_*=LowerArm>hand_*=Hand>%_01_*=%0>%_02_*=%1>%_03_*=%2",
      "lowerarm_*>lowerarm_twist_01_*~LowerArm+.5", "pelvis>thigh_*=UpperLeg>calf_*=LowerLeg>foot_*=Foot>ball_*=Toes"}},
    {"Unreal5", {{"l", "r"}}, usual_fingers, {
      ">root@floor>pelvis=hips>spine_01=spine>spine_02~spine+.5>spine_03=chest>spine_04~chest+.5>spine_05=upperChest>neck_01=neck>neck_02~neck+.5>head=head",
      "spine_05>clavicle_*=Shoulder>upperarm_*:UpperArm>lowerarm_*=LowerArm>hand_*=Hand>#_metacarpal_*~Hand+.2>#_01_*=#0>#_02_*=#1>#_03_*=#2",
      "upperarm_*>upperarm_twist_02_*~UpperArm+.67", "hand_*>wrist_inner_*~Hand", "clavicle_*>clavicle_scap_*~Shoulder+.5",
      "hand_*>thumb_01_*=ThumbMetacarpal>thumb_02_*=ThumbProximal>thumb_03_*=ThumbDistal",
      "pelvis>thigh_*=UpperLeg>calf_*=LowerLeg>foot_*=Foot>ball_*=Toes", "foot_*>ankle_fwd_*~Foot"}}};
  // clang-format on
}

/// An adult with fingers.
Proportions body_with_fingers() {
  Proportions body = human_proportions();
  for (const Side side : both_sides)
    for (int finger = 0; finger < 5; ++finger)
      for (int part = 0; part < 3; ++part)
        body.rest[finger_bone(side, finger, part)] =
            body.rest[arm(side).end] +
            for_side(side, finger == 0 ? Vec3(0.02f, 0, 0.02f) * (1.f + part)
                                       : Vec3(0.09f + 0.03f * part, 0, 0.05f - 0.02f * finger));
  return body;
}

/// A rig as its program would save it, with a triangle of skin on each joint that moves any.
class BuiltRig {
 public:
  /// With `aimed`, each joint's Y axis points along its bone, as in Blender. If not, it has the
  /// world's axes.
  explicit BuiltRig(const ForeignRig& rig, bool aimed = true) : aimed_(aimed) {
    avatar.mesh.primitives.emplace_back();
    for (const std::string& chain : rig.chains)
      for (const Side side : both_sides)
        for (int finger = chain.contains('#') ? 1 : 0; finger < 5; ++finger)
          add_chain(rig, chain, side, finger);
  }

  /// The pose without the bones that this rig lacks.
  HumanPose fold(const HumanPose& pose) const { return fold_missing_bones(avatar.skeleton, pose); }

  /// Takes a point from rest to where a pose puts it, if it moves with that bone.
  Mat4 move_of(const PosedBody& posed, Bone bone) const {
    return Transform{posed.positions[bone], posed.rotations[bone]}.matrix() *
           Transform{-body_.rest[bone]}.matrix();
  }

  /// Every joint follows its bone, as when a program bakes its constraints.
  Take take_of(const Performance& performance) const {
    Take take{.fps = performance.fps};
    for (const PerformanceFrame& frame : performance.frames) {
      const PosedBody posed = pose_body(body_, fold(frame.pose));
      std::vector<Mat4> world;
      Pose& pose = take.frames.emplace_back().pose;
      for (std::size_t i = 0; i < rest_.size(); ++i) {
        const int parent = avatar.skeleton.joints[i].parent;
        world.push_back(move_of(posed, follows[i]) * rest_[i]);
        pose.push_back(
            decompose(parent == no_joint ? world[i] : glm::inverse(world[parent]) * world[i]));
      }
    }
    return take;
  }

  Avatar avatar;
  std::vector<Bone> follows;  ///< For each joint.

 private:
  int find(const std::string& name) const {
    const auto& joints = avatar.skeleton.joints;
    const auto found = std::ranges::find(joints, name, &Joint::name);
    return found == joints.end() ? no_joint : static_cast<int>(found - joints.begin());
  }

  Vec3 span_of(Bone bone) const {
    for (const Side side : both_sides)
      if (bone == arm(side).end) return x_axis * outward(side) * 0.09f;
    for (const Bone child : all_bones)
      if (child != bone && parent_bone(child) == bone && body_.offset(child) != Vec3(0))
        return body_.offset(child);
    return bone == Bone::left_toes || bone == Bone::right_toes ? z_axis * 0.06f
                                                               : body_.offset(bone);
  }

  void add_chain(const ForeignRig& rig, const std::string& chain, Side side, int finger) {
    int parent = no_joint;
    for (const auto part : std::views::split(chain, '>')) {
      const std::string item(part.begin(), part.end());
      const std::size_t sign = item.find_first_of("=:~@");
      std::string name;
      for (const char c : item.substr(0, sign)) {
        if (c == '*')
          name += rig.sides[side];
        else
          name += c == '#' || c == '%' ? rig.fingers[finger] : std::string(1, c);
      }
      if (find(name) == no_joint && sign != std::string::npos)
        add_joint({name, parent}, item[sign], item.substr(sign + 1), side, finger);
      parent = find(name);
    }
  }

  void add_joint(Joint joint, char sign, const std::string& where, Side side, int finger) {
    const std::size_t plus = where.find('+');
    const std::string key = where.substr(0, plus);
    const Bone bone = key[0] == '#' || key[0] == '%'
                          ? finger_bone(side, finger, key[1] - '0')
                          : find_bone((side == Side::left ? "left" : "right") + key)
                                .value_or(find_bone(key).value_or(Bone::hips));
    const float share = plus == std::string::npos ? 0 : std::stof(where.substr(plus + 1));
    Vec3 place = key == "floor" ? Vec3(0) : body_.rest[bone] + span_of(bone) * share;
    // MMD's centre lies between the knees.
    const bool is_centre = joint.name == "center" || joint.name == "センター";
    if (is_centre) place.x = 0;
    rest_.push_back(
        Transform{place, aimed_ ? rotation_between(y_axis, span_of(bone)) : no_rotation}.matrix());
    joint.rest = decompose(
        joint.parent == no_joint ? rest_.back() : glm::inverse(rest_[joint.parent]) * rest_.back());
    const auto index = static_cast<std::uint16_t>(follows.size());
    follows.push_back(is_centre ? Bone::hips : bone);
    avatar.skeleton.joints.push_back(std::move(joint));
    if (sign == '=' || sign == ':') avatar.skeleton.humanoid[bone] = index;
    if (sign != '=' && sign != '~') return;
    // The first corner of the foot's triangle is on the floor, so the body needs no shift.
    const Vec3 middle = bone == leg(side).end ? flatten(place) : place + span_of(bone) * 0.1f;
    for (const Vec3 corner : {Vec3(0), x_axis, y_axis}) {
      avatar.mesh.primitives[0].indices.push_back(avatar.mesh.vertices.size());
      avatar.mesh.vertices.push_back({.position = middle + corner * 0.01f,
                                      .normal = z_axis,
                                      .skin = {.joints = {index}, .weights = Vec4(1, 0, 0, 0)}});
    }
  }

  Proportions body_ = body_with_fingers();
  std::vector<Mat4> rest_;
  bool aimed_;
};

ForeignRig foreign_rig(const std::string& tool) {
  const std::vector<ForeignRig> rigs = foreign_rigs();
  return *std::ranges::find(rigs, tool, &ForeignRig::tool);
}

/// The greatest error in the rotation of a main bone, in any frame.
float worst_bone_degrees(const BuiltRig& rig, const Performance& truth, const Performance& found) {
  float worst = truth.frames.size() == found.frames.size() ? 0 : 180;
  for (std::size_t t = 0; t < std::min(truth.frames.size(), found.frames.size()); ++t) {
    const PosedBody wanted = pose_body({}, rig.fold(truth.frames[t].pose));
    const PosedBody got = pose_body({}, found.frames[t].pose);
    for (const Bone bone :
         std::span(all_bones).first(std::to_underlying(Bone::left_thumb_metacarpal)))
      if (rig.avatar.skeleton.has(bone) && bone != Bone::left_toes && bone != Bone::right_toes)
        worst = std::max(worst, degrees_between(wanted.rotations[bone], got.rotations[bone]));
  }
  return worst;
}

enum class Kept : std::uint8_t { mesh, skin_alone, bones_alone };

/// The take as a file that was saved while one of its frames was showing.
std::string saved_at_frame(const BuiltRig& rig, const Take& take, std::size_t frame, Kept kept) {
  Glb glb(encode_glb(rig.avatar, take));
  for (std::size_t i = 0; const auto& [place, turn, scale] : take.frames[frame].pose) {
    glb.json["nodes"][i]["translation"] = {place.x, place.y, place.z};
    glb.json["nodes"][i++]["rotation"] = {turn.x, turn.y, turn.z, turn.w};
  }
  if (kept != Kept::mesh) glb.json["nodes"].back() = {{"name", "gone"}};
  if (kept == Kept::bones_alone) glb.json.erase("skins");
  return glb.bytes();
}

std::string name_of_bone(const Skeleton& skeleton, Bone bone) {
  return skeleton.has(bone) ? skeleton.joints[skeleton.humanoid[bone]].name : "";
}

class ForeignRigs : public testing::TestWithParam<std::string> {};

TEST_P(ForeignRigs, EachBoneIsFoundAndMovesItsOwnSkin) {
  const BuiltRig rig(foreign_rig(GetParam()));
  const LoadedAvatar loaded = must(decode_avatar(encode_glb(rig.avatar), "a.glb"));
  const Avatar& avatar = *loaded.avatar;
  EXPECT_THAT(loaded.warnings, IsEmpty());
  HumanPose bent;
  for (const Bone bone : all_bones) {
    ASSERT_EQ(name_of_bone(avatar.skeleton, bone), name_of_bone(rig.avatar.skeleton, bone))
        << bone_name(bone);
    const float turn = std::to_underlying(bone);
    bent.rotations[bone] = from_rotation_vector(0.4f * Vec3(std::sin(turn), std::cos(turn), 0.5f));
  }
  bent = rig.fold(bent);
  Pose pose = rest_pose(avatar.skeleton);
  apply_pose(avatar.skeleton, RestPose(avatar.skeleton), bent, 1, pose);
  Skinner skinner(avatar.skeleton);
  const auto moves = skinner.matrices(pose);
  const PosedBody posed = pose_body(body_with_fingers(), bent);
  ASSERT_EQ(avatar.mesh.vertices.size(), rig.avatar.mesh.vertices.size());
  for (std::size_t i = 0; const Vertex& made : rig.avatar.mesh.vertices) {
    const Vertex& read = avatar.mesh.vertices[i++];
    const int joint = made.skin.joints[0];
    EXPECT_TRUE(near(skin_point(read.position, read.skin, moves),
                     transform_point(rig.move_of(posed, rig.follows[joint]), made.position), 1e-3f))
        << rig.avatar.skeleton.joints[joint].name;
  }
}

TEST_P(ForeignRigs, ItsMotionIsReadWhicheverFrameItWasSavedIn) {
  const BuiltRig rig(foreign_rig(GetParam()));
  const Performance dance = short_dance();
  const Take take = rig.take_of(dance);
  for (const auto& [kept, frame, most_degrees] : {std::tuple(Kept::mesh, 17, 0.5f),
                                                  {Kept::skin_alone, 59, 0.5f},
                                                  {Kept::bones_alone, 0, 5.f},
                                                  {Kept::bones_alone, 40, 5.f}}) {
    const LoadedMotion motion =
        must(decode_motion(saved_at_frame(rig, take, frame, kept), "a.glb"));
    EXPECT_LT(worst_bone_degrees(rig, dance, motion.performance), most_degrees) << frame;
  }
}

INSTANTIATE_TEST_SUITE_P(Tools, ForeignRigs,
                         testing::ValuesIn(tabulate(foreign_rigs().size(),
                                                    [](std::size_t i) {
                                                      return foreign_rigs()[i].tool;
                                                    })),
                         [](const auto& each) { return each.param; });

TEST(RestPoses, ARigWithTheWorldsAxesRestsWithItsAnglesAtZero) {
  const BuiltRig rig(foreign_rig("Mixamo"), false);
  const std::string file = saved_at_frame(rig, rig.take_of(short_dance()), 30, Kept::bones_alone);
  EXPECT_LT(worst_bone_degrees(rig, short_dance(), must(decode_motion(file, "a.glb")).performance),
            0.5f);
}

TEST(RestPoses, AnAvatarThatWasSavedInMidDanceStandsAsItWasBound) {
  for (const char* tool : {"Genesis8", "Biped", "Rigify"}) {
    const BuiltRig rig(foreign_rig(tool));
    Performance dance = short_dance();
    // A lean that is small enough to pass for upright.
    dance.frames[20].pose.rotations[Bone::hips] = from_rotation_vector(Vec3(8, 4, 3) * degree);
    const auto avatar =
        must(decode_avatar(saved_at_frame(rig, rig.take_of(dance), 20, Kept::mesh), "a.glb"))
            .avatar;
    for (std::size_t i = 0; const Vertex& made : rig.avatar.mesh.vertices)
      ASSERT_TRUE(near(avatar->mesh.vertices[i++].position, made.position, 1e-3f)) << tool;
  }
}

TEST(RestPoses, AnAvatarOfRigidPartsIsStoodUpByItsBones) {
  const BuiltRig rig(foreign_rig("Mixamo"));
  Performance dance = short_dance();
  dance.frames[20].pose.rotations[Bone::spine] = glm::angleAxis(50 * degree, x_axis);
  Glb glb(saved_at_frame(rig, rig.take_of(dance), 20, Kept::mesh));
  glb.json["nodes"].back().erase("skin");
  const Proportions found = must(decode_avatar(glb.bytes(), "a.glb")).avatar->proportions;
  const Proportions wanted = human_proportions();
  for (const Bone bone : {Bone::head, Bone::left_hand, Bone::right_lower_arm, Bone::left_foot})
    EXPECT_TRUE(near(found.rest[bone] - found.rest[Bone::hips],
                     wanted.rest[bone] - wanted.rest[Bone::hips], 0.04f))
        << bone_name(bone);
}

TEST(RestPoses, APelvisThatTurnsWithoutTheSpineTurnsTheHips) {
  const BuiltRig rig(foreign_rig("Genesis8"), false);
  Take take = rig.take_of({.frames = std::vector<PerformanceFrame>(3)});
  const auto& joints = rig.avatar.skeleton.joints;
  const auto pelvis = std::ranges::find(joints, "pelvis", &Joint::name) - joints.begin();
  for (TakeFrame& frame : take.frames)
    frame.pose[pelvis].rotation = glm::angleAxis(17 * degree, y_axis);
  const PosedBody posed = pose_body(
      {}, must(decode_motion(encode_glb(rig.avatar, take), "a.glb")).performance.frames[1].pose);
  EXPECT_NEAR(heading_of(posed.rotations[Bone::hips]) / degree, 17, 0.1f);
  EXPECT_NEAR(heading_of(posed.rotations[Bone::spine]) / degree, 0, 0.1f);
}

TEST(UnmappedJoints, AMeshThatIsNamedLikeABoneIsNotOne) {
  ForeignRig handless = foreign_rig("FeetOnIk");
  handless.chains[2] = "Spine1>*Arm=UpperArm>*ForeArm=LowerArm>*Palm=Hand";
  Glb glb(encode_glb(BuiltRig(handless).avatar));
  glb.json["nodes"].back()["name"] = "Hand.L";
  EXPECT_EQ(
      name_of_bone(must(decode_avatar(glb.bytes(), "a.glb")).avatar->skeleton, Bone::left_hand),
      "LeftPalm");
}

TEST(UnmappedJoints, AreNamedInAWarningUnlessTheMapLeavesThemOut) {
  ForeignRig odd = foreign_rig("Mixamo");
  odd.fingers[3] = "Annular";
  const std::string file = encode_glb(BuiltRig(odd).avatar);
  EXPECT_THAT(must(decode_avatar(file, "a.glb")).warnings,
              ElementsAre(HasSubstr(
                  "not mapped: LeftHandAnnular1, RightHandAnnular1. Name them with --bone-map")));
  const BoneMap map{{Bone::left_ring_proximal, "LeftHandAnnular1"},
                    {Bone::right_ring_proximal, ""}};
  EXPECT_THAT(must(decode_avatar(file, "a.glb", map)).warnings, IsEmpty());
  EXPECT_THAT(error_of(decode_avatar(file, "a.glb", {{Bone::spine, "Head"}, {Bone::head, "Head"}})),
              HasSubstr("its head is also its spine"));

  Glb vrm(encode_vrm(*must(make_character("boy"))));
  vrm.json["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"].erase("neck");
  EXPECT_THAT(must(decode_avatar(vrm.bytes(), "a.vrm")).warnings,
              ElementsAre(HasSubstr("not mapped: neck.")));
}

}  // namespace
}  // namespace baolero::test
