#pragma once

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

/// The pipelines that every avatar needs, and the descriptor set that they share.
struct Pipelines {
  Pipelines(const vk::raii::Device& device, bool has_set);

  /// Points the set at its buffers, then its images, in the order of the shaders' bindings.
  void attach(const vk::raii::Device& device, std::span<const vk::Buffer, 6> buffers,
              std::span<const vk::ImageView> images) const;

  vk::raii::Pipeline make_variant(const vk::raii::Device& device, const Variant& variant) const;
  /// For the shadows of a crowd.
  vk::raii::Pipeline make_blob(const vk::raii::Device& device) const;

  vk::raii::Sampler sampler = nullptr;
  vk::raii::DescriptorSetLayout material_layout = nullptr;
  vk::raii::DescriptorSetLayout set_layout = nullptr;
  vk::raii::DescriptorPool pool = nullptr;
  vk::raii::DescriptorSet set = nullptr;
  vk::raii::PipelineLayout layout = nullptr;
  vk::raii::Pipeline skin = nullptr;
  vk::raii::Pipeline shadow = nullptr;
  vk::raii::Pipeline blur_across = nullptr;
  vk::raii::Pipeline blur_down = nullptr;

  vk::raii::Pipeline backdrop = nullptr;
  vk::raii::Pipeline floor_shadow = nullptr;
  vk::raii::Pipeline set_shadow = nullptr;
};

}  // namespace baolero::gpu
