#pragma once

#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "baolero/core/image.hpp"
#include "baolero/core/monitor.hpp"
#include "baolero/core/staged_file.hpp"
#include "baolero/dance/choreography.hpp"
#include "baolero/jobs/preview.hpp"
#include "baolero/jobs/shards.hpp"
#include "baolero/music/listen.hpp"
#include "baolero/render/renderer.hpp"
#include "baolero/vision/tracker.hpp"

/// Whole commands, from files to files. If a job fails, no output is written or changed.
namespace baolero {

/// Libraries of the user's that draw kinds of 2D figure. docs/reference/live2d.md describes them.
struct BackendOptions {
  std::filesystem::path cubism_core;
  std::vector<std::filesystem::path> plugins;
};

/// Who performs, and what to make of it.
struct ShowOptions {
  std::string avatar = "bun";  ///< One of our characters, or a file.
  std::filesystem::path bone_map;
  std::vector<std::filesystem::path> outputs;  ///< Typed by extension.
  std::optional<Size> size;                    ///< Or 720p, upright for an upright video.
  double fps = 30;
  double start_s = 0;
  double end_s = std::numeric_limits<double>::infinity();
  int sheet = 0;  ///< Frames on a PNG contact sheet, or 0 for the middle frame alone.
  bool mirror = false;
  std::optional<Framing> framing;        ///< Or as the video frames its dancer.
  std::string background;                ///< A colour, a file or "none". Empty for the studio.
  std::vector<std::string> expressions;  ///< Held throughout.
  float wind_m_s = 0;                    ///< From the left of the picture.
  RendererKind renderer = RendererKind::automatic;
  std::vector<std::string> partners;           ///< More avatars, for a dance or the demo.
  std::vector<std::filesystem::path> outfits;  ///< Files, or the names of our items.
  BackendOptions backends;
  /// That speaks what is said: empty for none, "auto", or an engine's name or voice.
  std::string voice;
  Orbit orbit;
  std::filesystem::path cache;  ///< A folder for what cache.hpp keeps, if one is named.
  Sharding sharding;
  /// Is shown the film of a capture, dance, play or story, which then needs no output.
  PreviewViewer viewer;
  IfTaken if_taken = IfTaken::replace;
};

struct CaptureJob {
  std::filesystem::path video;
  TrackerOptions tracker;
  bool compare = false;  ///< Puts the source and its landmarks beside the avatar.
  ShowOptions show;
  bool sync = false;  ///< Nudges the dance onto the beats of the video's sound, with accents.
  std::optional<Pointing> follow;
};

struct DemoJob {
  ShowOptions show;
  std::filesystem::path models;
};

struct PlayJob {
  std::vector<std::filesystem::path> motions;  ///< Spliced in order.
  std::string clip;                            ///< Of each file that has several.
  std::filesystem::path motion_map;            ///< A bone map for the motions.
  std::filesystem::path audio;
  /// In degrees to the left. Or motion that faces away is turned round.
  std::optional<float> turn;
  bool sync = false;  ///< Fits the motion to the tempo of the audio, with accents.
  std::filesystem::path models;
  ShowOptions show;
};

struct DanceJob {
  std::filesystem::path song;
  std::filesystem::path moves;  ///< A folder of more moves, which are then danced most.
  std::uint32_t seed = 0;
  float accent = DancerOptions().accent;
  Together together = Together::varied;
  bool cuts = true;
  bool lights = true;
  std::filesystem::path models;
  ShowOptions show;
  int crowd = 0;  ///< So many dancers fill the floor, as copies of the avatars.
  /// No more of the song is heard, for a first look at a long one.
  double hear_s = std::numeric_limits<double>::infinity();
};

struct StoryJob {
  std::string text;                   ///< A message, or the name of a text file or a plan.
  std::optional<std::uint32_t> seed;  ///< Or the plan's.
  std::vector<std::string> avatars;   ///< For the cast, in its order. Those of `show` are not used.
  std::vector<std::filesystem::path> actions;  ///< Files of more actions.
  std::filesystem::path audio;
  bool captions = true;
  std::filesystem::path models;
  ShowOptions show;
  bool literal = false;  ///< The text is a message, whatever it ends in.
};

/// Each clip is stored whole or not at all. If one fails, those before it are kept.
struct LearnJob {
  std::vector<std::filesystem::path> clips;  ///< Videos or motion files.
  std::filesystem::path moves;
  TrackerOptions tracker;
  std::string clip;  ///< Of each motion file.
  std::filesystem::path motion_map;
};

struct MakeJob {
  std::string character;
  std::filesystem::path look;  ///< A file that changes its colours and proportions.
  std::vector<std::filesystem::path> outputs;
  std::vector<std::filesystem::path> outfits;
  IfTaken if_taken = IfTaken::replace;
};

struct InspectJob {
  std::string avatar;  ///< Or a motion file.
  std::filesystem::path bone_map;
  bool json = false;
  BackendOptions backends;
};

struct BeatsJob {
  std::vector<std::filesystem::path> songs;
  std::filesystem::path out_dir;  ///< Gets a file for each song. Empty for a report.
  bool json = false;
  ListenOptions listening;
  IfTaken if_taken = IfTaken::rename;
};

/// What a job with an `out_dir` writes for one of its songs.
std::filesystem::path beats_file(const BeatsJob& job, const std::filesystem::path& song);

/// Each fails if the options make no sense, whatever the files hold. `run` checks this too.
Result<> check(const CaptureJob& job);
Result<> check(const DemoJob& job);
Result<> check(const PlayJob& job);
Result<> check(const DanceJob& job);
Result<> check(const StoryJob& job);
Result<> check(const LearnJob& job);
Result<> check(const MakeJob& job);
Result<> check(const BeatsJob& job);

Result<> run(const CaptureJob& job, const Monitor& monitor = {});
Result<> run(const DemoJob& job, const Monitor& monitor = {});
Result<> run(const PlayJob& job, const Monitor& monitor = {});
Result<> run(const DanceJob& job, const Monitor& monitor = {});
Result<> run(const StoryJob& job, const Monitor& monitor = {});
/// Returns how many moves each clip gave.
Result<std::string> run(const LearnJob& job, const Monitor& monitor = {});
Result<> run(const MakeJob& job, const Monitor& monitor = {});
/// Returns the report.
Result<std::string> run(const InspectJob& job);
/// Returns the report, which is empty if it went into files.
Result<std::string> run(const BeatsJob& job, const Monitor& monitor = {});

}  // namespace baolero
