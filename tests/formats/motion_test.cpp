#include "baolero/formats/motion.hpp"

#include <format>

#include "baolero/animate/liven.hpp"
#include "baolero/animate/retarget.hpp"
#include "baolero/avatar/actor.hpp"
#include "baolero/cast/cast.hpp"
#include "baolero/core/text.hpp"
#include "baolero/dance/routine.hpp"
#include "baolero/formats/bvh.hpp"
#include "baolero/formats/gltf.hpp"
#include "support/check.hpp"
#include "support/clips.hpp"
#include "support/figure.hpp"
#include "support/glb.hpp"
#include "support/measures.hpp"
#include "support/motion_files.hpp"

namespace baolero::test {
namespace {

LoadedMotion motion_in(const std::string& bytes, const MotionOptions& options = {}) {
  return must(decode_motion(bytes, "a", options));
}

std::string with_all(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos;
       at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

TEST(MotionFiles, BvhMeansTheSameInAnyOrderUnitAndUpAxis) {
  for (const char* order : {"XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"})
    for (const auto& [units, tilt] : {std::pair(100.f, 0.f), {1.f, 90.f}, {39.37f, 0.f}}) {
      const LoadedMotion motion =
          motion_in(foreign_bvh(order, units, glm::angleAxis(tilt * degree, x_axis)));
      const JointError error = joint_error(short_dance(), motion.performance);
      EXPECT_LT(error.worst_m, 0.001f) << order << units;
      EXPECT_LT(error.hips_m, 0.01f) << order << units;
      EXPECT_EQ(motion.performance.fps, 30);
    }
}

TEST(MotionFiles, MarkersGiveTheMotionInAnyUnitAndUpAxis) {
  for (const auto& [units, tilt] : {std::pair(1000.f, 0.f), {1.f, 90.f}}) {
    const JointError error = joint_error(
        short_dance(),
        motion_in(foreign_trc(units, glm::angleAxis(tilt * degree, x_axis))).performance);
    EXPECT_LT(error.mean_m, 0.015f);
    EXPECT_LT(error.hips_m, 0.02f);
  }
}

TEST(MotionFiles, TextAsPeopleSaveItGivesTheCleanResult) {
  for (const std::string& clean : {foreign_bvh(), foreign_trc()}) {
    std::string wide = "\xff\xfe";
    for (const char c : clean) wide.append({c, '\0'});
    const std::string miscounted =
        with_all(with_all(clean, "Frames: 60", "Frames:7"), "\t60\t", "\t99\t");
    const auto wanted = motion_in(clean).performance.frames;
    int kind = 0;
    for (const std::string& saved :
         {with_all(clean, "\n", "\r\n"), with_all(clean, "\n", "\r"), "\xef\xbb\xbf" + clean, wide,
          with_all(clean, " ", "\t"), with_all(clean, "\t", " "), lower_case(clean),
          "\n" + with_all(clean, "\n", "\n \n"), with_all(clean, ".", ","), miscounted,
          clean.substr(0, clean.size() - 1)})
      EXPECT_TRUE(motion_in(saved).performance.frames == wanted) << clean[0] << kind++;
    EXPECT_THAT(motion_in(miscounted).warnings, ElementsAre(HasSubstr("but has 60")));
  }
}

TEST(MotionFiles, LostMarkersAreBridged) {
  const std::string clean = foreign_trc();
  std::string gappy = clean;
  for (const auto& [row, hole] : {std::pair("\n20\t", ""), {"\n21\t", "NaN"}}) {
    const std::size_t begin = gappy.find('\t', gappy.find(row) + 4) + 1;
    gappy.replace(begin, gappy.find('\t', begin) - begin, hole);
  }
  const LoadedMotion motion = motion_in(gappy);
  EXPECT_LT(joint_error(motion_in(clean).performance, motion.performance).worst_m, 0.03f);
  EXPECT_THAT(motion.warnings, ElementsAre(HasSubstr("lost 2 times")));
  EXPECT_THAT(motion_in(with_all(clean, "Wrist", "Other")).warnings,
              ElementsAre(HasSubstr("no arms")));
  EXPECT_LT(
      joint_error(short_dance(), motion_in(with_all(clean, "Knee", "Other")).performance).mean_m,
      0.03f);
}

TEST(MotionFiles, LostRowsKeepTheirTimeAndRaggedOnesAreNamed) {
  const std::string clean = foreign_trc();
  const std::size_t row = clean.find("\n20\t");
  const std::size_t end = clean.find('\n', row + 1);
  const Performance gappy = motion_in(std::string(clean).erase(row, end - row)).performance;
  ASSERT_EQ(gappy.frames.size(), 60);
  EXPECT_LT(joint_error(motion_in(clean).performance, gappy).worst_m, 0.03f);

  const std::size_t last = clean.rfind('\t', end);
  const std::size_t marker = clean.rfind('\t', clean.rfind('\t', last - 1) - 1);
  const std::string lost_marker = std::string(clean).erase(marker, end - marker);
  EXPECT_THAT(motion_in(lost_marker).warnings, ElementsAre(HasSubstr("lost 1 times")));
  for (const std::string& ragged :
       {std::string(clean).erase(last, end - last), with_all(lost_marker, "\t", " ")})
    EXPECT_THAT(error_of(decode_motion(ragged, "a.trc")), HasSubstr("line 26 has"));

  // One number goes from the end of a frame to the start of the next, so the total is right.
  std::string bvh = foreign_bvh();
  const std::size_t line_end = bvh.rfind('\n', bvh.size() - 2);
  std::swap(bvh[line_end], bvh[bvh.rfind(' ', line_end - 2)]);
  EXPECT_THAT(error_of(decode_motion(bvh, "a.bvh")), HasSubstr("but the joints have"));
}

TEST(MotionFiles, WhatWeWriteReadsBackWithItsFace) {
  const auto girl = must(make_character("girl"));
  Performance dance = short_dance();
  for (PerformanceFrame& frame : dance.frames)
    frame = {frame.pose, frame.planted, {}, {}, {0.3f, -0.2f}, 1};
  dance.frames[20].face[Face::aa] = 0.75f;
  const Take take = perform(girl, dance, 30);
  const Performance fitted = fit_performance(*girl, dance, 30);
  for (const std::string& bytes : {encode_bvh(*girl, take), encode_glb(*girl, take),
                                   encode_vrma(*girl, take), encode_fbx(*girl, take)}) {
    const LoadedMotion motion = motion_in(bytes);
    const auto& frames = motion.performance.frames;
    ASSERT_EQ(frames.size(), 60) << motion.format;
    EXPECT_LT(joint_error(fitted, motion.performance).worst_m, 0.001f) << motion.format;
    if (motion.format == "BVH") continue;
    EXPECT_NEAR(frames[20].face[Face::aa], 0.75f, 0.01f) << motion.format;
    EXPECT_NEAR(frames[22].face[Face::aa], 0, 0.01f) << motion.format;
  }
  EXPECT_TRUE(
      near({motion_in(encode_vrma(*girl, take)).performance.frames[5].gaze, 0}, {0.3f, -0.2f, 0}));
  const auto back = must(decode_avatar(encode_fbx(*girl, take), "a.fbx")).avatar;
  EXPECT_TRUE(near(rest_bounds(back->mesh).size(), rest_bounds(girl->mesh).size(), 1e-3f));
}

TEST(MotionFiles, ThePonysFilesDanceUprightOnTwoLegs) {
  const auto pony = must(make_character("pony"));
  Performance dance = trim(demo_routine(30), 0, 6);
  // Both arms go up for the last two seconds, so the pony rears.
  for (PerformanceFrame& frame : std::span(dance.frames).last(60))
    for (const Side side : both_sides) {
      frame.pose.rotations[arm(side).upper] = for_side(side, glm::angleAxis(60 * degree, z_axis));
      frame.pose.rotations[arm(side).lower] = no_rotation;
    }
  const Take take = perform(pony, dance, 30);
  const Proportions adult = human_proportions();
  for (const std::string& bytes : {encode_bvh(*pony, take), encode_vrma(*pony, take),
                                   encode_glb(*pony, take), encode_fbx(*pony, take)}) {
    const LoadedMotion motion = motion_in(bytes);
    const auto& frames = motion.performance.frames;
    ASSERT_EQ(frames.size(), dance.frames.size()) << motion.format;
    for (std::size_t t = 0; t < frames.size(); ++t) {
      const PosedBody found = pose_body(adult, frames[t].pose);
      const PosedBody wanted = pose_body(adult, dance.frames[t].pose);
      const Vec3 trunk = found.positions[Bone::head] - found.positions[Bone::hips];
      ASSERT_LT(angle_between(trunk, y_axis), 30 * degree) << motion.format << t;
      ASSERT_TRUE(near(found.positions[Bone::hips], wanted.positions[Bone::hips], 0.15f))
          << motion.format << t;
    }
    const auto hand_rise_m = [&](std::size_t t) {
      const PosedBody body = pose_body(adult, frames[t].pose);
      return body.positions[Bone::left_hand].y - body.positions[Bone::left_upper_arm].y;
    };
    EXPECT_LT(hand_rise_m(0), -0.1f) << motion.format;
    EXPECT_GT(hand_rise_m(160), 0.1f) << motion.format;
  }
  EXPECT_TRUE(must(decode_avatar(encode_fbx(*pony, take), "a.fbx")).avatar->four_legged);
}

/// An FBX with no mesh, as Maya writes one: the rest is in the pre-rotations, and the angles hold a
/// pose.
std::string fbx_with_pre_rotations(const Skeleton& skeleton, const Pose& pose) {
  const auto angles = [](Quat rotation) {
    const Vec3 zyx = to_euler(rotation, {z_axis, y_axis, x_axis}, Vec3(0)) / degree;
    return Vec3(zyx.z, zyx.y, zyx.x);
  };
  std::string models;
  std::string links;
  for (std::size_t i = 0; i < pose.size(); ++i) {
    const Joint& joint = skeleton.joints[i];
    models +=
        std::format("Model: {}, \"Model::{}\", \"LimbNode\" {{\nVersion: 232\nProperties70: {{\n",
                    100 + i, joint.name);
    for (const auto& [name, v] :
         {std::pair("Lcl Translation", pose[i].translation),
          {"Lcl Scaling", pose[i].scale},
          {"PreRotation", angles(joint.rest.rotation)},
          {"Lcl Rotation", angles(glm::conjugate(joint.rest.rotation) * pose[i].rotation)}})
      models +=
          std::format("P: \"{}\", \"Vector3D\", \"\", \"A\",{:f},{:f},{:f}\n", name, v.x, v.y, v.z);
    models += "}\n}\n";
    links += std::format("C: \"OO\",{},{}\n", 100 + i,
                         joint.parent == no_joint ? 0 : 100 + joint.parent);
  }
  return R"(FBXHeaderExtension: {
FBXVersion: 7400
}
Objects: {
AnimationStack: 1, "AnimStack::slide", "" {
}
AnimationLayer: 2, "AnimLayer::slide", "" {
}
AnimationCurveNode: 3, "AnimCurveNode::T", "" {
}
AnimationCurve: 4, "AnimCurve::", "" {
KeyTime: *2 {
a: 0,46186158000
}
KeyValueFloat: *2 {
a: 0,0.1
}
}
)" + models +
         R"(}
Connections: {
C: "OO",2,1
C: "OO",3,2
C: "OP",3,100, "Lcl Translation"
C: "OP",4,3, "d|X"
)" + links +
         "}\n";
}

TEST(MotionFiles, AnFbxWithNoMeshRestsInItsPreRotations) {
  const Skeleton skeleton = roll_bones(make_skeleton(human_proportions()));
  const HumanPose wanted = short_dance().frames[20].pose;
  Pose pose = rest_pose(skeleton);
  apply_pose(skeleton, RestPose(skeleton), wanted, 0.81f, pose);
  const HumanPose found =
      motion_in(fbx_with_pre_rotations(skeleton, pose)).performance.frames[0].pose;
  for (const Bone bone : {Bone::hips, Bone::chest, Bone::head, Bone::left_upper_arm,
                          Bone::right_hand, Bone::left_lower_leg})
    EXPECT_LT(degrees_between(found.rotations[bone], wanted.rotations[bone]), 0.1f)
        << bone_name(bone);
}

TEST(MotionFiles, MarkersOnTheWristsAndKnucklesMoveTheHands) {
  const Proportions body = human_proportions();
  Performance dance = short_dance();
  std::string names;
  std::string rows;
  for (int t = 0; PerformanceFrame& frame : dance.frames) {
    rows += std::format("{}\t{:.4f}", t + 1, t / 30.);
    names.clear();
    for (const Side side : both_sides) {
      frame.pose.rotations[arm(side).end] =
          for_side(side, glm::angleAxis(0.6f, z_axis) * glm::angleAxis(t / 60.f, x_axis));
      const PosedBody posed = pose_body(body, frame.pose);
      const auto& at = posed.positions;
      const Vec3 wrist = at[arm(side).end];
      const Vec3 across = posed.rotations[arm(side).lower] *
                          for_side(side, glm::angleAxis(t / 60.f, x_axis)) * z_axis * 0.03f;
      for (const auto& [name, place] :
           {std::pair("Hip", at[leg(side).upper]),
            {"Knee", at[leg(side).lower]},
            {"Ankle", at[leg(side).end]},
            {"SHO", at[arm(side).upper]},
            {"ELB", at[arm(side).lower]},
            {"WRA", wrist + across},
            {"WRB", wrist - across},
            {"FIN", wrist + posed.rotations[arm(side).end] * x_axis * outward(side) * 0.08f}}) {
        names += std::format("\t{}{}\t\t", side == Side::left ? 'L' : 'R', name);
        rows += std::format("\t{:.5f}\t{:.5f}\t{:.5f}", place.x, place.y, place.z);
      }
    }
    rows += "\n";
    ++t;
  }
  const std::string plain = foreign_trc(1);
  const Performance found =
      motion_in(plain.substr(0, plain.find("\tLHip")) + names + "\n\t\tX1\n\n" + rows).performance;
  for (const std::size_t t : {10, 50})
    for (const Bone hand : {Bone::left_hand, Bone::right_hand})
      EXPECT_LT(degrees_between(pose_body(body, found.frames[t].pose).rotations[hand],
                                pose_body(body, dance.frames[t].pose).rotations[hand]),
                6)
          << t;
}

TEST(MotionFiles, OurJsonKeepsEverythingAndVersionOneStillOpens) {
  Performance dance = motion_in(foreign_bvh()).performance;
  liven_face(dance);
  const Performance back = motion_in(encode_json(dance)).performance;
  EXPECT_TRUE(back.clean);
  EXPECT_LT(joint_error(dance, back).worst_m, 1e-4f);
  for (std::size_t t = 0; t < dance.frames.size(); ++t) {
    EXPECT_EQ(back.frames[t].planted, dance.frames[t].planted);
    EXPECT_NEAR(back.frames[t].face[Face::blink], dance.frames[t].face[Face::blink], 1e-5f);
    EXPECT_NEAR(back.frames[t].hands_meet, dance.frames[t].hands_meet, 1e-5f);
  }
  const Performance typed =
      motion_in(
          R"({"format": "baolero-motion", "version": 1, "fps": 24, "frames": 2, "travel": [0, 0, 0, 1, 2, 3],
      "planted": {"left": [1, 0]}, "rotations": {"head": [0, 1, 0, 1]}, "face": {"aa": [0.5]}})")
          .performance;
  EXPECT_EQ(typed.frames[1].pose.travel, Vec3(1, 2, 3));
  EXPECT_TRUE(typed.frames[0].planted[Side::left]);
  EXPECT_NEAR(heading_of(typed.frames[1].pose.rotations[Bone::head]), pi / 2, 1e-5f);
  EXPECT_EQ(typed.frames[1].face[Face::aa], 0.5f);
}

TEST(MotionFiles, AClipIsChosenByName) {
  Glb glb(encode_glb(*make_figure(), perform(make_figure(), short_dance(), 30)));
  glb.json["animations"].push_back(glb.json["animations"][0]);
  glb.json["animations"][1]["name"] = "hips alone";
  glb.json["animations"][1]["channels"] = Json::array({glb.json["animations"][0]["channels"][0]});
  EXPECT_EQ(motion_in(glb.bytes(), {"hips alone"})
                .performance.frames[9]
                .pose.rotations[Bone::left_upper_arm],
            no_rotation);
  EXPECT_THAT(motion_in(glb.bytes()).clips, ElementsAre("performance", "hips alone"));
  EXPECT_EQ(decode_motion(glb.bytes(), "a", {"walk"}).error().hint,
            "It has: performance, hips alone.");
}

TEST(MotionFiles, AGraphLoadsWithItsClips) {
  const Scratch folder;
  write_file(folder / "dance.bvh", foreign_bvh());
  const std::string text = R"({"version": 1, "parameters": {"mood": 0},
    "clips": {"a": {"file": "dance.bvh", "end": 1, "rootMotion": true, "events": [{"at": 0.5, "name": "clap"}]}, "b": {"file": "dance.bvh", "start": 1}},
    "layers": [{"states": [{"name": "mix", "x": "mood", "blend": [{"clip": "a"}, {"clip": "b", "x": 1}]}, {"name": "end", "clip": "b", "loop": false}],
                "transitions": [{"to": "end", "when": [{"parameter": "mood", "below": 0.5}], "exitAt": 1, "inertial": true}]},
               {"mask": ["head"], "additive": true, "states": [{"name": "nod", "clip": "b"}]}]})";
  write_file(folder / "graph.json", text);
  const auto figure = make_figure();
  Actor actor(figure);
  must(actor.set_graph(must(load_graph(folder / "graph.json", *figure))));
  std::string heard;
  actor.animator().on_event = [&](const ClipEvent& event) { heard += event.name; };
  actor.update(1.2);
  EXPECT_EQ(heard, "clap");
  EXPECT_EQ(actor.animator().state(), "end");
  for (const auto& [from, to, fault] :
       {std::tuple("exitAt", "exitTime", "transitions[0].exitTime is not known"),
        {R"("to": "end")", R"("to": "x")", "no state called \"x\""},
        {"dance.bvh", "gone.bvh", "gone.bvh does not exist"},
        {"\"version\": 1", "\"version\": 2", "newer Baolero"}}) {
    write_file(folder / "graph.json", with_all(text, from, to));
    EXPECT_THAT(error_of(load_graph(folder / "graph.json", *figure)), HasSubstr(fault));
  }
}

