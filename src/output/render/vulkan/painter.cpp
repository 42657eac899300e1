#include "painter.hpp"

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

Painter::Painter(const Device& device, const Pipelines& pipelines, const Avatar& avatar,
                 std::span<const DrawPart> parts, Size size)
    : pipelines_(&pipelines),
      avatar_(&avatar),
      textures_(device, avatar, largest_texture_px(avatar, size)) {
  using Type = vk::DescriptorType;
  const auto count = static_cast<std::uint32_t>(avatar.mesh.primitives.size());
  const std::array<vk::DescriptorPoolSize, 2> sizes{
      {{Type::eUniformBuffer, count},
       {Type::eCombinedImageSampler, count * std::uint32_t{slot_count}}}};
  pool_ = device.get().createDescriptorPool(
      {.flags = vk::DescriptorPoolCreateFlagBits::eFreeDescriptorSet,
       .maxSets = count,
       .poolSizeCount = sizes.size(),
       .pPoolSizes = sizes.data()});
  const auto pipeline_for = [&](const Variant& variant) {
    if (!variants_.contains(variant))
      variants_.emplace(variant, pipelines.make_variant(device.get(), variant));
    return *variants_.at(variant);
  };
  for (int i = 0; i < std::ssize(avatar.mesh.primitives); ++i) {
    const Material& material = avatar.mesh.primitives[i].material;
    const Variant surface = parts[i].surface;
    auto sets = device.get().allocateDescriptorSets({.descriptorPool = pool_,
                                                     .descriptorSetCount = 1,
                                                     .pSetLayouts = &*pipelines.material_layout});
    paints_.push_back(
        {device.make_buffer(sizeof(MaterialData), vk::BufferUsageFlagBits::eUniformBuffer,
                            HostAccess::write),
         std::move(sets[0])});
    const vk::DescriptorBufferInfo data{paints_[i].data.handle, 0, vk::WholeSize};
    EnumArray<Slot, vk::DescriptorImageInfo, slot_count> images;
    for (const Slot slot : all_slots)
      images[slot] =
          textures_.get(surface.has(slot) ? material.textures[slot] : TextureUse{}, slot);
    device.get().updateDescriptorSets(
        {vk::WriteDescriptorSet{.dstSet = paints_[i].set,
                                .descriptorCount = 1,
                                .descriptorType = Type::eUniformBuffer,
                                .pBufferInfo = &data},
         vk::WriteDescriptorSet{.dstSet = paints_[i].set,
                                .dstBinding = 1,
                                .descriptorCount = slot_count,
                                .descriptorType = Type::eCombinedImageSampler,
                                .pImageInfo = images.values.data()}},
        {});
  }
  for (const Stroke& stroke : list_strokes(avatar, parts))
    strokes_.push_back({stroke, pipeline_for(stroke.variant)});
}

void Painter::update(const TakeFrame& frame) const {
  for (int i = 0; i < std::ssize(paints_); ++i) {
    const MaterialData data = material_at(*avatar_, i, frame);
    paints_[i].data.write(std::span(&data, 1));
  }
}

void Painter::draw(const vk::raii::CommandBuffer& commands, const Ready& stroke,
                   const Copies& copies) const {
  if (copies.count == 0 || copies.range.index_count == 0) return;
  constexpr auto graphics = vk::PipelineBindPoint::eGraphics;
  commands.bindPipeline(graphics, stroke.pipeline);
  commands.bindDescriptorSets(graphics, pipelines_->layout, 1, *paints_[stroke.primitive].set, {});
  commands.drawIndexed(copies.range.index_count, copies.count, copies.range.first_index,
                       copies.first_vertex, copies.first);
}

void Painter::draw(const vk::raii::CommandBuffer& commands, bool blended) const {
  for (const Ready& stroke : strokes_)
    if ((stroke.order >= first_blended) == blended) draw(commands, stroke, {stroke.range});
}

void Painter::draw(const vk::raii::CommandBuffer& commands, bool blended,
                   const std::function<Copies(int, bool)>& choose) const {
  for (const Ready& stroke : strokes_)
    if ((stroke.order >= first_blended) == blended)
      draw(commands, stroke, choose(stroke.primitive, stroke.variant.is(Feature::outline)));
}

}  // namespace baolero::gpu
