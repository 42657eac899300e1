#include <format>

#include "baolero/animate/splice.hpp"
#include "baolero/core/limits.hpp"
#include "baolero/dance/sync.hpp"
#include "baolero/formats/motion.hpp"
#include "baolero/jobs/cache.hpp"
#include "baolero/media/mono_reader.hpp"
#include "show.hpp"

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
  return listen_once(job.show.cache, job.audio, {job.models}, monitor)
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

}  // namespace

Result<> run(const PlayJob& job, const Monitor& monitor) {
  const ShowOptions& show = job.show;
  auto motion = check(job)
                    .and_then([&] { return load_spliced(job, monitor); })
                    .and_then([&](Performance&& whole) {
                      return job.sync ? keep_time(whole, job, monitor) : std::move(whole);
                    })
                    .and_then([&](const Performance& whole) {
                      return cut(whole, show,
                                 job.motions.size() == 1 ? job.motions[0].string() : "the motion");
                    });
  if (!motion) return std::unexpected(motion.error());
  if (!job.audio.empty())
    if (const auto sound = MonoReader::open(job.audio, listening_rate); !sound)
      return std::unexpected(sound.error());

  const bool turns_round = !job.turn && faces_away(*motion);
  if (turns_round)
    monitor.warn("the motion faces away, and is turned round. --turn 0 leaves it as it is.");
  return Show::prepare(show, plain_film(show, job.audio), monitor).and_then([&](Show&& ready) {
    return ready.present(
        {place(std::move(*motion), job.turn.value_or(turns_round ? 180 : 0) * degree, Vec3(0))},
        monitor);
  });
}

}  // namespace baolero
