#pragma once

#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "baolero/core/image.hpp"
#include "baolero/core/monitor.hpp"
#include "baolero/dance/choreography.hpp"
#include "baolero/jobs/preview.hpp"
#include "baolero/jobs/shards.hpp"
#include "baolero/music/listen.hpp"
#include "baolero/platform/staged_file.hpp"
#include "baolero/render/renderer.hpp"
#include "baolero/vision/tracker.hpp"

/// One job for each command. If a job fails, no output is written or changed.
namespace baolero {

/// Shared libraries that add kinds of 2D figure. docs/reference/live2d.md describes them.
struct BackendOptions {
  std::filesystem::path cubism_core;
  std::vector<std::filesystem::path> plugins;
};

/// The options that all performing commands share: the avatars, the picture and the outputs.
struct ShowOptions {
  std::string avatar = "bun";  ///< A built-in character's name, or a file.
  std::filesystem::path bone_map;
  std::vector<std::filesystem::path> outputs;  ///< The extension picks each one's format.
  std::optional<Size> size;                    ///< If unset, 720p: upright for an upright video.
  double fps = 30;
  double start_s = 0;
  double end_s = std::numeric_limits<double>::infinity();
  int sheet = 0;  ///< Frames on a PNG contact sheet, or 0 for the middle frame alone.
  bool mirror = false;
  std::optional<Framing> framing;        ///< If unset, each command chooses.
  std::string background;                ///< A colour, a file or "none". Empty shows the backdrop.
  std::vector<std::string> expressions;  ///< Held throughout.
  float wind_m_s = 0;                    ///< From the left of the picture.
  RendererKind renderer = RendererKind::automatic;
  std::vector<std::string> partners;           ///< More avatars, for a dance or the demo.
  std::vector<std::filesystem::path> outfits;  ///< Files, or the names of built-in items.
  BackendOptions backends;
  /// The speech voice: empty for none, "auto", or the name of an engine or a voice.
  std::string voice;
  Orbit orbit;
  std::filesystem::path cache;  ///< The folder for cache.hpp. Empty turns caching off.
  Sharding sharding;
  /// If set, it gets a preview of a capture, dance, play or story, which then needs no output.
  PreviewViewer viewer;
  IfTaken if_taken = IfTaken::replace;
};

struct CaptureJob {
  std::filesystem::path video;
  TrackerOptions tracker;
  bool compare = false;  ///< Puts the source and its landmarks beside the avatar.
  ShowOptions show;
  bool sync = false;  ///< Nudges the dance onto the beats of the video's sound, with accents.
  std::optional<VideoPoint> follow;
};

struct DemoJob {
  ShowOptions show;
  std::filesystem::path models;
};

struct PlayJob {
  std::vector<std::filesystem::path> motions;  ///< Spliced in order.
  std::string clip;                            ///< The clip to read from a file that has several.
  std::filesystem::path motion_map;            ///< A bone map for the motions.
  std::filesystem::path audio;
  /// In degrees to the left. If unset, motion that faces away is turned to the front.
  std::optional<float> turn;
  bool sync = false;  ///< Fits the motion to the tempo of the audio, with accents.
  std::filesystem::path models;
  ShowOptions show;
};

struct DanceJob {
  std::filesystem::path song;
  std::filesystem::path moves;  ///< A folder of extra moves, which are preferred.
  std::uint32_t seed = 0;
  float accent = DancerOptions().accent;
  Together together = Together::varied;
  bool cuts = true;
  bool lights = true;
  std::filesystem::path models;
  ShowOptions show;
  int crowd = 0;  ///< If above 0, this many copies of the avatars fill the floor.
  /// Analysis stops at this time, for a quick preview of a long song.
  double hear_s = std::numeric_limits<double>::infinity();
};

struct StoryJob {
  std::string text;                            ///< A message, or the name of a text file or a plan.
  std::optional<std::uint32_t> seed;           ///< If unset, the plan's seed is used.
  std::vector<std::string> avatars;            ///< The cast in order, instead of `show`'s avatars.
  std::vector<std::filesystem::path> actions;  ///< Files of more actions.
  std::filesystem::path audio;
  bool captions = true;
  std::filesystem::path models;
  ShowOptions show;
  bool literal = false;  ///< Treats `text` as a message, even if it looks like a file name.
};

/// Cuts clips into moves. Each is stored whole or not at all, and a failure keeps earlier ones.
struct LearnJob {
  std::vector<std::filesystem::path> clips;  ///< Videos or motion files.
  std::filesystem::path moves;
  TrackerOptions tracker;
  std::string clip;  ///< The clip to read from a motion file that has several.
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
  std::string avatar;  ///< An avatar or a motion file.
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

/// The file in `out_dir` that the job writes for one song.
std::filesystem::path beats_file(const BeatsJob& job, const std::filesystem::path& song);

/// Validate a job's options without reading its files. `run` does this too.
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
