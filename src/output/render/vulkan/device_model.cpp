#include "device_model.hpp"

#include <algorithm>
#include <bit>

namespace baolero::gpu {

namespace {

/// Twice the picture's shorter side, or once for an avatar whose textures would fill the memory.
int largest_texture_px(const Avatar& avatar, Size size) {
  constexpr std::size_t heavy_pixels = 24 << 20;
  std::size_t pixels = 0;
  for (const Texture& texture : avatar.textures) pixels += texture.image.pixels.size();
  const unsigned times = pixels > heavy_pixels ? 1 : 2;
  return std::clamp<int>(std::bit_ceil(times * std::min(size.width, size.height)), 1024, 4096);
}

}  // namespace

DeviceModel::DeviceModel(const Device& device, const Pipelines& pipelines, const Model& model,
                         Size size)
    : rest(
          device.upload(model.mesh.vertices, BufferUse::eStorageBuffer | BufferUse::eVertexBuffer)),
      deltas(device.upload(model.mesh.deltas, BufferUse::eStorageBuffer)),
      paint(device.upload(model.mesh.paint, BufferUse::eVertexBuffer)),
      indices(device.upload(model.mesh.indices, BufferUse::eIndexBuffer)),
      textures(device, *model.avatar, largest_texture_px(*model.avatar, size)) {
  using Type = vk::DescriptorType;
  const auto count = static_cast<std::uint32_t>(model.mesh.parts.size());
  const std::array<vk::DescriptorPoolSize, 2> sizes{
      {{Type::eStorageBuffer, 2 * count},
       {Type::eCombinedImageSampler, count * std::uint32_t{slot_count}}}};
  pool = device.get().createDescriptorPool(
      {.flags = vk::DescriptorPoolCreateFlagBits::eFreeDescriptorSet,
       .maxSets = count,
       .poolSizeCount = sizes.size(),
       .pPoolSizes = sizes.data()});
  const std::vector layouts(count, *pipelines.primitive_layout);
  sets = device.get().allocateDescriptorSets(
      {.descriptorPool = pool, .descriptorSetCount = count, .pSetLayouts = layouts.data()});
  const std::array<vk::DescriptorBufferInfo, 2> buffers{
      {{rest.handle, 0, vk::WholeSize}, {deltas.handle, 0, vk::WholeSize}}};
  for (std::size_t i = 0; i < count; ++i) {
    const Material& material = model.avatar->mesh.primitives[i].material;
    EnumArray<Slot, vk::DescriptorImageInfo, slot_count> images;
    for (const Slot slot : all_slots)
      images[slot] = textures.get(
          model.mesh.parts[i].surface.has(slot) ? material.textures[slot] : TextureUse{}, slot);
    device.get().updateDescriptorSets(
        {vk::WriteDescriptorSet{.dstSet = sets[i],
                                .descriptorCount = buffers.size(),
                                .descriptorType = Type::eStorageBuffer,
                                .pBufferInfo = buffers.data()},
         vk::WriteDescriptorSet{.dstSet = sets[i],
                                .dstBinding = 2,
                                .descriptorCount = slot_count,
                                .descriptorType = Type::eCombinedImageSampler,
                                .pImageInfo = images.values.data()}},
        {});
  }
}

}  // namespace baolero::gpu
