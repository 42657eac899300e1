#include "textures.hpp"

#include <algorithm>

#include "mipmaps.hpp"

namespace baolero::gpu {
namespace {

Target upload(const Device& device, const Image& source, bool colour, int max_side_px) {
  const std::vector<Image> smaller = make_mipmaps(source, colour);
  std::vector<const Image*> levels{&source};
  for (const Image& image : smaller) levels.push_back(&image);
  std::erase_if(levels, [&](const Image* image) {
    return std::max(image->size.width, image->size.height) > max_side_px;
  });

  // Shaders decode sRGB after filtering, as lavapipe would do it for every texel before.
  Target target = device.make_target(levels[0]->size, vk::Format::eR8G8B8A8Unorm, levels.size());
  std::vector<Buffer> staged;
  device.run([&](const vk::raii::CommandBuffer& commands) {
    for (std::uint32_t level = 0; level < levels.size(); ++level) {
      const glm::uvec2 sides(levels[level]->size.width, levels[level]->size.height);
      staged.push_back(device.upload(levels[level]->pixels, vk::BufferUsageFlagBits::eTransferSrc));
      commands.copyBufferToImage(
          staged.back().handle, target.image, vk::ImageLayout::eGeneral,
          vk::BufferImageCopy{.imageSubresource = {vk::ImageAspectFlagBits::eColor, level, 0, 1},
                              .imageExtent = {sides.x, sides.y, 1}});
    }
  });
  return target;
}

/// The actor is drawn at twice the size, which hides the step from one mipmap to the next. So the
/// nearest is taken, at half the cost of mixing two.
vk::raii::Sampler make_sampler(const Device& device, const Sampler& sampler) {
  using Mode = vk::SamplerAddressMode;
  constexpr EnumArray<Wrap, Mode, 3> modes{
      {Mode::eRepeat, Mode::eMirroredRepeat, Mode::eClampToEdge}};
  const auto filter = [](bool smooth) {
    return smooth ? vk::Filter::eLinear : vk::Filter::eNearest;
  };
  return device.get().createSampler({.magFilter = filter(sampler.smooth_near),
                                     .minFilter = filter(sampler.smooth_far),
                                     .addressModeU = modes[sampler.across],
                                     .addressModeV = modes[sampler.down],
                                     .maxLod = sampler.mipmaps ? vk::LodClampNone : 0.25f});
}

}  // namespace

vk::DescriptorImageInfo Textures::get(const TextureUse& use, Slot slot) {
  const std::pair key(use.texture, use.used() && holds_colour(slot));
  const Image white({1, 1}, {255, 255, 255, 255});
  if (!images_.contains(key))
    images_.emplace(key, upload(*device_, use.used() ? avatar_->textures[use.texture].image : white,
                                key.second, max_side_px_));
  if (!samplers_.contains(use.sampler))
    samplers_.emplace(use.sampler, make_sampler(*device_, use.sampler));
  return {samplers_.at(use.sampler), images_.at(key).view, vk::ImageLayout::eGeneral};
}

}  // namespace baolero::gpu
