#include <array>

#include "device_model.hpp"
#include "drawer.hpp"

namespace baolero::gpu {
namespace {

constexpr auto graphics = vk::PipelineBindPoint::eGraphics;
constexpr auto compute = vk::PipelineBindPoint::eCompute;

class VulkanDrawer final : public MeshDrawer {
 public:
  explicit VulkanDrawer(Size size) : size_(size) {}

  std::string name() const override { return device_.name(); }
  void forget(const Model& model) override { models_.erase(&model); }

  std::span<const float> depths() const override {
    return {static_cast<const float*>(read_depths_.mapped), pixel_count(actors_.size)};
  }

  Image draw(const FramePlan& plan) override {
    const bool on_backdrop = plan.ground == FramePlan::Ground::backdrop;
    send(plan);
    device_.run([&](const Commands& commands) {
      for (const auto point : {compute, graphics})
        commands.bindDescriptorSets(point, pipelines_.layout, 0, *pipelines_.set, 0u);
      skin(commands, plan);
      if (!plan.shadow_area.empty()) draw_shadow_map(commands, plan);
      if (!plan.actor_area.empty()) draw_actors(commands, plan);
      if (on_backdrop) draw_backdrop(commands, plan);
    });
    Image image = on_backdrop ? enlarge(backdrop_.pixels(), size_) : blank_picture(size_, plan);
    if (!plan.actor_area.empty()) resolve_over(image, plan.actor_area, actors_.pixels());
    return image;
  }

 private:
  /// Makes a buffer anew if it is too small. It is never left empty.
  void make_room(Buffer& buffer, std::size_t bytes, vk::BufferUsageFlags use,
                 HostAccess access) const {
    if (buffer.handle && buffer.bytes >= bytes) return;
    buffer = device_.make_buffer(std::max(bytes + bytes / 4, sizeof(MaterialData)), use, access);
  }

  template <class T>
  void fill(Buffer& buffer, const std::vector<T>& values, BufferUse use) const {
    make_room(buffer, values.size() * sizeof(T), use, HostAccess::write);
    buffer.write(std::span(values));
  }

  /// Puts the plan's lists on the device, and any model that is not there yet.
  void send(const FramePlan& plan) {
    for (const InstanceGroup& group : plan.groups)
      models_.try_emplace(group.model, device_, pipelines_, *group.model, size_);
    fill(frame_, std::vector{plan.data}, BufferUse::eUniformBuffer);
    fill(materials_, plan.materials, BufferUse::eUniformBuffer);
    fill(weights_, plan.weights, BufferUse::eStorageBuffer);
    fill(instances_, plan.instances, BufferUse::eStorageBuffer);
    fill(blobs_, plan.blobs, BufferUse::eVertexBuffer);
    make_room(joints_, plan.joints.size() * sizeof(glm::mat3x4), BufferUse::eStorageBuffer,
              HostAccess::write);
    std::ranges::transform(plan.joints, static_cast<glm::mat3x4*>(joints_.mapped),
                           [](const Mat4& matrix) { return glm::mat3x4(glm::transpose(matrix)); });
    make_room(posed_, plan.posed_vertices * sizeof(PosedVertex),
              BufferUse::eStorageBuffer | BufferUse::eVertexBuffer, HostAccess::none);
    if (plan.keeps_depth)
      make_room(read_depths_, sizeof(float) * pixel_count(actors_.size), BufferUse::eTransferDst,
                HostAccess::read);
    pipelines_.attach(device_.get(),
                      std::array{frame_.handle, materials_.handle, posed_.handle, joints_.handle,
                                 weights_.handle, instances_.handle},
                      std::array{*shadow_.view, *half_blurred_.view});
  }

  void skin(const Commands& commands, const FramePlan& plan) const {
    commands.bindPipeline(compute, pipelines_.skin);
    for (const InstanceGroup& group : plan.groups) {
      if (group.model->levels) continue;
      commands.bindDescriptorSets(compute, pipelines_.layout, 1, *models_.at(group.model).sets[0],
                                  {});
      commands.pushConstants<std::uint32_t>(pipelines_.layout, vk::ShaderStageFlagBits::eCompute, 0,
                                            group.first);
      commands.dispatch((group.model->mesh.vertices.size() + 63) / 64, 1, 1);
    }
    barrier(commands);
  }

  void bind_mesh(const Commands& commands, const FramePlan& plan,
                 const InstanceGroup& group) const {
    const DeviceModel& model = models_.at(group.model);
    const vk::DeviceSize offset = sizeof(PosedVertex) * plan.instances[group.first].first_posed;
    commands.bindVertexBuffers(
        0, {group.model->levels ? model.rest.handle : posed_.handle, model.paint.handle},
        {offset, vk::DeviceSize{0}});
    commands.bindIndexBuffer(model.indices.handle, 0, vk::IndexType::eUint32);
  }

