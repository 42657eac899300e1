#pragma once

#include "baolero/media/background.hpp"
#include "baolero/media/captions.hpp"
#include "baolero/stage/film.hpp"

namespace baolero {

/// Finishes what a renderer drew. Every picture passes through here, in a film, a preview or a live
/// show, so an effect that is added here is on all of them. One thread may use it at a time.
class Compositor {
 public:
  /// Adds the background, the fade, the overlays and the caption, in that order. It is quickest if
  /// the scenes come in order of time.
  Result<Image> finish(Image picture, const SceneFrame& scene);

 private:
  Result<> add_background(Image& picture, const SceneFrame& scene);
  Result<> add_caption(Image& picture, const SceneFrame& scene);

  std::string background_name_;
  std::optional<Background> background_;
  std::optional<Captioner> captioner_;
};

/// Warns of any characters in a film's captions that no font has.
Result<> warn_of_missing_glyphs(const Film& film, const Monitor& monitor);

}  // namespace baolero
