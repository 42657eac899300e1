#include <assimp/scene.h>

#include <assimp/Exporter.hpp>
#include <assimp/Importer.hpp>
#include <format>

#include "baolero/animate/t_pose.hpp"
#include "baolero/avatar/actor.hpp"
#include "baolero/cast/cast.hpp"
#include "baolero/formats/gltf.hpp"
#include "baolero/formats/load.hpp"
#include "support/check.hpp"
#include "support/figure.hpp"
#include "support/glb.hpp"
#include "support/measures.hpp"
#include "support/motion_files.hpp"

namespace baolero::test {
namespace {

constexpr std::array named_bones{Bone::hips,
                                 Bone::spine,
                                 Bone::chest,
                                 Bone::upper_chest,
                                 Bone::neck,
                                 Bone::head,
                                 Bone::left_upper_leg,
                                 Bone::left_lower_leg,
                                 Bone::left_foot,
                                 Bone::left_toes,
                                 Bone::left_shoulder,
                                 Bone::left_upper_arm,
                                 Bone::left_lower_arm,
                                 Bone::left_hand,
                                 Bone::left_thumb_metacarpal,
                                 Bone::left_little_proximal};

/// A * in a name is where its side goes.
struct Convention {
  std::string prefix;
  PerSide<std::string> sides;
  std::string names;
};

void expect_the_figure(const Avatar& avatar, float tolerance_m) {
  for (const auto& [mark, bone] : limb_joints)
    EXPECT_TRUE(near(avatar.proportions.rest[bone], human_proportions().rest[bone], tolerance_m))
        << bone_name(bone);
  const Bounds wanted = rest_bounds(make_figure()->mesh);
  EXPECT_TRUE(near(rest_bounds(avatar.mesh).high, wanted.high, tolerance_m));
  EXPECT_TRUE(near(rest_bounds(avatar.mesh).low, wanted.low, tolerance_m));
}

TEST(Rigs, TheHumanoidIsFoundUnderEachToolsNames) {
  const Avatar boy = *must(make_character("boy"));
  for (const Convention& tool : std::vector<Convention>{
           {"mixamorig:",
            {{"Left", "Right"}},
            "Hips,Spine,Spine1,Spine2,Neck,Head,*UpLeg,*Leg,*Foot,*ToeBase,*Shoulder,*Arm,*ForeArm,"
            "*Hand,*HandThumb1,*HandPinky1"},
           {"J_Bip_",
            {{"L", "R"}},
            "C_Hips,C_Spine,C_Chest,C_UpperChest,C_Neck,C_Head,*_UpperLeg,*_LowerLeg,*_Foot,*_"
            "ToeBase,*_Shoulder,*_UpperArm,*_LowerArm,*_Hand,*_Thumb1,*_Little1"},
           {"",
            {{"左", "右"}},
            "腰,上半身,上半身2,上半身3,首,頭,*足,*ひざ,*足首,*つま先,*肩,*腕,*ひじ,*手首,*親指０,*"
            "小指１"},
           {"",
            {{"L", "R"}},
            "spine,spine.001,spine.002,spine.003,spine.004,spine.006,thigh.*,shin.*,foot.*,toe.*,"
            "shoulder.*,upper_arm.*,forearm.*,hand.*,thumb.01.*,f_pinky.01.*"},
           {"",
            {{"l", "r"}},
            "pelvis,spine_01,spine_02,spine_03,neck_01,head,thigh_*,calf_*,foot_*,ball_*,clavicle_*"
            ",upperarm_*,lowerarm_*,hand_*,thumb_01_*,pinky_01_*"}}) {
    Avatar renamed = boy;
    BoneMap wanted;
    std::istringstream names(tool.names);
    for (const Bone bone : named_bones) {
      std::string pattern;
      std::getline(names, pattern, ',');
      for (const Side side : both_sides) {
        std::string name = tool.prefix + pattern;
        if (name.contains('*')) name.replace(name.find('*'), 1, tool.sides[side]);
        const Bone own = side == Side::left ? bone : mirror_bone(bone);
        wanted[own] = renamed.skeleton.joints[boy.skeleton.humanoid[own]].name = name;
      }
    }
    renamed.skeleton.joints.push_back({"ik_hand_l", 0});
    const Skeleton found = must(decode_avatar(encode_glb(renamed), "a.glb")).avatar->skeleton;
    for (const auto& [bone, name] : wanted)
      EXPECT_EQ(found.has(bone) ? found.joints[found.humanoid[bone]].name : "", name);
  }
}

TEST(Rigs, ARigInCentimetresWithZUpAndInAPoseIsStoodUp) {
  Glb glb = figure_glb();
  glb.node("spine")["rotation"] = {0.3, 0, 0, 0.954};
  glb.node("leftLowerLeg")["rotation"] = {0.5, 0, 0, 0.866};
  glb.json["nodes"].push_back({{"children", {0}},
                               {"rotation", {0.7071, 0, 0, 0.7071}},
                               {"scale", {100, 100, 100}},
                               {"translation", {5, 6, 7}}});
  glb.json["scenes"][0]["nodes"][0] = glb.json["nodes"].size() - 1;
  expect_the_figure(*must(decode_avatar(glb.bytes(), "a.glb")).avatar, 2e-3f);
}

TEST(Rigs, ARigModelledWithItsArmsDownIsRaisedToATPose) {
  Avatar figure = *make_figure();
  Pose pose = rest_pose(figure.skeleton);
  for (const Side side : both_sides)
    pose[figure.skeleton.humanoid[arm(side).upper]].rotation =
        glm::angleAxis(-0.8f * outward(side), z_axis);
  Skinner skinner(figure.skeleton);
  const auto matrices = skinner.matrices(pose);
  for (Vertex& vertex : figure.mesh.vertices)
    vertex.position = skin_point(vertex.position, vertex.skin, matrices);
  for (std::size_t i = 0; i < pose.size(); ++i) figure.skeleton.joints[i].rest = pose[i];
  expect_the_figure(*must(decode_avatar(encode_glb(figure), "a.glb")).avatar, 2e-3f);
}

TEST(Rigs, AVrmKeepsTheBentLegsThatItsAuthorGaveIt) {
  Avatar goblin = *make_figure();
  for (const Side side : both_sides) {
    Skeleton& bones = goblin.skeleton;
    bones.joints[bones.humanoid[leg(side).lower]].rest.translation =
        for_side(side, Vec3(0.15f, -0.41f, 0.25f));
    bones.joints[bones.humanoid[leg(side).end]].rest.translation =
        for_side(side, Vec3(-0.15f, -0.4f, -0.25f));
  }
  const auto loaded = must(decode_avatar(encode_vrm(goblin), "a.vrm")).avatar;
  const Proportions& body = loaded->proportions;
  for (const Bone bone : {Bone::left_lower_leg, Bone::right_foot})
    EXPECT_TRUE(near(body.rest[bone], rest_position(goblin.skeleton, bone)));

  const Performance still{.frames = std::vector(5, PerformanceFrame{.planted = {{true, true}}}),
                          .clean = true};
  const PosedBody stance = pose_body(body, fit_performance(*loaded, still, 30).frames[2].pose);
  for (const Bone bone : {Bone::hips, Bone::left_lower_leg, Bone::right_foot})
    EXPECT_TRUE(near(stance.positions[bone], body.rest[bone], 2e-3f)) << bone_name(bone);
  EXPECT_LT(measure_footing(body, fit_performance(*loaded, short_dance(), 30)).slide, 0.02f);
}

TEST(Rigs, AnFbxLoadsAsTheSameFigure) {
  const std::string glb = figure_glb().bytes();
  Assimp::Importer importer;
  Assimp::Exporter exporter;
  const aiExportDataBlob* fbx =
      exporter.ExportToBlob(importer.ReadFileFromMemory(glb.data(), glb.size(), 0, "glb"), "fbx");
  ASSERT_NE(fbx, nullptr);
  const std::string_view bytes(static_cast<const char*>(fbx->data), fbx->size);
  expect_the_figure(*must(decode_avatar(bytes, "a.fbx")).avatar, 2e-3f);
  EXPECT_THAT(error_of(decode_avatar(bytes.substr(0, bytes.size() / 2), "a.fbx")),
              HasSubstr("cut short"));
}

TEST(Rigs, MorphsBecomeExpressionsByTheirNames) {
  Avatar figure = *make_figure();
  for (const char* name :
       {"eyeBlinkLeft", "eyeBlinkRight", "vrc.v_aa", "Face.M_F00_000_Fcl_BRW_Angry"})
    figure.mesh.morphs.push_back({name, {{0, y_axis}}});
  const auto avatar = must(decode_avatar(encode_glb(figure), "a.glb")).avatar;
  EXPECT_EQ(avatar->expression(Face::blink).morphs.size(), 2);
  EXPECT_EQ(avatar->expression(Face::aa).morphs.at(0).morph, 2);
  EXPECT_EQ(avatar->expression(Face::brow_down).morphs.at(0).morph, 3);
}

TEST(Rigs, AMapOfFiveNamesRescuesANamelessRig) {
  Glb glb = figure_glb();
  const Skeleton skeleton = make_figure()->skeleton;
  for (int i = 0; Json& node : glb.json["nodes"]) node["name"] = std::format("j{}", i++);
  EXPECT_THAT(error_of(decode_avatar(glb.bytes(), "a.glb")), HasSubstr("no humanoid"));
  Json map{{"version", 1}};
  for (const Bone bone :
       {Bone::head, Bone::left_hand, Bone::right_hand, Bone::left_foot, Bone::right_foot})
    map["bones"][bone_name(bone)] = std::format("j{}", skeleton.humanoid[bone]);
  const Scratch folder;
  write_file(folder / "map.json", "\xef\xbb\xbf// As Notepad saves it.\r\n" + map.dump(2));
  expect_the_figure(
      *must(decode_avatar(glb.bytes(), "a.glb", must(read_bone_map(folder / "map.json")))).avatar,
      2e-3f);
  EXPECT_THAT(error_of(decode_avatar(glb.bytes(), "a.glb", {{Bone::head, "skull"}})),
              HasSubstr("no node called \"skull\""));
  write_file(folder / "map.json", R"({"bones": {"leftArm": "j1"}})");
  EXPECT_THAT(error_of(read_bone_map(folder / "map.json")),
              HasSubstr("bones.leftArm is not the name"));
}

}  // namespace
}  // namespace baolero::test
