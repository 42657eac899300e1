// Files of a release must keep opening, with the same content. README.md says how they were made.
#include <nlohmann/json.hpp>
#include <sstream>

#include "baolero/animate/compressed_clip.hpp"
#include "baolero/avatar/actor.hpp"
#include "baolero/batch/events.hpp"
#include "baolero/cast/cast.hpp"
#include "baolero/cast/tailor.hpp"
#include "baolero/formats/actions.hpp"
#include "baolero/formats/live_settings.hpp"
#include "baolero/formats/motion.hpp"
#include "baolero/formats/moves.hpp"
#include "baolero/formats/outfit_file.hpp"
#include "baolero/formats/profile.hpp"
#include "baolero/music/report.hpp"
#include "baolero/plan/xml.hpp"
#include "baolero/scenery/scenery.hpp"
#include "commands/studio/routes.hpp"
#include "live/packets.hpp"
#include "sources/live/stream.hpp"
#include "support/command.hpp"

namespace baolero::test {
namespace {

namespace fs = std::filesystem;
using std::tie;
using std::tuple;

/// Each test has its own copy of the files.
class Release010 : public Command {
 protected:
  Release010() {
    fs::copy(SOURCE_DIR "/tests/released/0.1.0", folder.path(), fs::copy_options::recursive);
  }

