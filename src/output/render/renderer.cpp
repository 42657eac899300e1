#include "baolero/render/renderer.hpp"

#include <mutex>

#include "baolero/core/compositing.hpp"
#include "cutouts.hpp"
#include "drawer.hpp"
#include "vulkan/passes.hpp"

namespace baolero {

using namespace gpu;

Image gpu::blank_picture(Size size, const Backdrop& backdrop) {
  const Pixel wall =
      srgb_table().encode(glm::clamp(backdrop.wall_colour, 0.f, 1.f) * float{SrgbTable::white});
  return Image(size, backdrop.visible ? wall : Pixel{});
}

namespace {

struct GpuFailure {
  std::mutex mutex;
  std::string cause;
};

GpuFailure& last_gpu_failure() {
  static GpuFailure failure;
  return failure;
}

}  // namespace

void gpu::note_gpu_failure(const std::exception& cause) {
  const std::scoped_lock lock(last_gpu_failure().mutex);
  last_gpu_failure().cause = cause.what();
}

std::string gpu_failure() {
  const std::scoped_lock lock(last_gpu_failure().mutex);
  return last_gpu_failure().cause;
}

struct Renderer::State {
  RenderAsset subject;
  Cutouts cutouts;
  RendererKind asked;
  RendererKind used =
      asked == RendererKind::vulkan || (asked == RendererKind::automatic && has_real_gpu())
          ? RendererKind::vulkan
          : RendererKind::cpu;
  Skinner skinner{subject.avatar->skeleton};
  std::unique_ptr<gpu::MeshDrawer> drawer;

  /// Calls `use` with the drawer. If Vulkan fails and was not asked for, the rasteriser takes over.
  template <class Use>
  auto with_drawer(const Use& use) {
    if (used == RendererKind::vulkan) try {
        if (!drawer) drawer = make_vulkan_drawer(subject);
        return use(*drawer);
      } catch (const std::runtime_error& cause) {
        if (asked == RendererKind::vulkan) throw;
        note_gpu_failure(cause);
        used = RendererKind::cpu;
        drawer.reset();
      }
    if (!drawer) drawer = make_raster_drawer(subject);
    return use(*drawer);
  }
};

Result<Renderer> Renderer::create(std::shared_ptr<const Avatar> avatar, Size size,
                                  RendererKind kind) try {
  auto cutouts = Cutouts::create(*avatar);
  if (!cutouts) return std::unexpected(cutouts.error());
  auto state =
      std::make_unique<State>(RenderAsset{std::move(avatar), size}, std::move(*cutouts), kind);
  state->with_drawer([](const gpu::MeshDrawer&) {});
  return Renderer(std::move(state));
} catch (const std::exception& cause) {
  return drawing_failure(cause);
}

Renderer::Renderer(std::unique_ptr<State> state) : state_(std::move(state)) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

std::string Renderer::device_name() const { return state_->drawer->name(); }

RendererKind Renderer::kind() const { return state_->used; }

Result<Image> Renderer::draw(const TakeFrame& frame, const Camera& camera,
                             const Backdrop& backdrop) try {
  const RenderAsset& subject = state_->subject;
  const auto matrices = state_->skinner.matrices(frame.pose);
  FramePlan plan = plan_frame(subject.mesh, matrices, camera, backdrop, subject.size);
  if (subject.mixed) plan.actor_area = whole(subject.size);
  if (!subject.has_3d) plan.actor_area = {};
  Image image = state_->with_drawer(
      [&](gpu::MeshDrawer& drawer) { return drawer.draw(frame, matrices, plan, backdrop); });
  state_->cutouts.paint(image, frame, camera, plan.data.view_projection, state_->drawer->depths());
  if (!backdrop.visible) finish_alpha(image);
  return image;
} catch (const std::exception& cause) {
  return drawing_failure(cause);
}

}  // namespace baolero
