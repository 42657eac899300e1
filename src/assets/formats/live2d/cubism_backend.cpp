#include <algorithm>
#include <format>
#include <numeric>

#include "live2d.hpp"

namespace baolero::loading {
namespace {

/// The bits of a drawable's constant flags, and of its dynamic ones.
constexpr unsigned cubism_additive = 1, cubism_multiply = 2, cubism_double_sided = 4,
                   cubism_inverted_mask = 8;
constexpr unsigned cubism_visible = 1;

/// What all the drawers of a model share.
struct CubismFigure {
  std::shared_ptr<const CubismMoc> moc;
  std::vector<Image> textures;
  std::vector<PoseGroup> poses;
  /// One for each drawable, and after those an unseen copy of each that is a mask. So a mask keeps
  /// its place as the order changes, and works at full strength however faint its drawable is.
  Drawing patches;
  std::vector<int> masking;                  ///< The drawable of each copy.
  std::vector<std::vector<int>> offscreens;  ///< That each drawable is in, from the innermost.
};

/// Core 6 has the colour's mode in the low byte, and the alpha's in the next. None is near to a
/// mode that only tints or erases what is below.
std::optional<Blending> nearest_blending(int mode) {
  using enum Blending;
  // Normal, add and multiply as of old; add, glow, darken, multiply, two burns, lighten, screen and
  // dodge. Overlay and the like come after these.
  constexpr std::array nearest{alpha,    additive, multiply, additive, additive, multiply,
                               multiply, multiply, multiply, additive, additive, additive};
  constexpr int atop = 1;
  constexpr int out = 2;
  const auto index = static_cast<std::size_t>(mode & 0xff);
  if (index >= nearest.size() || mode >> 8 == atop || mode >> 8 == out) return std::nullopt;
  return nearest[index];
}

/// Unless the patch has some already.
void take_masks(Patch& patch, const int* masks, int count, unsigned flags, int drawables) {
  if (!patch.masks.empty()) return;
  for (const int mask : std::span(masks, std::max(count, 0)))
    if (mask >= 0 && mask < drawables) patch.masks.push_back(mask);
  patch.outside = !patch.masks.empty() && (flags & cubism_inverted_mask) != 0;
}

/// Approximates Cubism 5.3: what is done to an offscreen is done to each drawable in it, and what
/// cannot be blended is left out. Returns the drawable's offscreens.
std::vector<int> flatten_offscreens(const CubismModel& model, int drawable, Patch& patch) {
  const CubismCore& core = *model.core;
  const auto blend = [&](int mode) {
    const auto nearest = nearest_blending(mode);
    if (!nearest) patch.visible = false;
    if (nearest && patch.blending == Blending::alpha) patch.blending = *nearest;
  };
  blend(core.blend_modes(model.handle)[drawable]);
  std::vector<int> offscreens;
  std::size_t depth = 0;
  for (int part = core.drawable_parts(model.handle)[drawable];
       part >= 0 && part < std::ssize(model.parts); part = core.part_parents(model.handle)[part]) {
    check_limit(++depth, limits::max_avatar_depth, "levels of parts");
    const int offscreen = core.part_offscreens(model.handle)[part];
    if (offscreen < 0 || offscreen >= core.offscreen_count(model.handle)) continue;
    const auto of = [&](auto array) { return array(model.handle)[offscreen]; };
    offscreens.push_back(offscreen);
    blend(of(core.offscreen_blend_modes));
    take_masks(patch, of(core.offscreen_masks), of(core.offscreen_mask_counts),
               of(core.offscreen_flags), model.drawables);
  }
  return offscreens;
}

/// All of a drawable that never changes. Its masks are still drawables.
Patch read_drawable(const CubismModel& model, int drawable, std::span<const Image> textures) {
  const auto of = [&](auto array) { return array(model.handle)[drawable]; };
  const CubismCore& core = *model.core;
  const int texture = of(core.textures);
  if (texture < 0 || texture >= std::ssize(textures))
    throw BadFile(std::format("its moc3 uses texture {}, but it names only {}", texture + 1L,
                              textures.size()),
                  "List them all in FileReferences.Textures.");
  const unsigned flags = of(core.constant_flags);
  Patch patch{.texture = &textures[texture], .one_sided = (flags & cubism_double_sided) == 0};
  if (flags & cubism_additive) patch.blending = Blending::additive;
  if (flags & cubism_multiply) patch.blending = Blending::multiply;
  for (const Vec2 uv : std::span(of(core.uvs), of(core.vertex_counts)))
    patch.uvs.emplace_back(uv.x, 1 - uv.y);
  patch.positions.resize(patch.uvs.size());
  patch.indices.assign(of(core.indices), of(core.indices) + of(core.index_counts) / 3L * 3);
  if (std::ranges::any_of(patch.indices, [&](auto index) { return index >= patch.uvs.size(); }))
    throw BadFile("its moc3 has a triangle with a corner that is not there");
  take_masks(patch, of(core.masks), of(core.mask_counts), flags, model.drawables);
  return patch;
}

void read_drawables(const CubismModel& model, CubismFigure& figure) {
  check_limit(model.drawables, limits::max_avatar_nodes, "drawables");
  figure.offscreens.resize(model.drawables);
  std::size_t vertices = 0;
  std::size_t triangles = 0;
  for (int i = 0; i < model.drawables; ++i) {
    // A count below 0 is over the limit too.
    check_limit(vertices += static_cast<unsigned>(model.core->vertex_counts(model.handle)[i]),
                limits::max_avatar_vertices, "vertices");
    check_limit(triangles += static_cast<unsigned>(model.core->index_counts(model.handle)[i]) / 3,
                limits::max_avatar_triangles, "triangles");
    Patch& patch = figure.patches.emplace_back(read_drawable(model, i, figure.textures));
    if (model.core->offscreen_count) figure.offscreens[i] = flatten_offscreens(model, i, patch);
  }
  std::map<int, int> copies;
  for (Patch& patch : figure.patches)
    for (int& mask : patch.masks) {
      const auto [copy, is_new] = copies.emplace(mask, model.drawables + std::ssize(copies));
      if (is_new) figure.masking.push_back(mask);
      mask = copy->second;
    }
  for (const int drawable : figure.masking) {
    const Patch& own = figure.patches[drawable];
    figure.patches.push_back({.texture = own.texture,
                              .positions = own.positions,
                              .uvs = own.uvs,
                              .indices = own.indices,
                              .visible = false,
                              .one_sided = own.one_sided});
  }
}

/// The parts share one whole: each takes what it asks for in turn, and the first also what is left.
void choose_pose(const PoseGroup& group, std::span<float> values) {
  const auto show = [&](const std::vector<int>& parts, float share) {
    // Eased, so that little shows through two parts as one fades into the other.
    for (const int part : parts) values[part] = share * (2 - share);
  };
  float left = 1 - std::clamp(values[group[0][0]], 0.f, 1.f);
  float first = 1;
  for (const std::vector<int>& parts : std::span(group).subspan(1)) {
    const float share = std::clamp(values[parts[0]], 0.f, left);
    show(parts, share);
    left -= share;
    first -= share;
  }
  show(group[0], first);
}

class CubismDrawer final : public Drawer {
 public:
  explicit CubismDrawer(std::shared_ptr<const CubismFigure> figure)
      : figure_(std::move(figure)),
        model_(figure_->moc),
        drawing_(figure_->patches),
        by_drawable_(model_.drawables),
        order_(model_.drawables) {
    std::ranges::iota(order_, 0);
    const float* defaults = model_.core->parameter_defaults(model_.handle);
    initial_.assign(defaults, defaults + model_.parameters.size());
    initial_.insert(initial_.end(), model_.parts.begin(), model_.parts.end());
    initial_.push_back(1);
  }

