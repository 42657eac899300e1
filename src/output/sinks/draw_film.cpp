#include "draw_film.hpp"

#include <future>

#include "baolero/core/channel.hpp"
#include "baolero/sinks/compositor.hpp"
#include "picture_sinks.hpp"

namespace baolero {
namespace {

struct Drawn {
  std::size_t frame;
  SceneFrame scene;
  Result<Image> picture;
};

/// Part of each frame is drawn by one thread alone, so a second frame fills the idle cores. Each
/// lane draws one frame at a time, with a renderer of its own.
std::size_t count_lanes(Size size, bool all_frames) {
  return all_frames && size.width * size.height <= 1920 * 1080 ? 2 : 1;
}

/// The lanes take frames in turn, and the frames go on in order.
Result<> draw_frames(const Film& film, const Delivery& delivery, const PictureSinks& sinks,
                     Channel<Drawn>& drawn, const Monitor& monitor) {
  const Closer closer(drawn);
  std::vector<std::size_t> frames;
  for (std::size_t t = 0; t < film.frames; ++t)
    if (sinks.wants(t)) frames.push_back(t);
  if (frames.empty()) return {};

  std::vector<Renderer> lanes;
  while (lanes.size() < count_lanes(film.drawn_size(), sinks.takes_runs())) {
    auto renderer = Renderer::create(film.drawn_size(), delivery.renderer);
    if (!renderer) return std::unexpected(renderer.error());
    lanes.push_back(std::move(*renderer));
  }
  std::vector<Camera> cameras = plan_cameras(film, delivery.camera, monitor);
  for (Camera& camera : cameras) camera = orbit_round(camera, delivery.orbit);

  std::vector<std::future<Drawn>> under_way(lanes.size());
  std::size_t posed = 0;
  const auto start = [&](std::size_t i) {
    if (i >= frames.size()) return;
    // A shard poses a crowd in the frames before it too, so that it matches the whole film.
    for (; film.crowd && sinks.takes_runs() && posed < frames[i]; ++posed) {
      monitor.throw_if_cancelled();
      film.crowd->pose(posed, view_of(cameras[posed], film.drawn_size()));
    }
    posed = frames[i] + 1;
    under_way[i % lanes.size()] = std::async(
        std::launch::async, [&renderer = lanes[i % lanes.size()], frame = frames[i],
                             scene = film.scene(frames[i], cameras[frames[i]])]() mutable {
          Result<Image> picture = renderer.draw(scene);
          scene.instances.clear();
          return Drawn{frame, std::move(scene), std::move(picture)};
        });
  };
  for (std::size_t i = 0; i < lanes.size(); ++i) start(i);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    monitor.progress("Drawing", i, frames.size());
    monitor.throw_if_cancelled();
    Drawn next = under_way[i % lanes.size()].get();
    start(i + lanes.size());
    if (!drawn.push(std::move(next))) return {};
  }
  for (const Renderer& renderer : lanes)
    if (renderer.warn_of_gpu_failure(monitor)) break;
  return {};
}

Result<> encode_frames(PictureSinks& sinks, Channel<Drawn>& drawn) {
  const Closer closer(drawn);
  Compositor compositor;
  while (auto next = drawn.pop()) {
    const Result<> added =
        std::move(next->picture)
            .and_then(
                [&](Image&& picture) { return compositor.finish(std::move(picture), next->scene); })
            .and_then([&](const Image& picture) { return sinks.add(next->frame, picture); });
    if (!added) return added;
  }
  return {};
}

}  // namespace

Result<> draw_film(const Film& film, const Delivery& delivery, const Outputs& outputs,
                   const Monitor& monitor) {
  if (std::ranges::all_of(outputs.files(), [](const StagedFile& file) {
        return find_sink_type(file.name())->write != nullptr;
      }))
    return {};
  auto sinks = warn_of_missing_glyphs(film, monitor).and_then([&] {
    return PictureSinks::open(film, delivery, outputs, monitor);
  });
  if (!sinks) return std::unexpected(sinks.error());
  Channel<Drawn> drawn(3);
  auto encoding = std::async(std::launch::async, encode_frames, std::ref(*sinks), std::ref(drawn));
  const Result<> drew = draw_frames(film, delivery, *sinks, drawn, monitor);
  return encoding.get().and_then([&] { return drew; }).and_then([&] {
    return sinks->finish(outputs);
  });
}

}  // namespace baolero
