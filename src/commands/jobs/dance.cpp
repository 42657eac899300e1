
#include <format>

#include "baolero/core/limits.hpp"
#include "baolero/dance/sync.hpp"

#include "baolero/dialogue/soundtrack.hpp"
#include "baolero/jobs/cache.hpp"
#include "baolero/music/tune.hpp"
#include "dance_crowd.hpp"
#include "staging.hpp"

namespace baolero {
namespace {

/// How far the formations move a dancer forward and back.
constexpr float formation_depth_m = 0.35f;

/// A dance is planned for all that is heard, so that --start and --end show a part of the same one.
/// Of a song too long for that, only the part is danced, and `skipped_s` says where it begins.
Result<Song> listen_for_dance(const DanceJob& job, double& skipped_s, const Monitor& monitor) {
  auto song =
      listen_once(job.show.cache, job.song, {.models = job.models, .until_s = job.hear_s}, monitor);
  if (!song) return song;
  if (song->beats.empty())
    monitor.warn(job.song.string() + " has no beat, so the dance is an idle.");
  if (song->duration_s <= limits::max_motion_s) return song;
  skipped_s = std::min(job.show.start_s, song->duration_s - 1);
  const double duration_s = std::min(job.show.end_s, song->duration_s) - skipped_s;
  if (duration_s > limits::max_motion_s)
    return fail(std::format("{} is longer than the limit of {} seconds for one dance.",
                            job.song.string(), limits::max_motion_s),
                "Dance it in parts, with --start and --end.");
  Song part = song_from(std::move(*song), skipped_s);
  part.duration_s = duration_s;
  std::erase_if(part.beats, [&](const Beat& beat) { return beat.time_s > duration_s; });
  return part;
}

Result<> dance_to(const DanceJob& job, const std::string& title, const Monitor& monitor) {
  const ShowOptions& options = job.show;
  std::vector<Move> moves = own_moves();
  const auto learned = add_moves(moves, job.moves);
  if (!learned) return std::unexpected(learned.error());

  const auto open = job.crowd > 0 ? Show::cast : Show::prepare;
  auto show = open(options, plain_film(options, job.song), monitor);
  if (!show) return std::unexpected(show.error());
  if (auto usable = job.crowd > 0 ? check_crowd(*show) : Result<>(); !usable) return usable;
  double skipped_s = 0;
  const auto song = listen_for_dance(job, skipped_s, monitor);
  if (!song) return std::unexpected(song.error());

  const auto& members = show->members;
  const auto plan_for = [&](bool four_legged) {
    return choreograph(*song, moves, {job.seed, four_legged, *learned});
  };
  const Choreography plan = plan_for(std::ranges::all_of(members, &Avatar::four_legged));
  const double start_s = options.start_s - skipped_s;
  // A picture behind the dancers would not turn with the camera.
  if (job.cuts && options.background.empty() && !options.framing)
    show->film.shots =
        plan_shots(plan, std::span(members).first(job.crowd > 0 ? 1 : members.size()), start_s);
  if (job.lights)
    show->film.light = [&](Backdrop backdrop, double time_s) {
      return light_stage(backdrop, *song, start_s + time_s);
    };
  if (job.crowd > 0) {
    const auto make_part = [&](bool four_legged, std::uint32_t seed, const DancerOptions& dancer) {
      const Choreography own = choreograph(*song, moves, {seed, four_legged, *learned});
      return cut(dance_part(*song, moves, own, dancer), options, title, skipped_s);
    };
    const double shown_s = std::min(options.end_s - skipped_s, song->duration_s) - start_s;
    return present_crowd(*show, job, make_part, std::max(shown_s, 0.), monitor);
  }
  std::vector<Performance> parts;
  for (const auto& member : members) {
    const auto size = static_cast<int>(members.size());
    const DancerOptions dancer{
        motion_fps(options),
        job.accent,
        job.together,
        static_cast<int>(parts.size()),
        size,
        size > 1 ? formation_depth_m / member->proportions.leg_length_m() : 0};
    monitor.progress("Choreographing", parts.size(), members.size());
    // Among people a pony has steps of its own, unless it is told to dance theirs.
    const bool apart = member->four_legged && job.together == Together::varied;
    auto part = monitor.proceed().and_then([&] {
      return cut(dance_part(*song, moves, apart ? plan_for(true) : plan, dancer), options, title,
                 skipped_s);
    });
    if (!part) return std::unexpected(part.error());
    parts.push_back(std::move(*part));
  }
  return show->present(std::move(parts), monitor);
}

}  // namespace

Result<> run(const DanceJob& job, const Monitor& monitor) {
  return check(job).and_then([&] { return dance_to(job, job.song.string(), monitor); });
}

Result<> run(const DemoJob& job, const Monitor& monitor) {
  if (auto checked = check(job); !checked) return checked;
  return keep_sound(demo_tune_wav()).and_then([&](const SoundFile& tune) {
    DanceJob dance{.song = *tune, .models = job.models, .show = job.show};
    dance.show.cache.clear();  // The tune's file is new each time.
    return dance_to(dance, "the demo", monitor);
  });
}

}  // namespace baolero