  const Drawing& draw(const CutoutFrame& frame) override {
    deform(frame.parameters);
    for (std::size_t i = 0; i < order_.size(); ++i)
      by_drawable_[order_[i]] = std::move(drawing_[i]);
    const int* orders = model_.core->render_orders(model_.handle);
    std::ranges::sort(order_, {},
                      [&](int drawable) { return std::pair(orders[drawable], drawable); });
    for (std::size_t i = 0; i < order_.size(); ++i) {
      drawing_[i] = std::move(by_drawable_[order_[i]]);
      shade(order_[i], drawing_[i]);
      place(order_[i], drawing_[i]);
    }
    for (std::size_t i = 0; i < figure_->masking.size(); ++i)
      place(figure_->masking[i], drawing_[order_.size() + i]);
    return drawing_;
  }

 private:
  void deform(std::span<const float> asked) {
    values_ = initial_;
    for (std::size_t i = 0; i < std::min(values_.size(), asked.size()); ++i)
      if (std::isfinite(asked[i])) values_[i] = asked[i];
    for (const PoseGroup& group : figure_->poses) choose_pose(group, values_);
    for (float& opacity : std::span(values_).subspan(model_.parameters.size()))
      opacity = std::clamp(opacity, 0.f, 1.f);
    std::copy_n(values_.begin(), model_.parameters.size(), model_.parameters.begin());
    std::copy_n(values_.begin() + std::ssize(model_.parameters), model_.parts.size(),
                model_.parts.begin());
    model_.core->reset_dynamic_flags(model_.handle);
    model_.core->update_model(model_.handle);
  }

