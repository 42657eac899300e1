#include <csignal>

#include "baolero/dance/routine.hpp"
#include "baolero/formats/gltf.hpp"
#include "baolero/formats/motion.hpp"
#include "baolero/live/source.hpp"
#include "baolero/live/vmc.hpp"
#include "baolero/media/video_reader.hpp"
#include "sources/live/mark_packet.hpp"
#include "support/command.hpp"
#include "support/figure.hpp"
#include "support/glb.hpp"
#include "support/measures.hpp"
#include "support/sightings.hpp"

namespace baolero::test {
namespace {

Performance one_arm_up(float duration_s) {
  Performance pose = standing(duration_s);
  for (PerformanceFrame& frame : pose.frames)
    frame.pose.rotations[Bone::left_upper_arm] = glm::angleAxis(60 * degree, z_axis);
  return pose;
}

bool has_left_arm_up(const PerformanceFrame& frame) {
  const auto at = pose_body(human_proportions(), frame.pose).positions;
  return at[Bone::left_hand].y > at[Bone::head].y && at[Bone::right_hand].y < at[Bone::chest].y;
}

std::string free_port() { return std::to_string(must(UdpSocket::listen({})).port()); }

class Live : public Command {
 protected:
  Live() { write_file(folder / "up.json", encode_json(one_arm_up(1))); }

  Process start(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(),
                     {"XDG_CONFIG_HOME=" + folder.path().string(), BAOLERO_PROGRAM, "live",
                      "--avatar", "boy", "--end", "120"});
    return {folder.path(), arguments};
  }

  /// Tries a thirtieth of a second apart, for as long as the slowest machine could need.
  static bool eventually(const std::function<bool()>& holds) {
    for (int i = 0; i < 3000; ++i) {
      if (holds()) return true;
      sleep_until_s(live_clock_s() + 1. / 30);
    }
    return false;
  }

  /// The newest frame that has come to `ear`.
  PerformanceFrame heard() {
    while (const auto packet = ear.receive()) vmc.take(packet->bytes);
    if (const auto got = vmc.newest()) last = got->frame;
    return last;
  }

  std::string to_ear() const { return "vmc:127.0.0.1:" + std::to_string(ear.port()); }

  UdpSocket ear = must(UdpSocket::listen({}));
  VmcReader vmc;
  PerformanceFrame last;
};

TEST_F(Live, AnUprightPictureHasRoomForSpreadArms) {
  write_file(folder / "spread.json", encode_json({.frames = std::vector<PerformanceFrame>(30)}));
  ASSERT_EQ(baolero({"live", "--from", "spread.json", "--size", "90x160", "--background", "black",
                     "-o", "a.mp4"})
                .status,
            0);
  VideoReader video = must(VideoReader::open(folder / "a.mp4"));
  video.skip_to(0.8);
  const Image picture = must(video.picture({90, 160}));
  EXPECT_GT(picture.at(45, 80).r, 100);
  for (int y = 0; y < 160; ++y)
    ASSERT_LT(std::max(picture.at(0, y).r, picture.at(89, y).r), 40) << y;
}

TEST_F(Live, LandmarksDriveVmcAndAreCalibratedAndSettingsReload) {
  const std::string port = free_port();
  write_file(folder / "s.json", "{}");
  const Process program =
      start({"--from", "udp:" + port, "--to", to_ear(), "--settings", "s.json"});
  UdpSocket sender = must(UdpSocket::connect({.port = std::stoi(port)}));
  const LandmarkTrack track = sight(one_arm_up(0.1f));
  std::uint32_t sent = 0;
  const auto send = [&](const LandmarkTrack& from) {
    sender.send(encode_marks_binary({from.sightings[0].marks, from.size}, ++sent));
  };
  EXPECT_TRUE(eventually([&] {
    send(track);
    sender.send("{\"world\": [1,");
    return has_left_arm_up(heard()) &&
           std::filesystem::exists(folder / "baolero/calibration-udp.json");
  }));
  EXPECT_TRUE(eventually([&] { return !has_left_arm_up(heard()); }));

  // A restarted sender is picked up, and so is a new reaction to its gesture.
  write_file(folder / "s.json", R"({"gestures": {"handsUp": {"expression": "angry"}}})");
  sent = 0;
  Performance cheer = one_arm_up(0.1f);
  cheer.frames[0].pose.rotations[Bone::right_upper_arm] = glm::angleAxis(-60 * degree, z_axis);
  const LandmarkTrack both_up = sight(cheer);
  EXPECT_TRUE(eventually([&] {
    send(sent % 75 < 45 ? track : both_up);
    return heard().face[Face::angry] > 0.9f;
  }));
  program.signal(SIGINT);
  const Exit exit = program.wait();
  EXPECT_EQ(exit.status, 0);
  EXPECT_THAT(exit.err, testing::ContainsRegex("fps.*delay.*dropped [0-9]+, [0-9]+ malformed"));
}

TEST_F(Live, AVrmWithRestRotationsSendsAndFollowsRawBones) {
  // Half a turn about z, as Blender gives a thigh, and the same back on its shin.
  Glb glb(encode_vrm(*make_figure()));
  glb.node("leftUpperLeg")["rotation"] = glb.node("leftLowerLeg")["rotation"] = {0, 0, 1, 0};
  for (const int axis : {0, 1}) {
    Json& place = glb.node("leftLowerLeg")["translation"][axis];
    place = -place.get<float>();
  }
  write_file(folder / "me.vrm", glb.bytes());
  const auto start_as_vrm = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(),
                     {BAOLERO_PROGRAM, "live", "--avatar", "me.vrm", "--end", "120"});
    return Process(folder.path(), arguments);
  };
  const auto thigh_degrees = [&] {
    return degrees_between(heard().pose.rotations[Bone::left_upper_leg], no_rotation);
  };
  const std::string relay = free_port();
  const Process sender = start_as_vrm({"--from", "up.json", "--loop", "--to", "vmc:" + relay});
  for (const bool normalised : {true, false}) {
    std::vector<std::string> arguments{"--from", "vmc:" + relay, "--to", to_ear()};
    if (normalised) arguments.emplace_back("--vmc-normalised");
    const Process follower = start_as_vrm(arguments);
    int frames_up = 0;
    EXPECT_TRUE(eventually([&] { return has_left_arm_up(heard()) && ++frames_up > 15; }));
    EXPECT_NEAR(thigh_degrees(), normalised ? 0 : 180, 30);
    follower.signal(SIGINT);
    EXPECT_EQ(follower.wait().status, 0);
    heard();
    last = {};
  }
  sender.signal(SIGINT);
  EXPECT_EQ(sender.wait().status, 0);
}

