#include "passes.hpp"

namespace baolero::gpu {
namespace {

vk::Rect2D to_rect(Area area) {
  const glm::uvec2 sides = area.high - area.low;
  return {{area.low.x, area.low.y}, {sides.x, sides.y}};
}

}  // namespace

void run_pass(const Commands& commands, const Pass& pass, const std::function<void()>& record) {
  const vk::RenderingAttachmentInfo colour{
      .imageView = pass.colour->view,
      .imageLayout = vk::ImageLayout::eGeneral,
      .loadOp = pass.clear ? vk::AttachmentLoadOp::eClear : vk::AttachmentLoadOp::eDontCare};
  const vk::RenderingAttachmentInfo depth{
      .imageView = pass.depth ? *pass.depth->view : nullptr,
      .imageLayout = vk::ImageLayout::eGeneral,
      .loadOp = vk::AttachmentLoadOp::eClear,
      .storeOp = pass.keep_depth ? vk::AttachmentStoreOp::eStore : vk::AttachmentStoreOp::eDontCare,
      .clearValue = {.depthStencil = {1, 0}}};
  commands.beginRendering({.renderArea = to_rect(pass.area),
                           .layerCount = 1,
                           .colorAttachmentCount = 1,
                           .pColorAttachments = &colour,
                           .pDepthAttachment = &depth});
  const Vec2 sides(pass.size.width, pass.size.height);
  commands.setViewport(0, vk::Viewport{0, 0, sides.x, sides.y, 0, 1});
  commands.setScissor(0, to_rect(pass.area));
  record();
  commands.endRendering();
  barrier(commands);
}

void draw_plain(const Commands& commands, vk::Pipeline pipeline, std::uint32_t vertices,
                std::uint32_t instances) {
  commands.bindPipeline(vk::PipelineBindPoint::eGraphics, pipeline);
  commands.draw(vertices, instances, 0, 0);
}

void copy_out(const Commands& commands, const Target& target, Area area, const Buffer& buffer,
              vk::ImageAspectFlags aspect) {
  const auto [offset, extent] = to_rect(area);
  commands.copyImageToBuffer(target.image, vk::ImageLayout::eGeneral, buffer.handle,
                             vk::BufferImageCopy{.imageSubresource = {aspect, 0, 0, 1},
                                                 .imageOffset = {offset.x, offset.y, 0},
                                                 .imageExtent = {extent.width, extent.height, 1}});
}

ReadbackTarget::ReadbackTarget(const Device& device, Size its_size)
    : size(its_size),
      target(device.make_target(size, colour_format)),
      read_back(device.make_buffer(sizeof(Pixel) * pixel_count(size), BufferUse::eTransferDst,
                                   HostAccess::read)) {}

}  // namespace baolero::gpu
