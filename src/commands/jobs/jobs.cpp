#include "baolero/jobs/jobs.hpp"

#include <algorithm>
#include <format>

#include "baolero/capture/solve.hpp"
#include "baolero/cast/cast.hpp"
#include "baolero/dance/sync.hpp"
#include "baolero/formats/gltf.hpp"
#include "baolero/formats/motion.hpp"
#include "baolero/jobs/cache.hpp"
#include "show.hpp"
#include "wardrobe.hpp"

namespace baolero {
namespace {

Film plan_film(const CaptureJob& job, const VideoInfo& source) {
  const Size plain = source.size.aspect() < 1 ? portrait : landscape;
  Film film = plain_film(job.show, source.has_sound ? source.path : "");
  film.size = film.avatar_size =
      job.show.size.value_or(job.compare ? Comparison::default_size(source.size) : plain);
  if (job.compare) film.avatar_size = Comparison::avatar_size(source.size, film.size);
  return film;
}

}  // namespace

Result<> run(const CaptureJob& job, const Monitor& monitor) {
  const ShowOptions& options = job.show;
  auto video = check(job).and_then([&] { return VideoReader::open(job.video, options.start_s); });
  if (!video) return std::unexpected(video.error());
  auto show = Show::prepare(options, plan_film(job, video->info()), monitor);
  if (!show) return std::unexpected(show.error());

  std::optional<Song> song;
  if (job.sync) {
    auto heard = listen_once(options.cache, job.video, {job.tracker.models}, monitor);
    if (!heard) return std::unexpected(heard.error());
    song = song_from(std::move(*heard), options.start_s);
    if (song->beats.empty())
      monitor.warn(job.video.string() + " has no beat to keep in sync with.");
  }

  const auto track = track_once(options.cache, *video,
                                {for_avatar(job.tracker, *show->group), options.start_s,
                                 options.end_s, motion_fps(options), job.follow},
                                monitor);
  if (!track) return std::unexpected(track.error());
  if (job.compare) {
    video = VideoReader::open(job.video, options.start_s);
    if (!video) return std::unexpected(video.error());
    show->film.comparison.emplace(std::move(*video), *track, show->film.size);
  }
  show->film.track = &*track;
  Capture capture = solve_motion(*track, motion_fps(options));
  if (capture.close_up && !options.framing) show->film.shots[0].framing = Framing::upper;
  if (song) {
    capture.performance = nudge_to_beats(capture.performance, *song);
    add_accents(capture.performance, *song, DancerOptions().accent);
  }
  return show->present({std::move(capture.performance)}, monitor);
}

Result<> run(const MakeJob& job, const Monitor& monitor) {
  const auto avatar = check(job)
                          .and_then([&] { return make_character(job.character, job.look); })
                          .and_then([&](const auto& bare) { return dress(bare, job.outfits); });
  if (!avatar) return std::unexpected(avatar.error());
  if (!(*avatar)->cutouts.empty())
    return fail(job.character + " is a 2D figure, which a VRM or GLB file cannot hold.",
                "For a picture, use `baolero demo --avatar " + job.character + " -o " +
                    job.character + ".png`.");
  auto outputs = Outputs::stage(job.outputs, job.if_taken);
  if (!outputs) return std::unexpected(outputs.error());
  return outputs->write(".glb", [&] { return encode_glb(**avatar); })
      .and_then([&] { return outputs->write(".vrm", [&] { return encode_vrm(**avatar); }); })
      .and_then([&] { return outputs->commit(monitor); });
}

}  // namespace baolero
