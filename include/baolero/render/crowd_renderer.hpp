#pragma once

#include "baolero/avatar/crowd.hpp"
#include "baolero/render/renderer.hpp"

namespace baolero {

/// The `View` that `Crowd::update` needs, for a camera and a picture size.
View view_of(const Camera& camera, Size size);

/// Draws a crowd of 3D avatars against a backdrop. Members with the same avatar and mesh level are
/// instanced, with one draw for each material. One thread may use it at a time.
class CrowdRenderer {
 public:
  /// Makes a renderer for the crowd's current members. It keeps their models, but not the crowd.
  /// Crowds are always drawn through Vulkan, so here the CPU means Mesa's software driver.
  static Result<CrowdRenderer> create(const Crowd& crowd, Size size,
                                      RendererKind kind = RendererKind::automatic);

  CrowdRenderer(CrowdRenderer&&) noexcept;
  CrowdRenderer& operator=(CrowdRenderer&&) noexcept;
  ~CrowdRenderer();

  /// Copies the crowd's current poses for the next `draw`. The crowd may then be updated while
  /// `draw` runs on another thread.
  Result<> stage(const Crowd& crowd, const Camera& camera, const Backdrop& backdrop = {});
  Result<Image> draw();

 private:
  struct State;
  explicit CrowdRenderer(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace baolero