TEST_F(Live, AStreamAndVmcReachOtherCopiesAndCtrlCFinishesTheRecordings) {
  const std::string stream = free_port();
  const std::string relay = free_port();
  write_file(folder / "a.vrma", "An earlier take.");
  const Process first =
      start({"--from", "up.json", "--loop", "--to", "stream:127.0.0.1:" + stream});
  const Process second = start({"--from", "stream:" + stream, "--to", "vmc:" + relay});
  const Process third = start({"--from", "vmc:" + relay, "--to", to_ear(), "--to", "a.vrma", "-o",
                               "a.glb", "--to", "a.json", "--to", "a.fbx", "--fps", "10"});
  int frames_up = 0;
  EXPECT_TRUE(eventually([&] { return has_left_arm_up(heard()) && ++frames_up > 15; }));
  for (const Process* program : {&third, &second, &first}) {
    program->signal(SIGINT);
    EXPECT_EQ(program->wait().status, 0);
  }
  for (const auto& [file, start] :
       {std::pair("a.vrma", "glTF"), {"a.glb", "glTF"}, {"a.json", "{"}, {"a.fbx", "Kaydara"}}) {
    EXPECT_THAT(read_file(folder / file), testing::StartsWith(start));
    EXPECT_TRUE(has_left_arm_up(must(load_motion(folder / file)).performance.frames.back()))
        << file;
  }
  EXPECT_FALSE(std::filesystem::exists(folder / "a.earlier.vrma"));
}

TEST_F(Live, RecordingsThatAreKilledCanBeRead) {
  write_file(folder / "a.bvh", "An earlier take.");
  const Process program = start({"--from", "up.json", "--loop", "--size", "64x64", "--fps", "10",
                                 "--to", "a.bvh", "--to", "a.glb", "--to", "a.mp4"});
  const auto whole = [&] {
    auto video = VideoReader::open(folder / "a.mp4");
    if (video) video->skip_to(9);
    return video && video->time_s() > 0.5 &&
           std::ranges::all_of(std::array{"a.bvh", "a.glb"}, [&](auto file) {
             const auto motion = load_motion(folder / file);
             return motion && has_left_arm_up(motion->performance.frames.back());
           });
  };
  EXPECT_TRUE(eventually(whole));
  program.signal(SIGKILL);
  program.wait();
  EXPECT_TRUE(whole());
  EXPECT_EQ(read_file(folder / "a.earlier.bvh"), "An earlier take.");
  const std::string pieces = read_file(folder / "a.glb");
  EXPECT_THAT(must(decode_motion(pieces.substr(0, pieces.size() - 40), "a.glb")).warnings,
              ElementsAre(HasSubstr("cut short")));
}

