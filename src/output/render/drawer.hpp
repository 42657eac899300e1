#pragma once

#include "frame_plan.hpp"

namespace baolero::gpu {

/// A back end. It draws what is 3D: the backdrop or set, the shadows and the meshes, with two by
/// two samples a pixel.
class MeshDrawer {
 public:
  virtual ~MeshDrawer() = default;

  virtual std::string name() const = 0;
  /// It keeps what it needs of each model in the plan, until `forget`.
  virtual Image draw(const FramePlan& plan) = 0;
  virtual void forget(const Model& model) = 0;
  /// Of each sample of the last picture, if its plan kept them.
  virtual std::span<const float> depths() const = 0;
};

/// This one throws if there is no device, and whenever the device fails.
std::unique_ptr<MeshDrawer> make_vulkan_drawer(Size size);
std::unique_ptr<MeshDrawer> make_raster_drawer(Size size);

/// Whether a Vulkan drawer would be more than software.
bool has_real_gpu();

/// A picture with no backdrop in it: clear, or what shows through a gap in a set.
Image blank_picture(Size size, const FramePlan& plan);

}  // namespace baolero::gpu
