#pragma once

#include <map>

#include "gpu.hpp"
#include "material_data.hpp"

namespace baolero::gpu {

/// Shaders encode sRGB themselves, more cheaply than lavapipe would. So, as in three-vrm,
/// materials blend in sRGB.
inline constexpr vk::Format colour_format = vk::Format::eR8G8B8A8Unorm;
inline constexpr vk::Format depth_format = vk::Format::eD32Sfloat;
inline constexpr vk::Format shadow_format = vk::Format::eR8Unorm;
/// The grid of backdrop.vert.
inline constexpr std::uint32_t backdrop_vertices = 12 * 20 * 6;
inline constexpr auto material_stages =
    vk::ShaderStageFlagBits::eVertex | vk::ShaderStageFlagBits::eFragment;

/// All pipelines, and the descriptor set that they share for a frame. A second set holds the mesh
/// and textures of one primitive.
struct Pipelines {
  explicit Pipelines(const vk::raii::Device& device);

  /// Points the frame's set at its buffers, then its images, in the order of the shaders' bindings.
  void attach(const vk::raii::Device& device, std::span<const vk::Buffer, 6> buffers,
              std::span<const vk::ImageView, 2> images) const;
  /// Each is made when it is first asked for.
  vk::Pipeline for_variant(const vk::raii::Device& device, const Variant& variant);

  vk::raii::Sampler sampler = nullptr;
  vk::raii::DescriptorSetLayout primitive_layout = nullptr;
  vk::raii::DescriptorSetLayout set_layout = nullptr;
  vk::raii::DescriptorPool pool = nullptr;
  vk::raii::DescriptorSet set = nullptr;
  vk::raii::PipelineLayout layout = nullptr;
  vk::raii::Pipeline skin = nullptr;
  vk::raii::Pipeline shadow = nullptr;
  vk::raii::Pipeline blur_across = nullptr;
  vk::raii::Pipeline blur_down = nullptr;

  vk::raii::Pipeline backdrop = nullptr;
  /// The shadow map and a crowd's blobs, on the backdrop's floor and then on a set.
  std::vector<vk::raii::Pipeline> floor_shadow, blob;
  std::map<Variant, vk::raii::Pipeline> variants;
};

}  // namespace baolero::gpu
