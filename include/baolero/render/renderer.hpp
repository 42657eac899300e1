#pragma once

#include <string>

#include "baolero/core/monitor.hpp"
#include "baolero/core/pimpl.hpp"
#include "baolero/stage/scene.hpp"

namespace baolero {

/// What draws the pictures. Both back ends give the same picture.
enum class RendererKind : std::uint8_t {
  automatic,  ///< Vulkan on a real GPU, and our rasteriser if there is none or it fails.
  cpu,        ///< Our rasteriser. No Vulkan driver is loaded.
  vulkan,     ///< On Mesa's software driver if there is no GPU.
};

/// Draws scenes, with no window. It prepares a model when it first meets it, and all instances of
/// the model share that. One thread may use it at a time.
class Renderer {
 public:
  static Result<Renderer> create(Size size, RendererKind kind = RendererKind::automatic);

  /// Draws the instances, their shadows and the backdrop. A set among the instances replaces the
  /// backdrop's wall and floor. The rest of the scene is left to the `Compositor`.
  Result<Image> draw(const SceneFrame& scene);

  std::string device_name() const;
  /// The back end that is in use, which is never `automatic`.
  RendererKind kind() const;
  /// Why an automatic renderer has given up the GPU. Empty if it has not.
  const std::string& gpu_failure() const;
  /// Says so if it has, and returns whether it has.
  bool warn_of_gpu_failure(const Monitor& monitor) const;

 private:
  struct State;
  explicit Renderer(Pimpl<State> state) : state_(std::move(state)) {}

  Pimpl<State> state_;
};

}  // namespace baolero