  void shade(int drawable, Patch& patch) const {
    const auto of = [&](auto array) { return array(model_.handle)[drawable]; };
    const CubismCore& core = *model_.core;
    patch.colour = Vec4(core.multiply_colours ? Vec3(of(core.multiply_colours)) : Vec3(1),
                        of(core.opacities) * values_.back());
    if (core.screen_colours) patch.screen = Vec3(of(core.screen_colours));
    for (const int offscreen : figure_->offscreens[drawable])
      patch.colour.a *= core.offscreen_opacities(model_.handle)[offscreen];
    patch.visible = figure_->patches[drawable].visible &&
                    (of(core.dynamic_flags) & cubism_visible) != 0 && patch.colour.a > 0;
  }

  void place(int drawable, Patch& patch) const {
    const Vec2* points = model_.core->positions(model_.handle)[drawable];
    const Vec2 scale(model_.unit_px, -model_.unit_px);
    for (std::size_t i = 0; i < patch.positions.size(); ++i)
      patch.positions[i] = model_.origin_px + scale * points[i];
  }

  std::shared_ptr<const CubismFigure> figure_;
  CubismModel model_;
  std::vector<float> initial_, values_;
  Drawing drawing_, by_drawable_;
  std::vector<int> order_;  ///< The drawable of each patch.
};

class CubismBackend final : public Backend {
 public:
  explicit CubismBackend(std::shared_ptr<const CubismFigure> figure) : figure_(std::move(figure)) {}

  Result<std::unique_ptr<Drawer>> make_drawer() const override {
    return attempt("a Live2D model", [&] -> std::unique_ptr<Drawer> {
      return std::make_unique<CubismDrawer>(figure_);
    });
  }

 private:
  std::shared_ptr<const CubismFigure> figure_;
};

}  // namespace

std::shared_ptr<const Backend> make_cubism_backend(const CubismModel& model,
                                                   std::vector<Image> textures,
                                                   std::vector<PoseGroup> poses,
                                                   std::vector<std::string>& warnings) {
  auto figure = std::make_shared<CubismFigure>(model.moc, std::move(textures), std::move(poses));
  read_drawables(model, *figure);
  const CubismCore& core = *model.core;
  if (!core.is_consistent)
    warnings.push_back("Cubism Core " + core.version_name() + " cannot check a moc3 for damage");
  if (core.offscreen_count &&
      (core.offscreen_count(model.handle) > 0 ||
       std::ranges::any_of(std::span(core.blend_modes(model.handle), model.drawables),
                           [](int mode) { return mode > 2; })))
    warnings.emplace_back(
        "its offscreens and blend modes of Cubism 5.3 are approximated or left out");
  return std::make_shared<CubismBackend>(std::move(figure));
}

}  // namespace baolero::loading
