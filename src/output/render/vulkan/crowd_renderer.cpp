#include "baolero/render/crowd_renderer.hpp"

#include <algorithm>
#include <ranges>

#include "crowd_data.hpp"
#include "painter.hpp"
#include "passes.hpp"

namespace baolero {
namespace {

/// How much of each buffer a crowd fills if all of it is in view.
struct CrowdRoom {
  explicit CrowdRoom(const Crowd& crowd) : copies(crowd.size()) {
    for (const CrowdCopy& copy : crowd.copies()) {
      const Avatar& avatar = *crowd.models()[copy.model]->avatar;
      joints += avatar.skeleton.joints.size();
      weights += avatar.mesh.morphs.size();
    }
  }

  std::size_t copies, joints = 0, weights = 0;
};

template <class T>
gpu::Buffer room_for(const gpu::Device& device, std::size_t count,
                     gpu::BufferUse use = gpu::BufferUse::eStorageBuffer) {
  return device.make_buffer((count + 1) * sizeof(T), use, gpu::HostAccess::write);
}

template <class T>
std::span<T> items_in(const gpu::Buffer& buffer, std::size_t count) {
  return {static_cast<T*>(buffer.mapped), count};
}

Mat4 crowd_projection(const Camera& camera, Size size) {
  return camera.view_projection(size.aspect(), 0.06f, 2000);
}

}  // namespace

struct CrowdRenderer::State {
  Size size;
  CrowdRoom room;
  gpu::CrowdMeshes meshes;
  bool software_only;

  gpu::Device device{software_only};
  gpu::Pipelines pipelines{device.get(), false};
  vk::raii::Pipeline blob = pipelines.make_blob(device.get());
  std::vector<gpu::Painter> painters{};

  gpu::Buffer frame = room_for<gpu::FrameData>(device, 0, gpu::BufferUse::eUniformBuffer);
  gpu::Buffer rest = device.upload(meshes.vertices,
                                   gpu::BufferUse::eStorageBuffer | gpu::BufferUse::eVertexBuffer);
  gpu::Buffer deltas = device.upload(meshes.deltas, gpu::BufferUse::eStorageBuffer);
  gpu::Buffer paint = device.upload(meshes.paint, gpu::BufferUse::eVertexBuffer);
  gpu::Buffer indices = device.upload(meshes.indices, gpu::BufferUse::eIndexBuffer);
  gpu::Buffer joints = room_for<glm::mat3x4>(device, room.joints);
  gpu::Buffer weights = room_for<float>(device, room.weights);
  gpu::Buffer instances = room_for<gpu::Instance>(device, room.copies);
  gpu::Buffer blobs = room_for<gpu::BlobShadow>(device, room.copies* gpu::most_blobs_each,
                                                gpu::BufferUse::eVertexBuffer);
  gpu::ReadbackTarget figures{device, {2 * size.width, 2 * size.height}};
  gpu::ReadbackTarget backdrop{device, gpu::half_size(size)};
  gpu::Target depth = device.make_target(figures.size, gpu::depth_format);

  gpu::CrowdPlan plan{};
  bool has_backdrop = false;

  static std::unique_ptr<State> make(const Crowd& crowd, Size size, bool software_only) {
    auto state = std::make_unique<State>(size, CrowdRoom(crowd), gpu::pack_crowd(crowd.models()),
                                         software_only);
    state->painters.reserve(state->meshes.kinds.size());
    for (const gpu::CrowdKind& kind : state->meshes.kinds)
      state->painters.emplace_back(state->device, state->pipelines, *kind.model->avatar, kind.parts,
                                   size);
    state->pipelines.attach(
        state->device.get(),
        std::array{state->frame.handle, state->rest.handle, state->deltas.handle,
                   state->joints.handle, state->weights.handle, state->instances.handle},
        {});
    return state;
  }

  void draw_batch(const gpu::Commands& commands, const gpu::CrowdBatch& batch, bool blended) const {
    const gpu::CrowdKind& kind = meshes.kinds[batch.kind];
    painters[batch.kind].draw(commands, blended, [&](int primitive, bool outline) {
      return gpu::Painter::Copies{kind.draws[batch.mesh][primitive], kind.first_vertex, batch.first,
                                  outline ? batch.outlined : batch.count};
    });
  }