TEST(MotionFiles, FaultsAreNamedWithTheirLine) {
  const std::string bvh = foreign_bvh();
  const std::string trc = foreign_trc();
  const std::string json = encode_json(short_dance());
  const std::size_t middle = bvh.find('\n', bvh.size() / 2) + 1;
  const std::string line =
      "line " + std::to_string(1 + std::ranges::count(bvh.substr(0, middle), '\n'));
  std::string deep = "HIERARCHY\n";
  for (int i = 0; i < 300; ++i) deep += "JOINT a\n{\nOFFSET 0 0 0\n";
  for (const auto& [bytes, fault] : std::vector<std::pair<std::string, std::string>>{
           {std::string(bvh).insert(middle, "1 "), line + " has 70 numbers"},
           {std::string(bvh).insert(middle, "x"), line + " has \"x"},
           {std::string(bvh).insert(middle, "nan "), line + " has \"nan\""},
           {with_all(bvh, "Xposition", "Wposition"), "line 5 has \"wposition\""},
           {bvh.substr(0, 300), "line "},
           {with_all(bvh, "0.033333", "0"), "frame time that is not above 0"},
           {with_all(bvh, "0.033333", "1e-6"), "frames a second"},
           {with_all(bvh, "Hand", "Paw"), "lacks"},
           {deep, "levels of nodes"},
           {with_all(trc, "\n3\t0.0667", "\n3\tsoon"), "line 9 has \"soon\""},
           {with_all(trc, "Hip", "Other"), "no hips"},
           {trc.substr(0, trc.find("\n1\t")), "no frame follows"},
           {with_all(json, "\"frames\": 60", "\"frames\": 61"), "61 frames need"},
           {with_all(json, "\"frames\": 60", "\"frames\": 4000000000"),
            "over the limit of 3600 seconds"},
           {with_all(json, "leftHand", "leftPaw") + " x", "the JSON is broken"},
           {with_all(json, "\"hips\"", "\"hip\""), "rotations.hip is not known"},
           {with_all(json, "\"version\": 1", "\"version\": 3"), "newer Baolero"},
           {figure_glb().bytes(), "holds no animation"},
           {"hello", "not a motion file"}})
    EXPECT_THAT(error_of(decode_motion(bytes, "a")), HasSubstr(fault));
  EXPECT_THAT(motion_in(bvh.substr(0, bvh.size() - 50)).warnings,
              ElementsAre(HasSubstr("is cut short")));
}

}  // namespace
}  // namespace baolero::test
