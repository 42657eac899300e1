#include "baolero/render/renderer.hpp"

#include "baolero/core/compositing.hpp"
#include "cutouts.hpp"
#include "drawer.hpp"
#include "passes.hpp"

namespace baolero {

using namespace gpu;

Image gpu::blank_picture(Size size, const Studio& studio) {
  const Pixel wall =
      srgb_table().encode(glm::clamp(studio.wall_colour, 0.f, 1.f) * float{SrgbTable::white});
  return Image(size, studio.backdrop ? wall : Pixel{});
}

struct Renderer::State {
  Subject subject;
  Cutouts cutouts;
  Skinning skinning;
  Skinner skinner{subject.avatar->skeleton};
  std::unique_ptr<gpu::Drawer> drawer;
};

Result<Renderer> Renderer::create(std::shared_ptr<const Avatar> avatar, Size size,
                                  Skinning skinning) try {
  auto cutouts = Cutouts::create(*avatar);
  if (!cutouts) return std::unexpected(cutouts.error());
  const bool by_vulkan = skinning != Skinning::automatic || has_real_gpu();
  if (skinning == Skinning::automatic) skinning = by_vulkan ? Skinning::gpu : Skinning::cpu;
  auto state =
      std::make_unique<State>(Subject{std::move(avatar), size}, std::move(*cutouts), skinning);
  state->drawer = by_vulkan ? make_vulkan_drawer(state->subject, skinning == Skinning::cpu)
                            : make_raster_drawer(state->subject);
  return Renderer(std::move(state));
} catch (const std::exception& cause) {
  return drawing_failure(cause);
}

Renderer::Renderer(std::unique_ptr<State> state) : state_(std::move(state)) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

std::string Renderer::device_name() const { return state_->drawer->name(); }

Skinning Renderer::skinning() const { return state_->skinning; }

Result<Image> Renderer::draw(const TakeFrame& frame, const Camera& camera,
                             const Studio& studio) try {
  const Subject& subject = state_->subject;
  const auto matrices = state_->skinner.matrices(frame.pose);
  FramePlan plan = plan_frame(subject.mesh, matrices, camera, studio, subject.size);
  if (subject.mixed) plan.actor_area = whole(subject.size);
  if (!subject.has_3d) plan.actor_area = {};
  Image image = state_->drawer->draw(frame, matrices, plan, studio);
  state_->cutouts.paint(image, frame, camera, plan.data.view_projection, state_->drawer->depths());
  if (!studio.backdrop) finish_alpha(image);
  return image;
} catch (const std::exception& cause) {
  return drawing_failure(cause);
}

}  // namespace baolero
