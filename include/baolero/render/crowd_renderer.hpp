#pragma once

#include "baolero/avatar/crowd.hpp"
#include "baolero/render/renderer.hpp"

namespace baolero {

/// What a camera shows in a picture of this size.
View view_of(const Camera& camera, Size size);

/// Draws a crowd of 3D avatars in a studio. The copies of one avatar that are at one mesh level are
/// instances of one draw for each material. One thread uses it at a time.
class CrowdRenderer {
 public:
  /// For the members that the crowd has now. It keeps their models, but not the crowd. Crowds are
  /// always drawn through Vulkan, so here the CPU means Mesa's software driver.
  static Result<CrowdRenderer> create(const Crowd& crowd, Size size,
                                      RendererKind kind = RendererKind::automatic);

  CrowdRenderer(CrowdRenderer&&) noexcept;
  CrowdRenderer& operator=(CrowdRenderer&&) noexcept;
  ~CrowdRenderer();

  /// Takes the crowd as it was last updated, for this camera. It may then move on while `draw`
  /// runs on another thread.
  Result<> stage(const Crowd& crowd, const Camera& camera, const Studio& studio = {});
  Result<Image> draw();

 private:
  struct State;
  explicit CrowdRenderer(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace baolero
