#include "baolero/sinks/compositor.hpp"
#include "draw_film.hpp"
#include "exports.hpp"
#include "shard_files.hpp"

namespace baolero {
namespace {

/// The outputs, or in their place the files of one shard.
Result<Outputs> stage_outputs(const Delivery& delivery, std::size_t performers) {
  if (delivery.sharding.step == Sharding::Step::draw)
    return Outputs::stage(shard_files(delivery.sharding, delivery.outputs));
  return Outputs::stage(number_outputs(delivery.outputs, performers), delivery.if_taken);
}

Result<> show_preview(const Film& film, const Delivery& delivery, const Monitor& monitor) {
  const std::vector<Camera> cameras = plan_cameras(film, delivery.camera, monitor);
  const Result<Soundtrack> sound = film.sound();
  if (!sound) return std::unexpected(sound.error());
  auto renderer = Renderer::create(film.drawn_size(), delivery.renderer);
  if (!renderer) return std::unexpected(renderer.error());
  Compositor compositor;
  Preview preview{&film, *sound};
  if (!film.performers.empty())
    for (const PerformanceFrame& frame :
         motion_of(film.performers[0], monitor).value_or(Performance()).frames)
      preview.planted.push_back(frame.planted);
  preview.draw = [&](std::size_t frame, const Orbit& orbit) {
    return interruptible([&] {
      const SceneFrame scene = film.scene(frame, orbit_round(cameras[frame], orbit));
      return renderer->draw(scene).and_then(
          [&](Image&& drawn) { return compositor.finish(std::move(drawn), scene); });
    });
  };
  return warn_of_missing_glyphs(film, monitor).and_then([&] { return delivery.viewer(preview); });
}

Result<> write_outputs(const Film& film, const Delivery& delivery, const Monitor& monitor) {
  using enum Sharding::Step;
  const Sharding& sharding = delivery.sharding;
  if (sharding.step == lead) {
    const Result<bool> split = lead_shards(sharding, delivery.outputs, film);
    if (!split || *split) return split.transform([](bool) {});
  }
  auto outputs = stage_outputs(delivery, film.performers.size());
  if (!outputs) return std::unexpected(outputs.error());
  return (sharding.step == draw ? Result<>()
                                : write_exports(film, delivery.outputs, *outputs, monitor))
      .and_then([&] { return draw_film(film, delivery, *outputs, monitor); })
      .and_then([&] { return outputs->commit(monitor); });
}

}  // namespace

Result<> try_outputs(const Delivery& delivery) {
  return stage_outputs(delivery, 1).transform([](const Outputs&) {});
}

Result<> deliver(const Film& film, const Delivery& delivery, const Monitor& monitor) {
  return interruptible(
      [&] { return (delivery.viewer ? show_preview : write_outputs)(film, delivery, monitor); });
}

}  // namespace baolero
