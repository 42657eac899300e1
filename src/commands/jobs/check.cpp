#include <algorithm>
#include <array>
#include <cmath>
#include <format>

#include "baolero/core/limits.hpp"
#include "baolero/jobs/script.hpp"
#include "dance_crowd.hpp"
#include "endpoints.hpp"
#include "outputs.hpp"

namespace baolero {
namespace {

bool writes(const ShowOptions& show, std::string_view extension) {
  return std::ranges::contains(show.outputs, extension, extension_of);
}

/// False for a value that is not a number.
bool within(double value, double least, double most) { return value >= least && value <= most; }

Result<> check_size(Size size, bool for_video) {
  using namespace limits;
  if (!within(size.width, min_picture_side_px, max_picture_side_px) ||
      !within(size.height, min_picture_side_px, max_picture_side_px))
    return fail(
        std::format("--size {}x{} is out of range.", size.width, size.height),
        std::format("Each side may be from {} to {}.", min_picture_side_px, max_picture_side_px));
  if (for_video && (size.width % 2 != 0 || size.height % 2 != 0))
    return fail(
        std::format("--size {}x{} has an odd side, which video players refuse.", size.width,
                    size.height),
        std::format("Use {}x{}.", size.width + size.width % 2, size.height + size.height % 2));
  return {};
}

Result<> check_orbit(const Orbit& orbit) {
  using namespace limits;
  const float steepest = max_orbit_pitch_degrees * degree;
  if (within(orbit.yaw, -360 * degree, 360 * degree) && within(orbit.pitch, -steepest, steepest) &&
      within(orbit.zoom, min_orbit_zoom, max_orbit_zoom))
    return {};
  return fail("--orbit is out of range.",
              std::format("It turns up to 360 degrees, tilts up to {} and zooms from {} to {}.",
                          max_orbit_pitch_degrees, min_orbit_zoom, max_orbit_zoom));
}

Result<> check_sharding(const ShowOptions& show) {
  using enum Sharding::Step;
  const Sharding& sharding = show.sharding;
  if (sharding.step == whole) return {};
  if (sharding.folder.empty()) return fail("--shard has no folder.", "Add --shard-dir DIR.");
  if (!(sharding.shard_s > 0) || (sharding.step == draw) != (sharding.shard > 0))
    return fail("--shard or --shard-seconds is out of range.",
                "Shards count from 1, and last more than 0 seconds.");
  if (sharding.step != lead && writes(show, ".gif"))
    return fail("a GIF cannot be made in shards.", "Leave out --shard.");
  return {};
}

/// Live shows take all but the last three, and only stories take the last.
constexpr auto show_types =
    std::to_array<std::string_view>({".mp4", ".webm", ".mov", ".gif", ".bvh", ".glb", ".vrma",
                                     ".fbx", ".json", ".png", ".md5", ".xml"});

Result<> check_show(const ShowOptions& show, std::size_t most_avatars = 1,
                    std::size_t types = show_types.size() - 1) {
  using namespace limits;
  if (show.partners.size() >= most_avatars)
    return fail(std::format("--avatar is given {} times.", show.partners.size() + 1),
                std::format("This command takes up to {}.", most_avatars));
  const bool live = types == show_types.size() - 3;
  if (auto typed = check_extensions(show.outputs, std::span(show_types).first(types));
      !typed && !((live || show.viewer) && show.outputs.empty()))
    return typed;
  if (!within(show.fps, min_fps, max_fps))
    return fail(std::format("--fps {} is out of range.", show.fps),
                std::format("It may be from {} to {}.", min_fps, max_fps));
  if (!std::isfinite(show.start_s) || show.start_s < 0)
    return fail(std::format("--start {} is not a time in the video.", show.start_s),
                "Give seconds, from 0 up.");
  if (std::isnan(show.end_s) || show.end_s <= show.start_s)
    return fail(std::format("--end {} is not after --start {}.", show.end_s, show.start_s),
                "Both count seconds from the beginning.");
  if (!within(show.sheet, 0, max_sheet_frames))
    return fail(std::format("--sheet {} is out of range.", show.sheet),
                std::format("It may be from 1 to {}.", max_sheet_frames));
  if (show.sheet > 0 && !writes(show, ".png"))
    return fail("--sheet has no PNG to go into.", "Add -o sheet.png.");
  if (show.background == "none" && writes(show, ".mp4"))
    return fail("--background none needs alpha, which MP4 cannot hold.",
                "Give -o a .webm, .mov, .gif or .png.");
  if (writes(show, ".gif") && show.fps > max_gif_fps)
    return fail(std::format("--fps {} is more than a GIF can show.", show.fps),
                std::format("Use up to {}.", max_gif_fps));
  if (!within(show.wind_m_s, -max_wind_m_s, max_wind_m_s))
    return fail(std::format("--wind {} is out of range.", show.wind_m_s),
                std::format("It may be from -{0} to {0} metres a second.", max_wind_m_s));
  if (auto usable = check_orbit(show.orbit).and_then([&] { return check_sharding(show); }); !usable)
    return usable;
  const bool video = writes(show, ".mp4") || writes(show, ".webm") || writes(show, ".mov");
  return show.size ? check_size(*show.size, video) : Result<>();
}

}  // namespace

Result<> check(const CaptureJob& job) {
  if (!within(job.tracker.person, 0, limits::max_people))
    return fail(std::format("--person {} is out of range.", job.tracker.person),
                std::format("It counts from 1 at the left, up to {}.", limits::max_people));
  if (const auto& follow = job.follow;
      follow && !(within(follow->at.x, 0, 1) && within(follow->at.y, 0, 1) &&
                  within(follow->time_s, 0, limits::max_song_s)))
    return fail("--follow is out of range.",
                "X and Y run from 0 at the picture's top left to 1, and the time is in seconds.");
  return check_show(job.show);
}

Result<> check(const DemoJob& job) { return check_show(job.show, limits::max_dancers); }

Result<> check(const DanceJob& job) {
  if (!within(job.accent, 1, 2))
    return fail(std::format("--accent {} is out of range.", job.accent),
                "It may be from 1, for none, to 2.");
  return check_show(job.show, limits::max_dancers).and_then([&] { return check_crowd(job); });
}

Result<> check(const StoryJob& job) {
  return check_show(job.show, limits::max_plan_cast, show_types.size());
}

Result<> check(const ScriptJob& job) {
  static constexpr auto types =
      std::to_array<std::string_view>({".mp4", ".webm", ".mov", ".gif", ".png", ".md5"});
  return check_extensions(job.show.outputs, types).and_then([&] { return check_show(job.show); });
}

Result<> check(const LearnJob& job) {
  if (job.clips.empty() || job.moves.empty())
    return fail("there is no clip, or no folder for its moves.", "Give both: CLIP --moves DIR.");
  return {};
}

Result<> check(const PlayJob& job) {
  if (job.motions.empty()) return fail("there is no motion to play.", "Name a motion file.");
  if (job.sync && job.audio.empty())
    return fail("--sync has no song to keep time with.", "Add --audio SONG.");
  if (!within(job.turn.value_or(0), -360, 360))
    return fail(std::format("--turn {} is out of range.", job.turn.value_or(0)),
                "It may be from -360 to 360 degrees.");
  return check_show(job.show);
}

Result<> check(const LiveJob& job) {
  if (!within(job.latency_ms, -limits::max_latency_ms, limits::max_latency_ms))
    return fail(std::format("--latency {} is out of range.", job.latency_ms),
                std::format("It may be from -{0} to {0} milliseconds.", limits::max_latency_ms));
  return parse_endpoints(job).and_then([&](const Endpoints& ends) {
    ShowOptions show = job.show;
    show.outputs = ends.recordings;
    return check_show(show, 1, show_types.size() - 3);
  });
}

Result<> check(const MakeJob& job) {
  static constexpr auto types = std::to_array<std::string_view>({".vrm", ".glb"});
  return check_extensions(job.outputs, types);
}

}  // namespace baolero
