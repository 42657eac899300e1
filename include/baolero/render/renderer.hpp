#pragma once

#include <memory>
#include <string>

#include "baolero/core/image.hpp"
#include "baolero/core/result.hpp"
#include "baolero/stage/backdrop.hpp"
#include "baolero/stage/camera.hpp"

namespace baolero {

/// What draws the pictures. Both back ends give the same picture.
enum class RendererKind : std::uint8_t {
  automatic,  ///< Vulkan on a real GPU, and our rasteriser if there is none or it fails.
  cpu,        ///< Our rasteriser. No Vulkan driver is loaded.
  vulkan,     ///< On Mesa's software driver if there is no GPU.
};

/// Why an automatic renderer of this process last gave up the GPU. Empty if none has.
std::string gpu_failure();

/// Draws one avatar against a backdrop, with no window. If the avatar is a group with a set, the
/// set replaces the backdrop. One thread may use it at a time.
class Renderer {
 public:
  static Result<Renderer> create(std::shared_ptr<const Avatar> avatar, Size size,
                                 RendererKind kind = RendererKind::automatic);

  Renderer(Renderer&&) noexcept;
  Renderer& operator=(Renderer&&) noexcept;
  ~Renderer();

  std::string device_name() const;
  /// The back end that is in use, which is never `automatic`.
  RendererKind kind() const;

  Result<Image> draw(const TakeFrame& frame, const Camera& camera, const Backdrop& backdrop = {});

 private:
  struct State;
  explicit Renderer(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace baolero
