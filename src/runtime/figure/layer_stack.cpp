#include "layer_stack.hpp"

#include <algorithm>
#include <cmath>

namespace baolero::painting {
namespace {

/// Clips of clips are followed this far, which also ends any loop of them.
constexpr int max_clips_followed = 4;
/// A bent layer is drawn as a grid of flat pieces.
constexpr glm::ivec2 bent_pieces{3, 24};

PaintStyle faded(float opacity, Mode mode = Mode::over, bool atop = false) {
  return {mode, atop, {1, 1, 1, opacity}};
}

PaintStyle blended(float opacity, Blending blending, bool atop = false) {
  PaintStyle style = faded(opacity, Mode::formula, atop);
  style.formula = blending;
  if (blending == Blending::alpha || blending == Blending::opaque) style.mode = Mode::over;
  if (blending == Blending::additive) style.mode = Mode::add;
  if (blending == Blending::multiply) style.mode = Mode::multiply;
  return style;
}

}  // namespace

LayerStack::LayerStack(const Cutout& cutout) : cutout_(&cutout), placed_(cutout.layers.size()) {
  const auto& layers = cutout.layers;
  for (int i = 0; i < std::ssize(layers); ++i) {
    const CutoutLayer& layer = layers[i];
    if (layer.clip != no_layer) placed_[layer.clip].is_base = true;
    if (layer.size_px.y == 0) continue;
    // A group with no size of its own reaches as far as what it holds.
    for (int above = i; above != no_layer; above = layers[above].parent) {
      if (above != i && layers[above].size_px.y != 0) continue;
      const float top = layer.corner_px.y - layers[above].pivot_px.y;
      placed_[above].reach_px =
          std::max({placed_[above].reach_px, std::abs(top), std::abs(top + layer.size_px.y)});
    }
  }
}

void LayerStack::write(const CutoutFrame& frame, PaintList& list) {
  list_ = &list;
  tint_ = frame.tint;
  place(frame);
  write_runs(order_, no_layer);
}

void LayerStack::place(const CutoutFrame& frame) {
  const auto& layers = cutout_->layers;
  const Placed root;
  order_.clear();
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const CutoutLayer& layer = layers[i];
    const Placed& parent = layer.parent == no_layer ? root : placed_[layer.parent];
    Placed& placed = placed_[i];
    LayerState& state = placed.state = i < frame.layers.size() ? frame.layers[i] : layer.rest;
    state.colour.a = std::min(state.colour.a, 1.f);
    if (std::isnan(state.z)) state.z = 0;
    const Vec2 right(std::cos(state.rotation), std::sin(state.rotation));
    placed.turn = {right * state.scale.x, Vec2(-right.y, right.x) * state.scale.y};
    placed.colour = parent.colour * Vec3(state.colour);
    placed.shown = parent.shown && state.visible && state.colour.a > 0;
    placed.bent = parent.bent || state.bend != 0;
    placed.pictures = 0;
    if (!placed.shown || !layer.image || layer.image->pixels.empty()) continue;
    order_.push_back(i);
    for (int above = i; above != no_layer; above = layers[above].parent)
      if (above == order_.back() || !layers[above].image) ++placed_[above].pictures;
  }
  std::ranges::sort(order_, {}, [&](int i) { return std::pair(placed_[i].state.z, i); });
}

Vec2 LayerStack::move(int layer, Vec2 point) const {
  for (; layer != no_layer; layer = cutout_->layers[layer].parent) {
    const Placed& placed = placed_[layer];
    const LayerState& state = placed.state;
    const Vec2 from = point - cutout_->layers[layer].pivot_px;
    const float lean = from.y * (state.skew + state.bend * std::abs(from.y) / placed.reach_px);
    // As a change, so that a layer at rest stays exactly where it is.
    point += placed.turn * (from + Vec2(lean, 0)) - from + state.offset_px;
  }
  return point;
}

bool LayerStack::is_painted_apart(int layer) const {
  const CutoutLayer& group = cutout_->layers[layer];
  return !group.image && (group.blending != Blending::alpha || group.clip != no_layer ||
                          placed_[layer].is_base || placed_[layer].state.colour.a < 1);
}

bool LayerStack::holds(int group, int layer) const {
  while (layer > group) layer = cutout_->layers[layer].parent;
  return layer == group;
}

float LayerStack::opacity_beside(int layer, int other) const {
  float opacity = 1;
  for (; !holds(layer, other); layer = cutout_->layers[layer].parent)
    opacity *= placed_[layer].state.colour.a;
  return opacity;
}

