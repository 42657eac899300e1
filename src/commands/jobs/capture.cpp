#include "baolero/jobs/capture.hpp"

#include <format>

#include "baolero/capture/overlay.hpp"
#include "baolero/capture/solve.hpp"
#include "baolero/core/limits.hpp"
#include "baolero/dance/choreography.hpp"
#include "baolero/dance/sync.hpp"
#include "baolero/jobs/cache.hpp"
#include "capture/comparison.hpp"
#include "common/film_steps.hpp"

namespace baolero {
namespace {

/// The video's own song, from --start on.
Result<Song> listen_for_sync(const CaptureJob& job, const Monitor& monitor) {
  return listen_once(job.film.cache, job.video, {job.tracker.models}, monitor)
      .transform([&](Song&& whole) {
        Song song = song_from(std::move(whole), job.film.start_s);
        if (song.beats.empty())
          monitor.warn(job.video.string() + " has no beat to keep in sync with.");
        return song;
      });
}

/// Sets the film's scene beside the source and its landmarks.
Result<> add_comparison(Film& film, const CaptureJob& job,
                        const std::shared_ptr<const LandmarkTrack>& track) {
  return VideoReader::open(job.video, job.film.start_s).transform([&](VideoReader&& video) {
    const Size source = video.info().size;
    film.size = job.film.size.value_or(Comparison::default_size(source));
    film.scene_size = Comparison::avatar_size(source, film.size);
    film.touches.emplace_back(
        [comparison = std::make_shared<Comparison>(std::move(video), track, film.size),
         fps = film.fps](SceneFrame& scene, std::size_t frame) {
          scene.overlays.emplace_back(
              std::bind_front(&Comparison::set_beside, comparison, frame / fps));
        });
  });
}

Result<Film> film_capture(const CaptureJob& job, VideoReader& video, const Monitor& monitor) {
  const FilmOptions& options = job.film;
  const auto cast = open_cast(options, monitor);
  if (!cast) return std::unexpected(cast.error());
  const Actor& actor = cast->actors[0];
  const Result<Song> song = job.sync ? listen_for_sync(job, monitor) : Song();
  if (!song) return std::unexpected(song.error());
  auto tracked = track_once(options.cache, video,
                            {for_avatar(job.tracker, actor.avatar()), options.start_s,
                             options.end_s, options.motion_fps(), job.follow},
                            monitor);
  if (!tracked) return std::unexpected(tracked.error());
  const auto track = std::make_shared<const LandmarkTrack>(tracked->dancers[0]);

  CapturedDancer capture = solve_motion(*tracked, options.motion_fps(), monitor).dancers[0];
  if (job.sync) {
    capture.performance = nudge_to_beats(capture.performance, *song);
    add_accents(capture.performance, *song, DancerOptions().accent);
  }
  Film film = film_solo(actor, std::move(capture.performance), options, monitor);
  if (video.info().size.aspect() < 1) std::swap(film.size.width, film.size.height);
  if (video.info().has_sound) film.set_sound(job.video, options.start_s);
  if (capture.close_up) film.shots[0].framing = Framing::upper;
  film.mark_source = [track](Image& source, double time_s) {
    if (time_s >= track->start_s && time_s <= track->end_s) draw_landmarks(source, *track, time_s);
  };
  return (job.compare ? add_comparison(film, job, track) : Result<>()).transform([&] {
    return std::move(film);
  });
}

}  // namespace

Flags flags_of(CaptureJob& job) {
  const auto follow = [&job](std::vector<double> numbers) {
    numbers.resize(3);
    job.follow = {Vec2(numbers[0], numbers[1]), numbers[2]};
  };
  Flag follow_flag =
      numbers_flag("--follow", "X,Y,S", 2, "0.3,0.5,2", follow,
                   "Follow the person at this place, from 0 to 1 across and down, at this second");
  follow_flag.rules.excludes = "--person";
  return film_flags(job.film) + tracking_flags(job.tracker) +
         Flags{
             {"video", "", &job.video, "The video of the dance"},
             follow_flag,
             {"--compare", "", &job.compare, "Show the source and its landmarks beside the avatar"},
             {"--sync", "", &job.sync,
              "Nudge the dance onto the beats of its music, with accents"}};
}

void fill_in(CaptureJob& job) { fill_in_from(job.film, job.video); }

Result<> check(const CaptureJob& job) {
  if (!within(job.tracker.person, 0, limits::max_people))
    return fail(std::format("--person {} is out of range.", job.tracker.person),
                std::format("It counts from 1 at the left, up to {}.", limits::max_people));
  if (const auto& follow = job.follow;
      follow && !(within(follow->at.x, 0, 1) && within(follow->at.y, 0, 1) &&
                  within(follow->time_s, 0, limits::max_song_s)))
    return fail("--follow is out of range.",
                "X and Y run from 0 at the picture's top left to 1, and the time is in seconds.");
  return check(job.film);
}

JobFiles list_files(const CaptureJob& job) {
  JobFiles files = list_files(job.film);
  files.reads(job.video);
  return files;
}

Result<> run(const CaptureJob& job, const Monitor& monitor) {
  return check(job)
      .and_then([&] { return VideoReader::open(job.video, job.film.start_s); })
      .and_then([&](VideoReader&& video) {
        return make_film(job.film, monitor, [&] { return film_capture(job, video, monitor); });
      });
}

}  // namespace baolero
