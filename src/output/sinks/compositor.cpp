#include "baolero/sinks/compositor.hpp"

#include "baolero/core/compositing.hpp"

namespace baolero {
namespace {

void fade_to_black(Image& picture, float fade) {
  const auto dim = [&](std::uint8_t level) -> std::uint8_t {
    return std::lround(level * (1 - fade));
  };
  for (Pixel& pixel : picture.pixels) pixel = {dim(pixel.r), dim(pixel.g), dim(pixel.b), pixel.a};
}

}  // namespace

Result<> Compositor::add_background(Image& picture, const SceneFrame& scene) {
  if (scene.paint_background) {
    Image behind(picture.size);
    return scene.paint_background(behind).transform([&] {
      lay_over(behind, picture);
      picture = std::move(behind);
    });
  }
  if (scene.background.empty()) {
    // Encoders and players blur the clear pixels beside a figure into it.
    constexpr int bleed_px = 8;
    bleed_colour(picture, bleed_px);
    return {};
  }
  if (!background_ || scene.background != background_name_) {
    auto opened = Background::open(scene.background, picture.size);
    if (!opened) return std::unexpected(opened.error());
    background_ = std::move(*opened);
    background_name_ = scene.background;
  }
  return background_->at(scene.background_time_s).transform([&](Image behind) {
    lay_over(behind, picture);
    picture = std::move(behind);
  });
}

Result<> Compositor::add_caption(Image& picture, const SceneFrame& scene) {
  if (!captioner_) {
    auto made = Captioner::create(picture.size);
    if (!made) return std::unexpected(made.error());
    captioner_ = std::move(*made);
  }
  captioner_->draw(picture, scene.caption, scene.caption_opacity);
  return {};
}

Result<Image> Compositor::finish(Image picture, const SceneFrame& scene) {
  Result<> done = scene.backdrop.visible ? Result<>() : add_background(picture, scene);
  if (scene.fade > 0) fade_to_black(picture, scene.fade);
  for (const Overlay& overlay : scene.overlays)
    if (done) done = overlay(picture);
  if (done && !scene.caption.empty()) done = add_caption(picture, scene);
  return done.transform([&] { return std::move(picture); });
}

Result<> warn_of_missing_glyphs(const Film& film, const Monitor& monitor) {
  std::string text;
  for (const Caption& caption : film.captions) text += caption.text;
  if (text.empty()) return {};
  return Captioner::create(film.size).transform([&](const Captioner& captioner) {
    if (const std::string lacking = captioner.missing(text); !lacking.empty())
      monitor.warn("the captions' fonts lack " + lacking + ".");
  });
}

}  // namespace baolero
