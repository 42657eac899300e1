#pragma once

#include "baolero/rig/take.hpp"
#include "material_data.hpp"
#include "pipelines.hpp"
#include "strokes.hpp"
#include "textures.hpp"

namespace baolero::gpu {

/// Draws an avatar's primitives and their outlines in order, each with its material.
class Painter {
 public:
  /// The device, pipelines and avatar must outlive it.
  Painter(const Device& device, const Pipelines& pipelines, const Avatar& avatar,
          std::span<const DrawPart> parts, Size size);

  /// Brings the materials to a frame's expressions and time.
  void update(const TakeFrame& frame) const;
  /// Inside a pass, with the mesh's buffers bound. It draws either all that is solid or the rest.
  void draw(const vk::raii::CommandBuffer& commands, bool blended) const;

  struct Copies {
    Draw range;
    std::int32_t first_vertex = 0;
    std::uint32_t first = 0, count = 1;
  };
  /// The same for the triangles and instances that `choose` gives each surface and outline.
  void draw(const vk::raii::CommandBuffer& commands, bool blended,
            const std::function<Copies(int primitive, bool outline)>& choose) const;

 private:
  struct Paint {
    Buffer data;
    vk::raii::DescriptorSet set;
  };
  struct Ready : Stroke {
    vk::Pipeline pipeline;
  };

  void draw(const vk::raii::CommandBuffer& commands, const Ready& stroke,
            const Copies& copies) const;

  const Pipelines* pipelines_;
  const Avatar* avatar_;
  Textures textures_;
  vk::raii::DescriptorPool pool_ = nullptr;
  std::vector<Paint> paints_;
  std::map<Variant, vk::raii::Pipeline> variants_;
  std::vector<Ready> strokes_;
};

}  // namespace baolero::gpu