  void draw_figures(const gpu::Commands& commands) const {
    commands.bindVertexBuffers(0, {rest.handle, paint.handle},
                               {vk::DeviceSize{0}, vk::DeviceSize{0}});
    commands.bindIndexBuffer(indices.handle, 0, vk::IndexType::eUint32);
    const gpu::Area all = gpu::whole(figures.size);
    run_pass(commands, gpu::Pass{&figures.target, figures.size, all, true, &depth}, [&] {
      for (const gpu::CrowdBatch& batch : plan.batches) draw_batch(commands, batch, false);
      for (const gpu::CrowdBatch& batch : std::views::reverse(plan.batches))
        draw_batch(commands, batch, true);
    });
    copy_out(commands, figures.target, all, figures.read_back);
  }

  void draw_backdrop(const gpu::Commands& commands) const {
    commands.bindVertexBuffers(0, blobs.handle, vk::DeviceSize{0});
    run_pass(commands, gpu::Pass{&backdrop.target, backdrop.size}, [&] {
      gpu::draw_plain(commands, pipelines.backdrop, gpu::backdrop_vertices);
      gpu::draw_plain(commands, blob, 6, plan.blob_count);
    });
    copy_out(commands, backdrop.target, gpu::whole(backdrop.size), backdrop.read_back);
  }
};

View view_of(const Camera& camera, Size size) {
  return {crowd_projection(camera, size), camera.eye, static_cast<float>(size.height)};
}

Result<CrowdRenderer> CrowdRenderer::create(const Crowd& crowd, Size size, RendererKind kind) try {
  for (const auto& model : crowd.models())
    if (!model->avatar->cutouts.empty())
      return fail(model->avatar->name + " is a 2D figure, which cannot be drawn in a crowd.",
                  "Use 3D avatars.");
  if (kind != RendererKind::automatic || !gpu::has_real_gpu())
    return CrowdRenderer(State::make(crowd, size, kind == RendererKind::cpu));
  try {
    return CrowdRenderer(State::make(crowd, size, false));
  } catch (const std::runtime_error& cause) {
    gpu::note_gpu_failure(cause);
    return CrowdRenderer(State::make(crowd, size, true));
  }
} catch (const std::exception& cause) {
  return gpu::drawing_failure(cause);
}

CrowdRenderer::CrowdRenderer(std::unique_ptr<State> state) : state_(std::move(state)) {}
CrowdRenderer::CrowdRenderer(CrowdRenderer&&) noexcept = default;
CrowdRenderer& CrowdRenderer::operator=(CrowdRenderer&&) noexcept = default;
CrowdRenderer::~CrowdRenderer() = default;

Result<> CrowdRenderer::stage(const Crowd& crowd, const Camera& camera, const Backdrop& backdrop) {
  using namespace gpu;
  State& state = *state_;
  const CrowdRoom& room = state.room;
  if (const CrowdRoom needed(crowd);
      !std::ranges::equal(crowd.models(), state.meshes.kinds, {}, {}, &CrowdKind::model) ||
      needed.copies > room.copies || needed.joints > room.joints || needed.weights > room.weights)
    return fail("the crowd has members that its renderer was not made for.",
                "Make another renderer after adding members or changing their avatars.");
  state.plan = plan_crowd(crowd, state.meshes.kinds, state.size,
                          {items_in<Instance>(state.instances, room.copies),
                           items_in<glm::mat3x4>(state.joints, room.joints),
                           items_in<float>(state.weights, room.weights),
                           items_in<BlobShadow>(state.blobs, room.copies * most_blobs_each)});
  FrameData data = frame_data(crowd_projection(camera, state.size), camera, backdrop, state.size);
  // A larger floor has larger dots, which would else shimmer in the distance.
  data.shadow_area.w = 1 / std::max(1.5f, std::sqrt(static_cast<float>(room.copies)) / 7);
  state.frame.write(std::span<const FrameData>(&data, 1));
  for (const Painter& painter : state.painters) painter.update({.time_s = crowd.time_s()});
  state.has_backdrop = backdrop.visible;
  return {};
}

Result<Image> CrowdRenderer::draw() try {
  const State& state = *state_;
  state.device.run([&](const gpu::Commands& commands) {
    commands.bindDescriptorSets(vk::PipelineBindPoint::eGraphics, state.pipelines.layout, 0,
                                *state.pipelines.set, {});
    state.draw_figures(commands);
    if (state.has_backdrop) state.draw_backdrop(commands);
  });
  Image image = state.has_backdrop ? gpu::enlarge(state.backdrop.pixels(), state.size)
                                   : Image(state.size, Pixel{});
  gpu::resolve_over(image, gpu::whole(state.size), state.figures.pixels());
  if (!state.has_backdrop) gpu::finish_alpha(image);
  return image;
} catch (const std::exception& cause) {
  return gpu::drawing_failure(cause);
}

}  // namespace baolero
