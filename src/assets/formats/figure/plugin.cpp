#include "baolero/formats/plugin.h"

#include <algorithm>
#include <cstring>
#include <format>

#include "baolero/core/limits.hpp"
#include "figure_loaders.hpp"

namespace baolero::loading {
namespace {

template <class T>
std::span<const T> plugin_list(const T* first, std::uint32_t count) {
  return {first, first ? count : 0};
}

std::string plugin_text(const char* text) { return text ? text : ""; }

/// A figure in a plug-in, which must be unloaded before its library is.
struct PluginFigure {
  SharedLibrary library;
  const BaoleroPlugin* plugin;
  std::shared_ptr<const BaoleroFigure> figure;
  std::vector<Image> textures;
  std::vector<float> initial;
};

void copy_points(const float* from, std::uint32_t count, std::vector<Vec2>& to) {
  to.resize(from ? count : 0);
  for (std::size_t i = 0; i < to.size(); ++i) to[i] = {from[2 * i], from[2 * i + 1]};
}

class PluginDrawer final : public Drawer {
 public:
  PluginDrawer(std::shared_ptr<const PluginFigure> figure, void* handle)
      : figure_(std::move(figure)),
        handle_(handle, figure_->plugin->free_drawer),
        values_(figure_->initial) {}

  const Drawing& draw(const CutoutFrame& frame) override {
    std::copy_n(frame.parameters.begin(), std::min(values_.size(), frame.parameters.size()),
                values_.begin());
    std::uint32_t count = 0;
    const BaoleroPatch* first = figure_->plugin->draw(handle_.get(), values_.data(), &count);
    const auto patches = plugin_list(first, count);
    drawing_.resize(patches.size());
    for (std::size_t i = 0; i < patches.size(); ++i) copy_patch(patches[i], drawing_[i]);
    return drawing_;
  }

 private:
  void copy_patch(const BaoleroPatch& from, Patch& patch) const {
    const auto indices = plugin_list(from.indices, from.index_count / 3 * 3);
    const auto masks = plugin_list(from.masks, from.mask_count);
    const bool sound =
        from.texture < figure_->textures.size() && from.positions && from.uvs &&
        from.blending <= BAOLERO_BLEND_OPAQUE &&
        std::ranges::all_of(
            indices, [&](auto index) { return index < from.vertex_count; }) &&
        std::ranges::all_of(masks, [&](auto mask) { return mask < drawing_.size(); });
    if (!sound) {
      patch = {.texture = figure_->textures.data(), .visible = false};
      return;
    }
    patch.texture = &figure_->textures[from.texture];
    copy_points(from.positions, from.vertex_count, patch.positions);
    copy_points(from.uvs, from.vertex_count, patch.uvs);
    patch.indices.assign(indices.begin(), indices.end());
    patch.blending = static_cast<Blending>(from.blending);
    patch.colour = {from.colour[0], from.colour[1], from.colour[2], from.colour[3]};
    patch.screen = {from.screen[0], from.screen[1], from.screen[2]};
    patch.masks.assign(masks.begin(), masks.end());
    patch.outside = (from.flags & BAOLERO_PATCH_OUTSIDE) != 0;
    patch.visible = (from.flags & BAOLERO_PATCH_HIDDEN) == 0;
    patch.one_sided = (from.flags & BAOLERO_PATCH_ONE_SIDED) != 0;
  }

  std::shared_ptr<const PluginFigure> figure_;
  std::unique_ptr<void, void (*)(void*)> handle_;
  std::vector<float> values_;
  Drawing drawing_;
};

class PluginBackend final : public Backend {
 public:
  explicit PluginBackend(PluginFigure figure)
      : figure_(std::make_shared<const PluginFigure>(std::move(figure))) {}

  Result<std::unique_ptr<Drawer>> make_drawer() const override {
    void* handle = figure_->plugin->make_drawer(figure_->figure.get());
    if (!handle)
      return fail("the plug-in for " + plugin_text(figure_->plugin->format) + " cannot draw.",
                  "Tell its maker.");
    return std::make_unique<PluginDrawer>(figure_, handle);
  }

