#include "baolero/jobs/play.hpp"

#include <format>
#include "baolero/animate/splice.hpp"
#include "baolero/core/limits.hpp"
#include "baolero/dance/choreography.hpp"
#include "baolero/dance/sync.hpp"
#include "baolero/formats/motion.hpp"
#include "baolero/jobs/cache.hpp"
#include "baolero/media/mono_reader.hpp"
#include "common/film_steps.hpp"

namespace baolero {
namespace {

Result<Performance> load_spliced(const PlayJob& job, const Monitor& monitor) {
  const auto bones = open_bone_map(job.motion_map);
  if (!bones) return std::unexpected(bones.error());
  std::vector<Performance> parts;
  double total_s = 0;
  for (const std::filesystem::path& path : job.motions) {
    monitor.progress("Reading", parts.size(), job.motions.size());
    auto motion =
        monitor.proceed().and_then([&] { return open_motion(path, {job.clip, *bones}, monitor); });
    // Among several files, --clip is meant for those that have a choice.
    if (!motion && !job.clip.empty() && job.motions.size() > 1)
      if (auto only = open_motion(path, {"", *bones}, monitor); only && only->clips.size() <= 1)
        motion = std::move(only);
    if (!motion) return std::unexpected(motion.error());

    if (total_s += motion->performance.duration_s(); total_s > limits::max_motion_s + 1)
      return fail(std::format("with {}, the motions are over the limit of {} seconds.",
                              path.string(), limits::max_motion_s),
                  "Play fewer at once.");
    parts.push_back(std::move(motion->performance));
  }
  return splice(parts);
}

Result<Performance> keep_time(const Performance& motion, const PlayJob& job,
                              const Monitor& monitor) {
  return listen_once(job.film.cache, job.audio, {job.models}, monitor)
      .and_then([&](const Song& song) -> Result<Performance> {
        auto fitted = fit_to_tempo(motion, song);
        if (!fitted)
          return fail((song.beats.size() < 8 ? job.audio : job.motions[0]).string() +
                          " has no steady beat to keep in sync with.",
                      "Leave out --sync.");
        add_accents(*fitted, song, DancerOptions().accent);
        return std::move(*fitted);
      });
}

bool faces_away(const Performance& performance) {
  float facing = 0;
  for (const PerformanceFrame& frame : performance.frames)
    facing += std::cos(heading_of(frame.pose.rotations[Bone::hips]));
  return facing < -0.4f * performance.frames.size();
}

Result<Film> film_motion(const PlayJob& job, const Monitor& monitor) {
  const FilmOptions& options = job.film;
  Result<Performance> motion = load_spliced(job, monitor);
  if (motion && job.sync) motion = keep_time(*motion, job, monitor);
  const Result<> usable = motion.and_then([&](const Performance& whole) {
    return check_start(options, whole.duration_s(),
                       job.motions.size() == 1 ? job.motions[0].string() : "the motion");
  });
  if (!usable) return std::unexpected(usable.error());
  motion = trim(*motion, options.start_s, options.end_s);
  if (!job.audio.empty())
    if (const auto sound = MonoReader::open(job.audio, listening_rate); !sound)
      return std::unexpected(sound.error());

  const bool turns_round = !job.turn && faces_away(*motion);
  if (turns_round)
    monitor.warn("the motion faces away, and is turned round. --turn 0 leaves it as it is.");
  const float turn = job.turn.value_or(turns_round ? 180 : 0) * degree;
  return open_cast(options, monitor).transform([&](const Cast& cast) {
    Film film =
        film_solo(cast.actors[0], place(std::move(*motion), turn, Vec3(0)), options, monitor);
    film.set_sound(job.audio, options.start_s);
    return film;
  });
}

}  // namespace

Flags flags_of(PlayJob& job) {
  return film_flags(job.film) + motion_flags(job.clip, job.motion_map) +
         Flags{{"motion", "", &job.motions, "BVH, VRMA, glTF, GLB, FBX, TRC or JSON files"},
               {"--audio", "SONG", &job.audio, "Sound to go with it"},
               {"--sync", "", &job.sync, "Fit the motion to the tempo of --audio, with accents"},
               {"--turn", "DEGREES", &job.turn,
                "Turn it to the left (default: 180 if it faces away, or else 0)"},
               models_flag(job.models)};
}

void fill_in(PlayJob& job) { fill_in_from(job.film, job.motions.front()); }

Result<> check(const PlayJob& job) {
  if (job.motions.empty()) return fail("there is no motion to play.", "Name a motion file.");
  if (job.sync && job.audio.empty())
    return fail("--sync has no song to keep time with.", "Add --audio SONG.");
  if (!within(job.turn.value_or(0), -360, 360))
    return fail(std::format("--turn {} is out of range.", job.turn.value_or(0)),
                "It may be from -360 to 360 degrees.");
  return check(job.film);
}

JobFiles list_files(const PlayJob& job) {
  JobFiles files = list_files(job.film);
  files.reads_all(job.motions);
  files.reads_all(std::array{job.motion_map, job.audio});
  return files;
}

Result<> run(const PlayJob& job, const Monitor& monitor) {
  return check(job).and_then(
      [&] { return make_film(job.film, monitor, [&] { return film_motion(job, monitor); }); });
}

}  // namespace baolero