  void draw_shadow_map(const Commands& commands, const FramePlan& plan) const {
    const Area area = plan.shadow_area;
    run_pass(commands, {.colour = &shadow_, .size = shadow_size, .area = area, .clear = true}, [&] {
      commands.bindPipeline(graphics, pipelines_.shadow);
      for (const InstanceGroup& group : plan.groups) {
        const Draw& coarse = group.model->mesh.shadow;
        if (group.model->levels || coarse.index_count == 0) continue;
        bind_mesh(commands, plan, group);
        commands.drawIndexed(coarse.index_count, 1, coarse.first_index, 0, 0);
      }
    });
    run_pass(commands, {&half_blurred_, shadow_size, area},
             [&] { draw_plain(commands, pipelines_.blur_across, 3); });
    run_pass(commands, {&shadow_, shadow_size, area},
             [&] { draw_plain(commands, pipelines_.blur_down, 3); });
  }

  void darken_ground(const Commands& commands, const FramePlan& plan) const {
    const std::size_t in_set = plan.ground == FramePlan::Ground::set ? 1 : 0;
    if (!plan.shadow_area.empty()) draw_plain(commands, pipelines_.floor_shadow[in_set], 6);
    if (plan.blobs.empty()) return;
    commands.bindVertexBuffers(0, blobs_.handle, vk::DeviceSize{0});
    draw_plain(commands, pipelines_.blob[in_set], 6, plan.blobs.size());
  }

  void draw_calls(const Commands& commands, const FramePlan& plan,
                  std::span<const DrawCall> calls) {
    for (const DrawCall& call : calls) {
      const DeviceModel& model = models_.at(call.group->model);
      bind_mesh(commands, plan, *call.group);
      commands.bindPipeline(graphics, pipelines_.for_variant(device_.get(), call.stroke->variant));
      commands.bindDescriptorSets(
          graphics, pipelines_.layout, 0, {*pipelines_.set, *model.sets[call.stroke->primitive]},
          static_cast<std::uint32_t>(sizeof(MaterialData) * call.material()));
      commands.drawIndexed(call.range().index_count, call.count, call.range().first_index, 0,
                           call.group->first);
    }
  }

  void draw_actors(const Commands& commands, const FramePlan& plan) {
    const Area fine{2 * plan.actor_area.low, 2 * plan.actor_area.high};
    run_pass(commands, {&actors_.target, actors_.size, fine, true, &depth_, plan.keeps_depth}, [&] {
      draw_calls(commands, plan, plan.solid);
      if (plan.ground == FramePlan::Ground::set) darken_ground(commands, plan);
      draw_calls(commands, plan, plan.blended);
    });
    copy_out(commands, actors_.target, fine, actors_.read_back);
    if (plan.keeps_depth)
      copy_out(commands, depth_, fine, read_depths_, vk::ImageAspectFlagBits::eDepth);
  }

  void draw_backdrop(const Commands& commands, const FramePlan& plan) const {
    run_pass(commands, {&backdrop_.target, backdrop_.size}, [&] {
      draw_plain(commands, pipelines_.backdrop, backdrop_vertices);
      darken_ground(commands, plan);
    });
    copy_out(commands, backdrop_.target, whole(backdrop_.size), backdrop_.read_back);
  }

  static constexpr Size shadow_size{shadow_side_px, shadow_side_px};

  Size size_;
  Device device_;
  Pipelines pipelines_{device_.get()};
  std::map<const Model*, DeviceModel> models_;
  Buffer frame_, materials_, joints_, weights_, instances_, blobs_, posed_, read_depths_;
  Target shadow_ = device_.make_target(shadow_size, shadow_format);
  Target half_blurred_ = device_.make_target(shadow_size, shadow_format);
  /// The actors are drawn at twice the size, in their own area only. On lavapipe that and
  /// `resolve_over` take less than half as long as multisampling.
  ReadbackTarget actors_{device_, {2 * size_.width, 2 * size_.height}};
  Target depth_ = device_.make_target(actors_.size, depth_format);
  /// The backdrop is all soft gradients, so half the size will do.
  ReadbackTarget backdrop_{device_, half_size(size_)};
};

}  // namespace

std::unique_ptr<MeshDrawer> make_vulkan_drawer(Size size) {
  return std::make_unique<VulkanDrawer>(size);
}

}  // namespace baolero::gpu
