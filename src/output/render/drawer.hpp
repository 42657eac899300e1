#pragma once

#include <memory>
#include <string>

#include "baolero/rig/take.hpp"
#include "shader_data.hpp"

namespace baolero::gpu {

/// What both ways of drawing start from. It must outlive them.
struct RenderAsset {
  std::shared_ptr<const Avatar> avatar;
  Size size;
  MeshData mesh = pack_mesh(*avatar);
  bool has_3d = !std::ranges::all_of(avatar->mesh.primitives,
                                     [](const Primitive& part) { return part.material.unseen; });
  /// 2D figures stand among the rest, so its depth is kept.
  bool mixed = has_3d && !avatar->cutouts.empty();
};

/// Draws what is 3D: the backdrop or set, the shadow and the mesh, with two by two samples a pixel.
class MeshDrawer {
 public:
  virtual ~MeshDrawer() = default;

  virtual std::string name() const = 0;
  virtual Image draw(const TakeFrame& frame, std::span<const Mat4> skin_matrices,
                     const FramePlan& plan, const Backdrop& backdrop) = 0;
  /// Of each sample of the last picture, if the subject is mixed.
  virtual std::span<const float> depths() const = 0;
};

/// Throws if there is no device.
std::unique_ptr<MeshDrawer> make_vulkan_drawer(const RenderAsset& subject);
std::unique_ptr<MeshDrawer> make_raster_drawer(const RenderAsset& subject);

/// A picture with no backdrop in it: clear, or what shows through a gap in a set.
Image blank_picture(Size size, const Backdrop& backdrop);

}  // namespace baolero::gpu