LayerStack::Run LayerStack::first_run(std::span<const int> pictures, int group) const {
  int outermost = pictures[0];
  for (int above = outermost; above != group; above = cutout_->layers[above].parent)
    if (is_painted_apart(above)) outermost = above;
  std::size_t count = 1;
  while (outermost != pictures[0] && count < pictures.size() && holds(outermost, pictures[count]))
    ++count;
  return {outermost, pictures.first(count)};
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as a figure's groups, which have a limit.
void LayerStack::write_runs(std::span<const int> pictures, int group) {
  const auto& layers = cutout_->layers;
  while (!pictures.empty()) {
    const Run run = first_run(pictures, group);
    const CutoutLayer& layer = layers[run.layer];
    pictures = pictures.subspan(run.pictures.size());
    const auto clipped_is_next = [&] {
      return !pictures.empty() && run.pictures.size() == placed_[run.layer].pictures &&
             layers[first_run(pictures, group).layer].clip == run.layer;
    };
    PaintStyle style = blended(opacity_beside(run.layer, group), layer.blending);
    if (layer.clip == no_layer && !clipped_is_next()) {
      if (!layer.image && layer.blending == Blending::alpha) style.mode = Mode::through;
      write_run(run, style);
      continue;
    }
    // Layers that lie right on their clip only colour it, so its soft edge keeps its alpha.
    const std::size_t together = list_->open(style);
    write_run(run, {});
    while (clipped_is_next()) {
      const Run next = first_run(pictures, group);
      pictures = pictures.subspan(next.pictures.size());
      write_run(next,
                blended(opacity_beside(next.layer, run.layer), layers[next.layer].blending, true));
    }
    write_masks(run.layer);
    list_->close(together);
  }
}

// NOLINTNEXTLINE(misc-no-recursion): as above.
void LayerStack::write_run(const Run& run, PaintStyle style) {
  if (cutout_->layers[run.layer].image) {
    write_picture(run.layer, style);
    return;
  }
  const std::size_t group = list_->open(style);
  write_runs(run.pictures, run.layer);
  list_->close(group);
}

void LayerStack::write_masks(int layer) {
  const auto& layers = cutout_->layers;
  for (int i = 0; i < max_clips_followed && layers[layer].clip != no_layer; ++i) {
    const int base = layers[layer].clip;
    const std::size_t mask = list_->open(faded(opacity_beside(base, layer), Mode::inside));
    for (const int picture : order_)
      if (layers[base].image ? picture == base : holds(base, picture) && !holds(layer, picture))
        write_picture(picture, faded(opacity_beside(picture, base)));
    list_->close(mask);
    layer = base;
  }
}

void LayerStack::write_picture(int layer, PaintStyle style) {
  const CutoutLayer& drawn = cutout_->layers[layer];
  const auto at = [&](Vec2 share) { return move(layer, drawn.corner_px + drawn.size_px * share); };
  const Size size = drawn.image->size;
  const MipLevel& level = list_->level(*drawn.image, drawn.blending == Blending::opaque,
                                       (at({1, 0.5f}) - at({0, 0.5f})) / (1.f * size.width),
                                       (at({0.5f, 1}) - at({0.5f, 0})) / (1.f * size.height));
  if (level.ink_low == level.ink_high) return;
  // A layer that only alters what is under it takes no tint, as that is tinted already.
  const bool alters = drawn.blending == Blending::multiply || drawn.blending > Blending::opaque;
  const Vec3 tint = alters ? Vec3(1) : tint_;
  style.colour *= Vec4(placed_[layer].colour * tint, 1);

  // The edge fades out over the pixel beyond it.
  const glm::ivec2 pieces = placed_[layer].bent ? bent_pieces : glm::ivec2(1);
  const auto texel = [&](int x, int y) {
    return glm::mix(level.ink_low - 1.f, level.ink_high + 1.f, Vec2(x, y) / Vec2(pieces));
  };
  const Vec2 texel_px = drawn.size_px / Vec2(level.size.width, level.size.height);
  const std::size_t step = list_->open(style, &level);
  std::array<Vec2, bent_pieces.x + 1> upper{};
  std::array<Vec2, bent_pieces.x + 1> lower{};
  for (int y = 0; y <= pieces.y; ++y) {
    upper = lower;
    for (int x = 0; x <= pieces.x; ++x)
      lower[x] = move(layer, drawn.corner_px + texel(x, y) * texel_px);
    for (int x = 0; y > 0 && x < pieces.x; ++x) {
      list_->add({upper[x], upper[x + 1], lower[x]},
                 {texel(x, y - 1), texel(x + 1, y - 1), texel(x, y)});
      list_->add({upper[x + 1], lower[x + 1], lower[x]},
                 {texel(x + 1, y - 1), texel(x + 1, y), texel(x, y)});
    }
  }
  list_->close(step);
}

}  // namespace baolero::painting
