#pragma once

#include <memory>
#include <string>

#include "baolero/core/image.hpp"
#include "baolero/core/result.hpp"
#include "baolero/stage/camera.hpp"
#include "baolero/stage/studio.hpp"

namespace baolero {

/// Where vertices are morphed and skinned. Naming a place also has Vulkan draw, even with no GPU,
/// where our own rasteriser is faster. All give the same picture.
enum class Skinning : std::uint8_t { automatic, gpu, cpu };

/// Draws one avatar in a studio, with no window: on a GPU if there is one, or else on the CPU.
/// If it is a group with a set, the set is the studio. One thread uses it at a time.
class Renderer {
 public:
  static Result<Renderer> create(std::shared_ptr<const Avatar> avatar, Size size,
                                 Skinning skinning = Skinning::automatic);

  Renderer(Renderer&&) noexcept;
  Renderer& operator=(Renderer&&) noexcept;
  ~Renderer();

  std::string device_name() const;
  /// The one in use. Left to itself, it is the GPU if the device really is one.
  Skinning skinning() const;

  Result<Image> draw(const TakeFrame& frame, const Camera& camera, const Studio& studio = {});

 private:
  struct State;
  explicit Renderer(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace baolero
