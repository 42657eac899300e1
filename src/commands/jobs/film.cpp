#include "film.hpp"

#include "baolero/core/channel.hpp"
#include "baolero/core/compositing.hpp"
#include "film_sinks.hpp"
#include "shards.hpp"

namespace baolero {
namespace {

struct Drawn {
  std::size_t frame;
  Image picture;
};

Result<std::vector<Renderer>> make_renderers(const std::shared_ptr<const Avatar>& avatar, Size size,
                                             RendererKind kind, int count) {
  std::vector<Renderer> renderers;
  while (std::ssize(renderers) < count) {
    auto renderer = Renderer::create(avatar, size, kind);
    if (!renderer) return std::unexpected(renderer.error());
    renderers.push_back(std::move(*renderer));
  }
  return renderers;
}

/// The lanes take frames in turn, and the frames go on in order.
Result<> draw_all(const Reel& reel, const std::vector<std::size_t>& frames, Channel<Drawn>& drawn,
                  const Monitor& monitor) {
  const Closer closer(drawn);
  const std::size_t lanes = reel.lanes;
  std::vector<std::future<Result<Image>>> under_way(lanes);
  const auto start = [&](std::size_t i) {
    if (i < frames.size()) under_way[i % lanes] = reel.start(i % lanes, frames[i]);
  };
  for (std::size_t i = 0; i < lanes; ++i) start(i);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    monitor.progress("Drawing", i, frames.size());
    auto picture = monitor.proceed().and_then([&] { return under_way[i % lanes].get(); });
    if (!picture) return std::unexpected(picture.error());
    start(i + lanes);
    if (!drawn.push({frames[i], std::move(*picture)})) break;
  }
  return {};
}

Result<> encode_all(Film& film, double fps, FilmSinks& sinks, Channel<Drawn>& drawn) {
  const Closer closer(drawn);
  while (auto next = drawn.pop()) {
    const Result<Image> picture = film.finish(std::move(next->picture), next->frame / fps);
    if (!picture) return std::unexpected(picture.error());
    if (auto added = sinks.add(next->frame, *picture); !added) return added;
  }
  return {};
}

}  // namespace

VideoFormat Film::video_format(VideoKind kind, double fps, const std::string& credit) const {
  return {size, fps, kind, !backdrop.visible && !background, "Avatar: " + credit};
}

Result<Image> Film::over_background(Image picture, double time_s) {
  if (!background) return picture;
  return background->at(time_s).transform([&](Image behind) {
    lay_over(behind, picture);
    return behind;
  });
}

Result<Image> Film::finish(Image drawn, double time_s) {
  Result<Image> picture = over_background(std::move(drawn), time_s);
  if (comparison && picture) picture = comparison->beside(*picture, time_s);
  if (overlay && picture) overlay(*picture, time_s);
  return picture;
}

void Film::note_feet(const Performance& lead) {
  for (const PerformanceFrame& frame : lead.frames) planted.push_back(frame.planted);
}

void warn_of_gpu_failure(const Monitor& monitor) {
  if (const std::string cause = gpu_failure(); !cause.empty())
    monitor.warn("the GPU failed (" + cause + "), so the CPU drew in its place.");
}

bool needs_sound(const Film& film, const Outputs& outputs) {
  const auto holds_sound = [](const auto& file) { return file.second != VideoKind::gif; };
  return film.viewer || (film.sharding.step != Sharding::Step::draw &&
                         std::ranges::any_of(outputs.videos(), holds_sound));
}

int count_lanes(const Film& film, const Outputs& outputs) {
  if (!outputs.needs_all_frames())
    return film.viewer || !outputs.with_extension(".png").empty() ? 1 : 0;
  // Part of each frame is drawn by one thread alone, so a second frame fills the idle cores.
  return film.avatar_size.width * film.avatar_size.height > 1920 * 1080 ? 1 : 2;
}

void start_renderers(Film& film, const Outputs& outputs,
                     const std::shared_ptr<const Avatar>& avatar, RendererKind kind) {
  if (const int lanes = count_lanes(film, outputs); lanes > 0)
    film.renderers =
        std::async(std::launch::async, make_renderers, avatar, film.avatar_size, kind, lanes);
}

Result<> shoot(Film& film, Outputs& outputs, const Reel& reel, const Monitor& monitor) {
  if (film.sharding.step == Sharding::Step::lead) {
    const Result<bool> split = lead_shards(film.sharding, outputs, reel.frames, reel.fps);
    if (!split) return std::unexpected(split.error());
    if (*split) {
      outputs.drop();
      return {};
    }
  }
  auto sinks = FilmSinks::open(film, outputs, reel, monitor);
  if (!sinks) return std::unexpected(sinks.error());
  std::vector<std::size_t> frames;
  for (std::size_t t = 0; t < reel.frames; ++t)
    if (sinks->wants(t)) frames.push_back(t);

  Channel<Drawn> drawn(3);
  auto encoding =
      std::async(std::launch::async, [&] { return encode_all(film, reel.fps, *sinks, drawn); });
  const Result<> drew = draw_all(reel, frames, drawn, monitor);
  warn_of_gpu_failure(monitor);
  return encoding.get().and_then([&] { return drew; }).and_then([&] {
    return sinks->finish(outputs);
  });
}

Result<> shoot(Film& film, Outputs& outputs, const Avatar& avatar, const Take& take,
               const Monitor& monitor) {
  if (!film.renderers.valid()) return {};
  const auto cameras = film.cameras.empty()
                           ? plan_camera(avatar, take, film.avatar_size.aspect(), film.shots)
                           : film.cameras;
  auto renderers = film.renderers.get();
  if (!renderers) return std::unexpected(renderers.error());
  const auto draw = [&](std::size_t lane, std::size_t t, const Orbit& orbit) {
    return (*renderers)[lane].draw(take.frames[t], orbit_round(cameras[t], orbit),
                                   film.backdrop_at(t / take.fps));
  };
  if (film.viewer)
    return film.viewer({take.fps, take.frames.size(), film.sound, film.sound_start_s, film.planted,
                        film.track, [&](std::size_t t, const Orbit& orbit) {
                          return draw(0, t, orbit).and_then([&](Image&& drawn) {
                            return film.finish(std::move(drawn), t / take.fps);
                          });
                        }});
  const auto start = [&](std::size_t lane, std::size_t t) {
    return std::async(std::launch::async, draw, lane, t, film.orbit);
  };
  return shoot(film, outputs,
               {take.fps, take.frames.size(), credit_line(avatar), renderers->size(), start},
               monitor);
}

}  // namespace baolero
