#pragma once

#include "baolero/render/renderer.hpp"
#include "files.hpp"

namespace baolero::test {

/// Draws scenes of one avatar.
class AvatarRenderer {
 public:
  AvatarRenderer(std::shared_ptr<const Avatar> avatar, Size size,
                 RendererKind kind = RendererKind::automatic)
      : avatar_(std::move(avatar)), renderer_(must(Renderer::create(size, kind))) {}

  RendererKind kind() const { return renderer_.kind(); }

  Image draw(const TakeFrame& frame, const Camera& camera, const Backdrop& backdrop = {}) {
    return must(renderer_.draw({{{avatar_, frame}}, camera, backdrop}));
  }

 private:
  std::shared_ptr<const Avatar> avatar_;
  Renderer renderer_;
};

}  // namespace baolero::test
