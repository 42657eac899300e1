#include <algorithm>
#include <cassert>
#include <cmath>

#include "baolero/core/limits.hpp"
#include "baolero/figure/drawing.hpp"
#include "layer_stack.hpp"

namespace baolero {
namespace painting {
namespace {

using Corners = std::array<Vec2, 3>;

/// Above 0 for corners that run clockwise on the canvas.
float twice_area_of(const Corners& corners) {
  return glm::determinant(glm::mat2(corners[1] - corners[0], corners[2] - corners[0]));
}

template <class Visit>
void for_each_triangle(const Patch& patch, Visit visit) {
  const std::size_t count = std::min(patch.positions.size(), patch.uvs.size());
  for (std::size_t i = 0; i + 2 < patch.indices.size(); i += 3) {
    const auto [a, b, c] = std::tie(patch.indices[i], patch.indices[i + 1], patch.indices[i + 2]);
    if (std::max({a, b, c}) >= count) continue;
    const Corners places{patch.positions[a], patch.positions[b], patch.positions[c]};
    if (!patch.one_sided || twice_area_of(places) < 0)
      visit(places, Corners{patch.uvs[a], patch.uvs[b], patch.uvs[c]});
  }
}

void write_patch(const Patch& patch, const PaintStyle& style, PaintList& list) {
  if (!patch.texture || patch.texture->pixels.empty()) return;
  float canvas_area = 0;
  float texture_area = 0;
  for_each_triangle(patch, [&](const Corners& places, const Corners& uvs) {
    canvas_area += std::abs(twice_area_of(places));
    texture_area += std::abs(twice_area_of(uvs)) * patch.texture->pixels.size();
  });
  const float pixel_px = std::sqrt(canvas_area / texture_area);
  const MipLevel& level =
      list.level(*patch.texture, patch.blending == Blending::opaque, {pixel_px, 0}, {0, pixel_px});
  const Vec2 sides(level.size.width, level.size.height);
  const std::size_t step = list.open(style, &level, true);
  for_each_triangle(patch, [&](const Corners& places, const Corners& uvs) {
    list.add(places, {uvs[0] * sides, uvs[1] * sides, uvs[2] * sides});
  });
  list.close(step);
}

void write_drawing(const Drawing& drawing, Vec3 tint, PaintList& list) {
  for (const Patch& patch : drawing) {
    if (!patch.visible || patch.colour.a <= 0) continue;
    Mode mode = patch.blending == Blending::additive ? Mode::lighter : Mode::over;
    if (patch.blending == Blending::multiply) mode = Mode::multiply;
    // The tint multiplies what the screen colour has lightened.
    const Vec3 shade = mode == Mode::multiply ? Vec3(1) : tint;
    const Vec3 screen = patch.screen * shade;
    const Vec3 colour = Vec3(patch.colour) * (shade - screen) / glm::max(1.f - screen, 1e-6f);
    PaintStyle style{mode, false, {colour, patch.colour.a}, screen};
    if (patch.masks.empty()) {
      write_patch(patch, style, list);
      continue;
    }
    const std::size_t masked = list.open({std::exchange(style.mode, Mode::over)});
    write_patch(patch, style, list);
    const std::size_t mask = list.open({patch.outside ? Mode::outside : Mode::inside});
    for (const int index : patch.masks)
      if (index >= 0 && index < std::ssize(drawing)) write_patch(drawing[index], {}, list);
    list.close(mask);
    list.close(masked);
  }
}

Result<> check_layers(const std::vector<CutoutLayer>& layers) {
  std::vector<int> depths;
  for (const CutoutLayer& layer : layers) {
    if (layer.parent < no_layer || layer.parent >= std::ssize(depths) || layer.clip < no_layer ||
        layer.clip >= std::ssize(layers))
      return fail("layer " + layer.name + " has a parent or a clip that is not there.",
                  "List a parent before its children.");
    depths.push_back(layer.parent == no_layer ? 0 : depths[layer.parent] + 1);
    // Rigging and outfits add groups to what a file may have.
    if (depths.back() > 4 * limits::max_figure_depth)
      return fail("layer " + layer.name + " has too many parents.", "Flatten some groups.");
  }
  return {};
}

}  // namespace
}  // namespace painting

struct CutoutPainter::State {
  std::shared_ptr<const Cutout> cutout;
  std::unique_ptr<Drawer> drawer;
  painting::LayerStack stack{*cutout};
  painting::PaintList list;
  painting::BandScratch bands;
};

Result<CutoutPainter> CutoutPainter::create(std::shared_ptr<const Cutout> cutout) {
  if (auto checked = painting::check_layers(cutout->layers); !checked)
    return std::unexpected(checked.error());
  auto drawer = cutout->backend ? cutout->backend->make_drawer() : nullptr;
  if (!drawer) return std::unexpected(drawer.error());
  return CutoutPainter(std::make_unique<State>(std::move(cutout), std::move(*drawer)));
}

void CutoutPainter::paint(Image& picture, const CutoutFrame& frame, Vec2 corner_px, Vec2 scale,
                          std::span<const std::uint8_t> hidden) {
  assert(hidden.empty() || hidden.size() == picture.pixels.size());
  painting::PaintList& list = state_->list;
  list.start(picture.size, corner_px, scale);
  const std::size_t whole = list.open({.colour = frame.tint});
  if (state_->drawer)
    painting::write_drawing(state_->drawer->draw(frame), frame.tint, list);
  else
    state_->stack.write(frame, list);
  list.close(whole);
  painting::paint_bands(list, picture, hidden, state_->bands);
}

}  // namespace baolero
