#pragma once

#include "baolero/render/renderer.hpp"

namespace baolero {

/// Draws a game's `Crowd`, which has no film around it, in two steps that may be on two threads.
class CrowdRenderer {
 public:
  /// It can draw any crowd, whatever members this one has.
  static Result<CrowdRenderer> create(const Crowd& /*crowd*/, Size size,
                                      RendererKind kind = RendererKind::automatic) {
    return Renderer::create(size, kind).transform([](Renderer&& renderer) {
      return CrowdRenderer(std::move(renderer));
    });
  }

  /// Copies the crowd's current poses for the next `draw`. The crowd may then be updated while
  /// `draw` runs on another thread.
  Result<> stage(const Crowd& crowd, const Camera& camera, const Backdrop& backdrop = {}) {
    scene_ = {instances_of(crowd), camera, backdrop};
    return {};
  }

  Result<Image> draw() { return renderer_.draw(scene_); }

 private:
  explicit CrowdRenderer(Renderer renderer) : renderer_(std::move(renderer)) {}

  Renderer renderer_;
  SceneFrame scene_;
};

}  // namespace baolero
