#include <array>

#include "baolero/core/filter.hpp"
#include "drawer.hpp"
#include "painter.hpp"
#include "passes.hpp"

namespace baolero::gpu {
namespace {

struct VulkanDrawer final : MeshDrawer {
  const Avatar* avatar;
  const MeshData& mesh;
  Size size;
  bool mixed;
  /// The actor is drawn at twice the size, in its own area only. On lavapipe that and
  /// `resolve_over` take less than half as long as multisampling.
  Size fine_size{2 * size.width, 2 * size.height};
  /// The backdrop is all soft gradients, so half the size will do.
  Size backdrop_size = half_size(size);

  Size shadow_size{mesh.shadow_side_px, mesh.shadow_side_px};

  Device device{};

  Pipelines pipelines{device.get(), mesh.has_set};
  Painter painter{device, pipelines, *avatar, mesh.parts, size};

  Buffer frame_buffer =
      device.make_buffer(sizeof(FrameData), BufferUse::eUniformBuffer, HostAccess::write);
  Buffer rest = device.upload(mesh.vertices, BufferUse::eStorageBuffer);
  Buffer deltas = device.upload(mesh.deltas, BufferUse::eStorageBuffer);
  Buffer joints = device.upload(std::vector<glm::mat3x4>(avatar->skeleton.joints.size()),
                                BufferUse::eStorageBuffer);
  Buffer weights =
      device.upload(std::vector<float>(avatar->mesh.morphs.size()), BufferUse::eStorageBuffer);
  Buffer indices = device.upload(mesh.indices, BufferUse::eIndexBuffer);
  Buffer posed =
      device.make_buffer(mesh.vertices.size() * sizeof(PosedVertex),
                         BufferUse::eStorageBuffer | BufferUse::eVertexBuffer, HostAccess::none);
  Buffer paint = device.upload(mesh.paint, BufferUse::eVertexBuffer);
  Buffer read_depths = device.make_buffer(sizeof(float) * (mixed ? pixel_count(fine_size) : 1),
                                          BufferUse::eTransferDst, HostAccess::read);
  Target shadow = device.make_target(shadow_size, shadow_format);
  Target half_blurred = device.make_target(shadow_size, shadow_format);
  ReadbackTarget actor{device, fine_size};
  Target depth = device.make_target(fine_size, depth_format);
  ReadbackTarget backdrop_target{device, backdrop_size};

  explicit VulkanDrawer(const RenderAsset& subject)
      : avatar(subject.avatar.get()), mesh(subject.mesh), size(subject.size), mixed(subject.mixed) {
    pipelines.attach(device.get(),
                     std::array{frame_buffer.handle, rest.handle, deltas.handle, joints.handle,
                                weights.handle, posed.handle},
                     std::array{*shadow.view, *half_blurred.view});
  }

  void skin(const Commands& commands) const {
    for (const auto point : {vk::PipelineBindPoint::eCompute, vk::PipelineBindPoint::eGraphics})
      commands.bindDescriptorSets(point, pipelines.layout, 0, *pipelines.set, {});
    commands.bindPipeline(vk::PipelineBindPoint::eCompute, pipelines.skin);
    commands.dispatch((mesh.vertices.size() + 63) / 64, 1, 1);
    barrier(commands);
    commands.bindVertexBuffers(0, {posed.handle, paint.handle},
                               {vk::DeviceSize{0}, vk::DeviceSize{0}});
    commands.bindIndexBuffer(indices.handle, 0, vk::IndexType::eUint32);
  }

  void draw_shadow(const Commands& commands, Area area) const {
    if (area.empty()) return;
    run_pass(commands, {.colour = &shadow, .size = shadow_size, .area = area, .clear = true}, [&] {
      commands.bindPipeline(vk::PipelineBindPoint::eGraphics, pipelines.shadow);
      commands.drawIndexed(mesh.shadow.index_count, 1, mesh.shadow.first_index, 0, 0);
    });
    run_pass(commands, {&half_blurred, shadow_size, area},
             [&] { draw_plain(commands, pipelines.blur_across, 3); });
    run_pass(commands, {&shadow, shadow_size, area},
             [&] { draw_plain(commands, pipelines.blur_down, 3); });
  }

  void draw_actor(const Commands& commands, Area area, bool with_shadow) const {
    if (area.empty()) return;
    const Area fine{2 * area.low, 2 * area.high};
    run_pass(commands, {&actor.target, fine_size, fine, true, &depth, mixed}, [&] {
      painter.draw(commands, false);
      if (with_shadow) draw_plain(commands, pipelines.set_shadow, 6);
      painter.draw(commands, true);
    });
    copy_out(commands, actor.target, fine, actor.read_back);
    if (mixed) copy_out(commands, depth, fine, read_depths, vk::ImageAspectFlagBits::eDepth);
  }

  void draw_backdrop(const Commands& commands) const {
    run_pass(commands, {&backdrop_target.target, backdrop_size}, [&] {
      draw_plain(commands, pipelines.backdrop, backdrop_vertices);
      draw_plain(commands, pipelines.floor_shadow, 6);
    });
    copy_out(commands, backdrop_target.target, whole(backdrop_size), backdrop_target.read_back);
  }

  std::string name() const override { return device.name(); }

  std::span<const float> depths() const override {
    return {static_cast<const float*>(read_depths.mapped), mixed ? pixel_count(fine_size) : 0};
  }

  Image draw(const TakeFrame& frame, std::span<const Mat4> matrices, const FramePlan& plan,
             const Backdrop& backdrop) override {
    frame_buffer.write(std::span<const FrameData>(&plan.data, 1));
    painter.update(frame);
    const auto rows = tabulate(
        matrices.size(), [&](std::size_t i) { return glm::mat3x4(glm::transpose(matrices[i])); });
    joints.write(std::span(rows));
    weights.write(std::span(frame.morph_weights));

    const bool in_set = backdrop.visible && mesh.has_set;
    const bool in_backdrop = backdrop.visible && !in_set;
    device.run([&](const Commands& commands) {
      skin(commands);
      if (backdrop.visible) draw_shadow(commands, plan.shadow_area);
      draw_actor(commands, plan.actor_area, in_set);
      if (in_backdrop) draw_backdrop(commands);
    });

    Image image =
        in_backdrop ? enlarge(backdrop_target.pixels(), size) : blank_picture(size, backdrop);
    if (!plan.actor_area.empty()) resolve_over(image, plan.actor_area, actor.pixels());
    return image;
  }
};

}  // namespace

std::unique_ptr<MeshDrawer> make_vulkan_drawer(const RenderAsset& subject) {
  return std::make_unique<VulkanDrawer>(subject);
}

}  // namespace baolero::gpu