TEST_F(Live, ARecordingThatIsRunningOrUnfinishedIsNeverMovedOrReplaced) {
  write_file(folder / "take.vrma", "An earlier take.");
  write_file(folder / "take-2.vrma", "Mine.");
  const Process first = start({"--from", "up.json", "--loop", "-o", "take.vrma"});
  EXPECT_TRUE(eventually([&] { return load_motion(folder / "take.vrma").has_value(); }));
  const std::vector<std::string> record{"live", "--from", "up.json", "-o", "take.vrma"};
  const std::vector<std::string> play{"play", "up.json", "-o", "take.vrma"};
  expect_refusal(record, 1, "another show is recording to it");
  expect_refusal(play, 1, "another show is recording to it");
  first.signal(SIGKILL);
  first.wait();

  const std::string rescued = read_file(folder / "take.vrma");
  expect_refusal(play, 1, "left unfinished");
  const Exit second = baolero(record);
  EXPECT_EQ(second.status, 0);
  EXPECT_THAT(second.err, HasSubstr("this one is take-3.vrma"));
  EXPECT_THAT(read_file(folder / "take-3.vrma"), testing::StartsWith("glTF"));
  EXPECT_TRUE(read_file(folder / "take.vrma") == rescued);
  EXPECT_EQ(read_file(folder / "take.earlier.vrma"), "An earlier take.");
  EXPECT_EQ(read_file(folder / "take-2.vrma"), "Mine.");

  // Once the user has moved it, the name is free, and nothing hidden stays.
  std::filesystem::rename(folder / "take.vrma", folder / "saved.vrma");
  EXPECT_EQ(baolero(record).status, 0);
  EXPECT_THAT(folder.names(), ElementsAre("saved.vrma", "take-2.vrma", "take-3.vrma",
                                          "take.earlier.vrma", "take.vrma", "up.json"));
}

TEST_F(Live, AVideoStandsInForTheCameraAndItsPictureShowsOnlyWhenAsked) {
  const Size size{360, 640};
  film_figure(folder / "me.mp4", resample(one_arm_up(1), 2), size, tripod(size));
  for (const bool asked : {false, true}) {
    std::vector<std::string> arguments{
        "--from", "me.mp4", "--loop", "--to",         to_ear(), "--to",       "a.mov",    "--size",
        "96x96",  "--fps",  "4",      "--background", "none",   "--no-hands", "--no-face"};
    if (asked) arguments.emplace_back("--show-camera");
    const Process program = start(arguments);
    EXPECT_TRUE(eventually([&] { return !has_left_arm_up(heard()); }));
    EXPECT_TRUE(eventually([&] { return has_left_arm_up(heard()); }));
    program.signal(SIGINT);
    const Exit exit = program.wait();
    ASSERT_EQ(exit.status, 0) << exit.err;
    auto video = must(VideoReader::open(folder / "a.mov"));
    video.skip_to(999);
    EXPECT_EQ(must(video.picture({96, 96})).at(3, 90).a > 128, asked);
  }
  EXPECT_FALSE(std::filesystem::exists(folder / "baolero"))
      << "A video's calibration is not the user's.";
}

TEST_F(Live, ItEndsWithItsFilesAndRecordsTheirSound) {
  folder.ffmpeg("-f lavfi -i sine=duration=1 voice.wav");
  const Exit exit = baolero(
      {"live", "--from", "up.json", "--from", "voice.wav", "--to", "a.webm", "--size", "64x64"});
  ASSERT_EQ(exit.status, 0) << exit.err;
  EXPECT_THAT(folder.ffprobe("a.webm"), HasSubstr("opus"));
}

TEST_F(Live, BadInputIsRefused) {
  const std::string taken = std::to_string(ear.port());
  write_file(folder / "old.bvh", "Kept.");
  write_file(folder / "s.json", R"({"keys": {"a": {"move": "fly"}}})");
  expect_refusal({"live", "--from", "camera:no such camera", "--to", "old.bvh"}, 1, "camera");
  expect_refusal({"live", "--from", "udp:" + taken, "--to", "old.bvh"}, 1, taken);
  expect_refusal({"live", "--from", "gone.mp4", "--to", "old.bvh"}, 1, "gone.mp4");
  expect_refusal({"live", "--from", "up.json", "--to", "old.bvh", "--to", "no/a.mp4"}, 1,
                 "no/a.mp4");
  expect_refusal({"live", "--from", "up.json", "--to", "up.json"}, 1, "it is the input");
  expect_refusal({"live", "--from", "up.json", "--to", "old.bvh", "--settings", "s.json"}, 1,
                 "\"fly\"");
  EXPECT_EQ(read_file(folder / "old.bvh"), "Kept.");
  expect_refusal({"live", "--from", "webcam"}, 2, "is not a source");
  expect_refusal({"live", "--from", "udp:70000"}, 2, "port");
  expect_refusal({"live", "--to", "mic"}, 2, "cannot be a sink");
  expect_refusal({"live", "--to", "a.png"}, 2, "a.png");
  expect_refusal({"live", "--from", "vmc:" + taken, "--to", "vmc:" + taken}, 2,
                 "both a source and a sink");
  expect_refusal({"live", "--latency", "nan"}, 2, "--latency");
}

}  // namespace
}  // namespace baolero::test