 private:
  std::shared_ptr<const PluginFigure> figure_;
};

std::vector<Image> copy_textures(const BaoleroFigure& figure) {
  std::vector<Image> images;
  std::size_t pixels = 0;
  for (const auto& [width, height, rgba] : plugin_list(figure.textures, figure.texture_count)) {
    if (width == 0 || height == 0 || !rgba) throw BadFile("one of its textures is empty");
    check_limit(std::max(width, height), limits::max_texture_side_px, "pixels on a texture's side");
    check_limit(pixels += std::size_t{width} * height, limits::max_avatar_pixels,
                "pixels in all its textures");
    Image& image = images.emplace_back(Size{static_cast<int>(width), static_cast<int>(height)});
    std::memcpy(image.pixels.data(), rgba, image.pixels.size() * sizeof(Pixel));
  }
  if (images.empty()) throw BadFile("it has no texture");
  return images;
}

CutoutExpression copy_expression(const BaoleroExpression& from) {
  CutoutExpression expression{.name = plugin_text(from.name), .transition_s = from.transition_s};
  for (const auto& [parameter, value, mix] : plugin_list(from.settings, from.setting_count)) {
    if (mix > BAOLERO_MIX_MULTIPLY) throw BadFile("one of its expressions has an unknown mix");
    expression.parameters.emplace_back(static_cast<int>(parameter), value,
                                       static_cast<CutoutExpression::Mix>(mix));
  }
  return expression;
}

CutoutMotion copy_motion(const BaoleroMotion& from) {
  CutoutMotion motion{plugin_text(from.name), from.duration_s, from.loop != 0, from.fade_in_s,
                      from.fade_out_s};
  for (const BaoleroCurve& curve : plugin_list(from.curves, from.curve_count)) {
    const auto times_s = plugin_list(curve.times_s, curve.key_count);
    const auto values = plugin_list(curve.values, curve.key_count);
    motion.curves.push_back({static_cast<int>(curve.parameter),
                             {{times_s.begin(), times_s.end()}, {values.begin(), values.end()}}});
  }
  return motion;
}

BackendFigure load_through(const SharedLibrary& library, const BaoleroPlugin& plugin,
                           const std::filesystem::path& path) {
  std::array<char, 512> cause{};
  const BaoleroFigure* from = plugin.load(path.c_str(), cause.data(), cause.size() - 1);
  if (!from)
    throw BadFile(cause[0] ? printable(cause.data(), ' ') : "its plug-in refused it",
                  "Check that it is a file of " + plugin_text(plugin.format) + ".");
  PluginFigure held{library, &plugin, {from, plugin.unload}};
  held.textures = copy_textures(*from);
  Cutout cutout{.canvas = {static_cast<int>(from->width), static_cast<int>(from->height)},
                .origin_px = {from->origin_x, from->origin_y},
                .pixel_m = from->pixel_m};
  for (const BaoleroParameter& one : plugin_list(from->parameters, from->parameter_count)) {
    cutout.parameters.emplace_back(plugin_text(one.name), one.initial, one.least, one.most);
    held.initial.push_back(one.initial);
  }
  for (const BaoleroExpression& one : plugin_list(from->expressions, from->expression_count))
    cutout.expressions.push_back(copy_expression(one));
  for (const BaoleroMotion& one : plugin_list(from->motions, from->motion_count))
    cutout.motions.push_back(copy_motion(one));
  for (const BaoleroSwing& one : plugin_list(from->swings, from->swing_count))
    cutout.swings.emplace_back(static_cast<int>(one.parameter), no_layer, one.frequency_hz,
                               one.damping_ratio, one.gain);
  cutout.backend = std::make_shared<PluginBackend>(std::move(held));
  return {std::move(cutout), plugin_text(plugin.format)};
}

}  // namespace

PluginLoader open_plugin(const SharedLibrary& library) {
  const auto entry = library.find<decltype(baolero_plugin)>("baolero_plugin");
  if (!entry)
    throw BadFile(
        "it is not a plug-in, for it has no function baolero_plugin",
        "A Cubism Core goes with --cubism-core. docs/reference/live2d.md describes plug-ins.");
  const BaoleroPlugin* plugin = entry(BAOLERO_PLUGIN_VERSION);
  if (!plugin || plugin->version != BAOLERO_PLUGIN_VERSION)
    throw BadFile(std::format("it is not a plug-in of version {}", BAOLERO_PLUGIN_VERSION),
                  "Update Baolero, or build the plug-in with this Baolero's plugin.h.");
  PluginLoader opened{.loader = [library, plugin](const std::filesystem::path& path) {
    return attempt(path, [&] { return load_through(library, *plugin, path); });
  }};
  for (const char* ending : plugin_list(plugin->endings, plugin->ending_count))
    if (ending && *ending) opened.endings.emplace_back(ending);
  if (opened.endings.empty() || !plugin->load || !plugin->unload || !plugin->make_drawer ||
      !plugin->free_drawer || !plugin->draw)
    throw BadFile("it lacks an ending for its files, or one of its functions", "Tell its maker.");
  return opened;
}

}  // namespace baolero::loading