  std::shared_ptr<const Avatar> packed_bun() const {
    return must(load_avatar(folder / "bun.vrm")).avatar;
  }
};

Quat turned(Vec3 axis, float degrees) { return glm::angleAxis(degrees * degree, axis); }

/// In each of its four frames the dancer moves 0.1 leg lengths and lowers an arm by 10 degrees.
void expect_released_steps(const Performance& motion) {
  EXPECT_NEAR(motion.fps, 10, 0.01f);
  ASSERT_EQ(motion.frames.size(), 4);
  for (float t = 0; const PerformanceFrame& frame : motion.frames) {
    const HumanPose& pose = frame.pose;
    EXPECT_TRUE(near(pose.travel, x_axis * 0.1f * t, 0.005f));
    EXPECT_LT(degrees_between(pose.rotations[Bone::left_upper_arm], turned(z_axis, -10 * t)), 0.5f);
    EXPECT_LT(degrees_between(pose.rotations[Bone::head], turned(y_axis, 20)), 0.5f);
    ++t;
  }
}

TEST_F(Release010, MotionJson) {
  const Performance motion = must(load_motion(folder / "motion.json")).performance;
  expect_released_steps(motion);
  EXPECT_TRUE(motion.clean);
  const PerformanceFrame& last = motion.frames.back();
  EXPECT_EQ(tie(last.face[Face::happy], last.gaze.x, last.face_driven), tuple(0.75f, 0.125f, 1));
  EXPECT_EQ(tie(motion.frames[0].accent, last.accent), tuple(1, 0));
}

TEST_F(Release010, Bvh) {
  expect_released_steps(must(load_motion(folder / "motion.bvh")).performance);
}

TEST_F(Release010, Vrma) {
  // Keys that are far apart are read at a higher rate.
  const Performance motion = must(load_motion(folder / "motion.vrma")).performance;
  Performance keys{.fps = 10};
  for (const double time_s : {0., 0.1, 0.2, 0.3}) keys.frames.push_back(sample(motion, time_s));
  expect_released_steps(keys);
  EXPECT_NEAR(motion.frames.back().face[Face::happy], 0.75f, 0.01f);
}

TEST_F(Release010, RecordingThatWasKilled) {
  const Performance motion = must(load_motion(folder / "unfinished.vrma")).performance;
  ASSERT_EQ(tuple(motion.fps, motion.frames.size()), tuple(5, 3));
  EXPECT_LT(degrees_between(motion.frames[2].pose.rotations[Bone::head], turned(y_axis, 24)), 0.1f);
  EXPECT_EQ(motion.frames[2].face[Face::happy], 0.5f);
}

TEST_F(Release010, Pack) {
  const auto bun = packed_bun();
  EXPECT_EQ(bun->name, "Bun");
  EXPECT_THAT(bun->credits.authors, ElementsAre("Baolero"));
  std::size_t corners = 0;
  for (const Primitive& primitive : bun->mesh.primitives) corners += primitive.indices.size();
  EXPECT_EQ(corners, 3 * 300);
  EXPECT_NEAR(rest_bounds(bun->mesh).high.y, 0.876f, 0.002f);
  EXPECT_THAT(bun->expression(Face::happy).morphs, Not(IsEmpty()));
  EXPECT_TRUE(bun->soft_body);
}

TEST_F(Release010, CompressedClipsStillFitTheirAvatars) {
  for (const auto& [name, avatar] :
       {std::pair("motion.bclip", packed_bun()), {"girl.bclip", must(make_character("girl"))}}) {
    const CompressedClip clip = must(CompressedClip::decode(read_file(folder / name)));
    const Skeleton& skeleton = avatar->skeleton;
    ASSERT_TRUE(clip.is_for(skeleton)) << name;
    EXPECT_EQ(clip.frame_count(), 4);
    Pose pose = rest_pose(skeleton);
    FaceWeights face;
    clip.sample(0.3f, pose, &face);
    const Quat arm = pose[skeleton.humanoid[Bone::left_upper_arm]].rotation;
    EXPECT_LT(degrees_between(arm, turned(z_axis, -30)), 1) << name;
    EXPECT_NEAR(face[Face::happy], 0.75f, 0.01f) << name;
  }
}

TEST_F(Release010, MovesThatWereLearnedAndWritten) {
  const std::vector<Move> moves = must(load_moves(folder / "moves"));
  ASSERT_EQ(moves.size(), 3);
  const auto facts = [](const Move& move) {
    return tie(move.name, move.role, move.beats, move.bpm, move.four_legged);
  };
  EXPECT_EQ(facts(moves[0]), tuple("flap-6dbb8a1b-01", Role::groove, 8, 120, false));
  EXPECT_NEAR(moves[0].at(0.5).pose.travel.y - moves[0].at(0).pose.travel.y, -0.09f, 0.01f);
  EXPECT_EQ(facts(moves[1]), tuple("march", Role::groove, 4, 120, false));
  EXPECT_EQ(tie(moves[1].style, moves[1].energy), tuple("street", 0.25f));
  EXPECT_NEAR(moves[1].at(0).face[Face::happy], 1, 0.2f);
  EXPECT_EQ(facts(moves[2]), tuple("rear", Role::finish, 4, 110, true));
}

/// Only other programs read it, so the same song must still be written with the same values.
TEST_F(Release010, BeatsJson) {
  const auto released = nlohmann::json::parse(read_file(folder / "beats.json"));
  const auto mood = [](const nlohmann::json& owner) {
    return Mood{owner["mood"]["energy"], owner["mood"]["valence"]};
  };
  Song song{.duration_s = 10, .tempo_bpm = 120, .beats_per_bar = 4, .mood = mood(released)};
  song.sections = {{0, 10, 0, mood(released["sections"][0])}};
  for (const auto& beat : released["beats"])
    song.beats.push_back({beat["time_s"], beat["position"], beat["strength"], beat["energy"]});
  ASSERT_EQ(song.beats.size(), 20);
  const auto today = nlohmann::json::parse(song_json(song, "clicks.wav"));
  for (const auto& change : nlohmann::json::diff(released, today))
    EXPECT_EQ(change["op"], "add") << change;
}

TEST_F(Release010, PlanThatWasWritten) {
  const Plan plan = must(load_plan(folder / "plan.xml"));
  EXPECT_EQ(tie(plan.seed, plan.scene.set), tuple(7, "room"));
  const CastMember& you = plan.cast.at(0);
  EXPECT_EQ(tie(you.id, you.avatar, you.place), tuple("you", "boy", "offstage"));
  ASSERT_EQ(plan.actions.size(), 2);
  const PlannedAction& give = plan.actions[0];
  EXPECT_EQ(tie(give.name, give.whom, give.prop, give.mood),
            tuple("give", "me", "book", Feeling::happy));
  EXPECT_EQ(plan.actions[1].words, "谢谢你将这本书借给我");
}

TEST_F(Release010, PlanThatWasEdited) {
  const Plan plan = must(load_plan(folder / "edited-plan.xml"));
  EXPECT_EQ(tie(plan.scene.set, plan.scene.time, plan.scene.weather),
            tuple("yard.json", DayTime::night, Weather::snow));
  EXPECT_EQ(plan.cast.at(0).height_m, 1.25f);
  EXPECT_EQ(tie(plan.props.at(0).kind, plan.props.at(0).holder), tuple("candle.json", "tom"));
  ASSERT_EQ(plan.actions.size(), 3);
  EXPECT_EQ(plan.actions[0].shot, ShotKind::close);
  EXPECT_EQ(tie(plan.actions[1].place, plan.actions[1].words), tuple("gate", "Tom & 我"));
  const PlannedAction& last = plan.actions[2];
  EXPECT_THAT(last.who, ElementsAre("tom", "mia"));
  EXPECT_EQ(tie(last.motion, last.narrated, last.words), tuple("motion.bvh", true, "<The end>"));
}

TEST_F(Release010, Actions) {
  const Action action = must(load_actions(folder / "actions.json")).at(0);
  EXPECT_EQ(tie(action.name, action.for_two, action.mood, action.gap, action.props[0]),
            tuple("comfort", true, "loving", 0.25f, "cup"));
  EXPECT_THAT(action.words, ElementsAre("console", "安慰"));
  EXPECT_EQ(action.prepare.at(0).walk_to[0], Aim::partner);
  ASSERT_EQ(action.interact.size(), 3);
  EXPECT_EQ(action.interact[0].duration_s, 0.75f);
  const auto reach = action.interact[0].reaches.value_or(std::vector<IkGoal>()).at(0);
  EXPECT_EQ(tie(reach.from, reach.to, reach.need),
            tuple(SpotOf{0, Spot::palm, Side::left}, SpotOf{1, Spot::shoulder, Side::right},
                  IkGoal::Need::near));
  EXPECT_EQ(action.interact[2].focus, Focus::contact);
}

TEST_F(Release010, ShapesOfAPropAndASet) {
  const PropModel candle = must(make_prop("candle.json", folder.path()));
  EXPECT_NEAR(rest_bounds(candle.model->mesh).high.y, 0.2f, 0.005f);
  EXPECT_TRUE(near(candle.hold.position, {-0.03f, 0.04f, 0}, 0.01f));
  EXPECT_TRUE(near(candle.tip, {0, 0.19f, 0}));

  const Set yard = must(make_set({.set = "yard.json"}, folder.path()));
  EXPECT_TRUE(near(yard.places.at("gate").position, {2, 0, -1}));
  EXPECT_NEAR(yard.places.at("gate").heading, pi / 2, 1e-4f);
  EXPECT_EQ(tuple(yard.floor.low.x, yard.floor.high.z), tuple(-3, 2));
  for (const float x : {-2.f, -1.f, 0.f})
    EXPECT_TRUE(std::ranges::any_of(yard.furniture, [&](const Bounds& post) {
      return near(post.centre(), {x, 0.5f, -1.5f}, 0.01f);
    })) << x;
}

TEST_F(Release010, BoneMap) {
  EXPECT_EQ(must(read_bone_map(folder / "bone-map.json")), (BoneMap{{Bone::head, "head"},
                                                                    {Bone::left_hand, "leftHand"},
                                                                    {Bone::right_hand, "rightHand"},
                                                                    {Bone::left_foot, "leftFoot"},
                                                                    {Bone::right_foot, "rightFoot"},
                                                                    {Bone::neck, ""}}));
}

TEST_F(Release010, Look) {
  const auto girl = must(make_character("girl", folder / "look.json"));
  EXPECT_NEAR(rest_bounds(girl->mesh).high.y, 1.7f, 0.1f);
  EXPECT_TRUE(std::ranges::any_of(girl->mesh.primitives, [](const Primitive& part) {
    return part.material.name == "hair" && near(part.material.base_colour, x_axis);
  }));
}

TEST_F(Release010, Outfit) {
  const fs::path path = folder / "outfit.json";
  const std::vector<ListedItem> items = must(decode_outfit(read_file(path), path, cut_names));
  ASSERT_EQ(items.size(), 3);
  EXPECT_EQ(items[0].ours, "crown");
  EXPECT_EQ(tie(items[1].item.layer, items[1].mount.place),
            tuple("weapon", Mount::Place::left_grip));
  EXPECT_THAT(items[1].prop, testing::EndsWith("candle.json"));
  const ListedItem& cloak = items[2];
  EXPECT_EQ(tie(cloak.item.slot, cloak.item.order, cloak.length, cloak.item.hides.through_m),
            tuple("back", 42, 0.75f, 0.25f));
  EXPECT_EQ(cut_names.at(cloak.cut.value_or(0)), "cape");
  EXPECT_TRUE(near(cloak.colours[0], x_axis));
  EXPECT_THAT(cloak.item.hides.regions, ElementsAre(Bone::chest));
}

TEST_F(Release010, Figure) {
  const auto ann = must(load_avatar(folder / "figure")).avatar;
  EXPECT_EQ(tie(ann->name, ann->credits.licence), tuple("Ann", "CC0"));
  const Cutout& cutout = *ann->cutouts.at(0).cutout;
  EXPECT_EQ(tie(cutout.canvas, cutout.origin_px), tuple(Size{16, 32}, Vec2(8, 32)));
  ASSERT_EQ(cutout.layers.size(), 3);
  const CutoutLayer& tail = cutout.layers[1];
  EXPECT_EQ(tie(tail.name, tail.parent, tail.pivot_px, tail.rest.z, tail.wear),
            tuple("tail", 0, Vec2(12, 22), -1, "shirt"));
  EXPECT_EQ(tail.image->at(0, 0), (Pixel{255, 0, 0, 255}));
  const CutoutLayer& blush = cutout.layers[2];
  EXPECT_EQ(tie(blush.clip, blush.blending, blush.rest.visible),
            tuple(0, Blending::multiply, false));
  EXPECT_EQ(cutout.parameters.at(0).initial, 0.25f);
  EXPECT_NEAR(cutout.bindings.at(0).points.at(1).y, pi / 2, 1e-4f);
  EXPECT_EQ(cutout.swings.at(0).frequency_hz, 1.25f);
  EXPECT_EQ(tie(cutout.expressions.at(0).name, cutout.expressions.at(0).easing),
            tuple("shy", Easing::back));
  EXPECT_EQ(cutout.motions.at(0).curves.at(0).keys.at(0.25f, 0), 1);
}

TEST_F(Release010, Profile) {
  const Profile profile = must(load_profile(folder / "profile.json"));
  EXPECT_EQ(tie(profile.format, profile.max_side_px, profile.atlas_side_px, profile.astc_block_px,
                profile.fallback_side_px, profile.webp_quality),
            tuple(TextureFormat::astc, 64, 32, 8, 16, 50));
  EXPECT_EQ(tie(profile.normal_bits, profile.max_triangles, profile.max_draws,
                profile.max_bones_per_draw, profile.keep_unused_bones, profile.compress),
            tuple(6, 300, 8, 30, true, true));
  EXPECT_TRUE(near({profile.precision_m, profile.max_error_m, profile.tolerance_m},
                   {0.001f, 0.1f, 0.002f}, 1e-6f));
  EXPECT_THAT(profile.levels, ElementsAre(0.5f));
}

TEST_F(Release010, StateMachine) {
  Actor actor(packed_bun());
  const auto graph = must(load_graph(folder / "machine.json", actor.avatar()));
  const auto& arm = graph->layers.at(1);
  EXPECT_EQ(tie(arm.additive, arm.weight, arm.weight_by), tuple(true, 0.5f, "mix"));
  must(actor.set_graph(graph));
  Animator& animator = actor.animator();
  std::vector<std::string> events;
  animator.on_event = [&](const ClipEvent& event) { events.push_back(event.name); };
  animator.set("pace", 1);
  animator.set("lean", 1);
  actor.update(0.2);
  EXPECT_THAT(events, ElementsAre("step"));
  EXPECT_GT(actor.controls().place.translation.x, 0.01f);
  animator.trigger("jump");
  actor.update(0.1);
  EXPECT_EQ(animator.state(), "jump");
  for (int step = 0; step < 4; ++step) actor.update(0.1);
  EXPECT_EQ(animator.state(), "move");
}

TEST_F(Release010, LiveSettingsAndCalibration) {
  const LiveSettings settings = must(load_live_settings(folder / "live-settings.json"));
  const LiveSmoothing& filter = settings.smoothing;
  EXPECT_EQ(tie(filter.calm_hz, filter.quickness, filter.range_m, filter.anchor_half_life_s,
                settings.lost_after_s, settings.ease_s),
            tuple(2, 20, 0.25f, 3, 1, 2));
  EXPECT_EQ(settings.keys.at("f1").move, "bow");
  EXPECT_EQ(settings.keys.at("q").command, Reaction::Command::quit);
  const Reaction& clap = settings.gestures[Gesture::clap];
  EXPECT_EQ(tie(clap.expression, clap.seconds), tuple("sad", 3));

  const auto calibration = must(load_calibration(folder / "calibration.json"));
  EXPECT_EQ(calibration.size(), 13);
  EXPECT_EQ(tie(calibration.at("torso"), calibration.at("shoulderWidth")), tuple(0.5f, 0.375f));
}

TEST_F(Release010, LandmarkPackets) {
  MarkReader reader;
  for (const char* name : {"landmarks.json", "landmarks.packet"}) {
    ASSERT_EQ(reader.take(read_file(folder / name), 0), PacketStatus::taken) << name;
    const MarkPacket packet = reader.newest().value_or(MarkPacket());
    EXPECT_EQ(packet.size, (Size{1280, 640}));
    const Landmark wrist = packet.marks.value_or(Landmarks())[Mark::left_wrist];
    EXPECT_TRUE(near(wrist.world, {0.25f, 0, 0.0625f})) << name;
    EXPECT_TRUE(near({wrist.pixel, wrist.visibility}, {720, 320, 1})) << name;
  }
}

/// The head is turned by 20 degrees, and by 10 more each second. Each line is a datagram.
TEST_F(Release010, StreamPackets) {
  StreamReader reader;
  std::istringstream lines(read_file(folder / "stream.hex"));
  PerformanceFrame shown;
  int count = 0;
  for (std::string line; lines >> line; ++count) {
    ASSERT_EQ(reader.take(from_hex(line), count / 30.), PacketStatus::taken) << count;
    shown = reader.at(count / 30.).value_or(PerformanceFrame());
  }
  EXPECT_EQ(count, 38);
  EXPECT_LT(degrees_between(shown.pose.rotations[Bone::head], turned(y_axis, 31)), 1.5f);
  EXPECT_NEAR(shown.face[Face::happy], 0.5f, 0.01f);
}

TEST_F(Release010, Events) {
  const RunRecord done = read_record(folder / "done.events");
  EXPECT_TRUE(done.succeeded());
  EXPECT_EQ(done.step, "Reading");
  EXPECT_THAT(done.drafts, ElementsAre("/home/ann/.baolero-3875668753.part"));
  EXPECT_TRUE(std::ranges::contains(done.files,
                                    FileStamp{"/home/ann/copy.bvh", 4143, 1798701742437939929}));
  const RunRecord failed = read_record(folder / "failed.events");
  EXPECT_TRUE(failed.ended && !failed.interrupted);
  EXPECT_EQ(error_of(failed.outcome), "missing.bvh does not exist.");
}

TEST_F(Release010, JobFile) {
  const Exit exit = baolero({"batch", "jobs.jsonl"});
  EXPECT_EQ(exit.status, 1);
  EXPECT_THAT(exit.out + exit.err, HasSubstr("line 3: missing.vrm"));
  EXPECT_EQ(must(load_motion(folder / "copy.bvh")).performance.frames.size(), 4);
}

TEST_F(Release010, ShardsJoinIntoTheSameSums) {
  const Exit exit = baolero({"play", "motion.json", "--fps", "60", "--size", "64x64", "-o",
                             "joined.md5", "--shard-dir", "shards", "--shard", "join"});
  ASSERT_EQ(exit.status, 0) << exit.err;
  EXPECT_EQ(read_file(folder / "joined.md5"), read_file(folder / "film.md5"));
}

TEST_F(Release010, StudioWorkFolder) {
  const StudioJob job;
  Routes routes(job, fs::canonical(folder / "studio"));
  const auto get = [&](const std::string& name, const ApiRequest& call = {}) {
    return nlohmann::json::parse(must(routes.answer("GET api/" + name, call)).body);
  };
  const nlohmann::json catalogue = get("catalogue");
  for (const auto& [shelf, file] : {std::pair("sources", "sources/a449a889f7e1/wave.bvh"),
                                    {"avatars", "avatars/04870961fb54/dot.png"},
                                    {"backgrounds", "backgrounds/04870961fb54/red.png"},
                                    {"outfits", "outfits/866ec9c540eb/hat.json"}})
    EXPECT_EQ(catalogue[shelf], nlohmann::json::array({file}));
  EXPECT_EQ(get("source", {{{"file", "sources/a449a889f7e1/wave.bvh"}}})["kind"], "motion");

  const nlohmann::json jobs = get("jobs");
  ASSERT_EQ(jobs.size(), 2);
  for (const auto& [index, title, output] :
       {tuple(0, "story", "story.xml"), {1, "wave", "wave.json"}}) {
    EXPECT_EQ(jobs[index]["title"], title);
    EXPECT_EQ(jobs[index]["state"], "done");
    EXPECT_EQ(jobs[index]["kept"], nlohmann::json::array({output}));
  }
  expect_released_steps(
      must(load_motion(must(routes.answer("GET outputs/wave.json", {})).file)).performance);
}

}  // namespace
}  // namespace baolero::test
