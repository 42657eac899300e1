#include "baolero/formats/backends.hpp"

#include <algorithm>
#include <ranges>

#include "baolero/avatar/puppet.hpp"
#include "baolero/core/limits.hpp"
#include "baolero/platform/whole_file.hpp"
#include "figure_loaders.hpp"
#include "live2d/live2d.hpp"

namespace baolero {
namespace loading {
namespace {

constexpr const char* backend_fault = "Export it again, or tell the maker of its backend.";

/// A `Puppet` trusts all of this.
void check_backend_figure(const Cutout& cutout) {
  const auto require = [](bool holds, const std::string& cause) {
    if (!holds) throw BadFile(printable(cause, '?'), backend_fault);
  };
  const auto known = [&](const auto& use) {
    return use.parameter >= 0 && use.parameter < std::ssize(cutout.parameters);
  };
  const auto rises = [](const CutoutMotion::Curve& curve) {
    return curve.keys.times_s.size() == curve.keys.values.size() &&
           std::ranges::is_sorted(curve.keys.times_s);
  };
  require(cutout.backend && cutout.bindings.empty(), "its backend must draw it, with no bindings");
  require(cutout.canvas.width > 0 && cutout.canvas.height > 0, "its canvas is empty");
  require(cutout.pixel_m >= 0 && cutout.pixel_m < 1, "its pixels' length is out of range");
  check_limit(std::max(cutout.canvas.width, cutout.canvas.height), limits::max_figure_side_px,
              "pixels on its canvas's side");
  check_limit(cutout.parameters.size(), limits::max_figure_parameters, "parameters");
  check_limit(cutout.expressions.size(), limits::max_avatar_expressions, "expressions");
  check_limit(cutout.motions.size(), limits::max_figure_motions, "motions");
  for (const CutoutExpression& expression : cutout.expressions)
    require(std::ranges::all_of(expression.parameters, known) && expression.layers.empty(),
            "its expression " + expression.name + " sets what it does not have");
  for (const CutoutMotion& motion : cutout.motions) {
    require(std::ranges::all_of(motion.curves, known),
            "its motion " + motion.name + " moves a parameter that it does not have");
    require(std::ranges::all_of(motion.curves, rises) && motion.duration_s >= 0,
            "its motion " + motion.name + " has times that do not rise");
  }
  for (const Swing& swing : cutout.swings)
    require(known(swing) && swing.layer == no_layer && swing.frequency_hz > 0 &&
                swing.damping_ratio >= 0,
            "one of its swings is out of range");
}

/// A canvas has wide margins, so the figure is measured by a small picture of it at rest.
CutoutLayer paint_silhouette(const Cutout& cutout) {
  constexpr float longest_px = 512;
  auto painter = CutoutPainter::create(
      std::make_shared<const Cutout>(Cutout{.canvas = cutout.canvas, .backend = cutout.backend}));
  if (!painter) throw BadFile(painter.error().message, painter.error().hint);
  CutoutFrame rest;
  for (const Parameter& parameter : cutout.parameters) rest.parameters.push_back(parameter.initial);
  const Vec2 canvas(cutout.canvas.width, cutout.canvas.height);
  const float scale = std::min(longest_px / std::max(canvas.x, canvas.y), 1.f);
  const glm::ivec2 size = glm::ceil(canvas * scale);
  auto picture = std::make_shared<Image>(Size{size.x, size.y});
  painter->paint(*picture, rest, Vec2(0), Vec2(scale));
  return {.name = "silhouette", .image = std::move(picture), .size_px = Vec2(size) / scale};
}

void stand_as_drawn(Cutout& cutout, const CutoutLayer& silhouette) {
  constexpr float person_m = 1.6f;
  const auto [width, height] = silhouette.image->size;
  int top = height;
  int bottom = 0;
  double across = 0;
  int count = 0;
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x) {
      if (silhouette.image->at(x, y).a < 128) continue;
      top = std::min(top, y);
      bottom = y + 1;
      across += x + 0.5;
      ++count;
    }
  if (count == 0) std::tie(top, bottom, across, count) = std::tuple(0, height, width, 2);
  const float step_px = silhouette.size_px.y / height;
  cutout.origin_px = step_px * Vec2(across / count, bottom);
  cutout.pixel_m = person_m / (step_px * (bottom - top));
}

/// What the user means by a model's folder or its moc3.
std::filesystem::path settings_of(const std::filesystem::path& path) {
  std::error_code error;
  const bool is_folder = std::filesystem::is_directory(path, error);
  if (!is_folder && !name_ends(path, moc_ending)) return path;
  auto found = files_ending(is_folder ? path : path.parent_path(), model_ending);
  if (!is_folder && found.size() > 1)
    std::erase_if(found, [&](const auto& one) { return one.stem().stem() != path.stem(); });
  if (found.size() != 1)
    throw BadFile(found.empty() ? "no .model3.json goes with it" : "it holds several models",
                  "Give the model's .model3.json, which names its textures.");
  return found.front();
}

}  // namespace
}  // namespace loading

using namespace loading;

bool is_live2d(const std::filesystem::path& path) {
  return name_ends(path, model_ending) || name_ends(path, moc_ending) ||
         (!path.empty() && !files_ending(path, model_ending).empty());
}

void Backends::add(const std::string& ending, FigureLoader loader) {
  loaders_.emplace_back(lower_case(ending), std::move(loader));
}

Result<> Backends::add_plugin(const std::filesystem::path& library) {
  return check_plain_file(library)
      .and_then([&] { return SharedLibrary::open(library); })
      .and_then([&](const SharedLibrary& opened) {
        return attempt(library, [&] { return open_plugin(opened); });
      })
      .transform([&](const PluginLoader& plugin) {
        for (const std::string& ending : plugin.endings) add(ending, plugin.loader);
      });
}

Result<> Backends::add_cubism_core(const std::filesystem::path& library) {
  return check_plain_file(library)
      .and_then([&] { return SharedLibrary::open(library); })
      .and_then([&](const SharedLibrary& opened) {
        return attempt(library, [&] { return open_cubism_core(opened); });
      })
      .transform([&](FigureLoader loader) { add(model_ending, std::move(loader)); });
}

const FigureLoader* Backends::loader_for(const std::filesystem::path& path) const {
  for (const auto& [ending, loader] : std::views::reverse(loaders_))
    if (name_ends(path, ending)) return &loader;
  return nullptr;
}

bool Backends::claims(const std::filesystem::path& path) const {
  return loader_for(path) || is_live2d(path);
}

Result<BackendFigure> Backends::load_figure(const std::filesystem::path& path) const {
  std::error_code error;
  if (!std::filesystem::is_directory(path, error))
    if (auto checked = check_plain_file(path); !checked) return std::unexpected(checked.error());
  const bool live2d = is_live2d(path);
  if (!loader_for(path) && !live2d)
    return fail("no backend loads " + path.string() + ".", "Add one with --plugin FILE.");
  if (!loader_for(path) && !loader_for(model_ending))
    return fail(path.string() + " is a Live2D model, and there is no backend to draw it.",
                "Give --cubism-core FILE: libLive2DCubismCore.so from Live2D's Cubism SDK for "
                "Native, or an open one such as PurismCore. See docs/reference/live2d.md.");
  const auto file = attempt(path, [&] { return loader_for(path) ? path : settings_of(path); });
  if (!file) return std::unexpected(file.error());
  return (*loader_for(*file))(*file).and_then([&](BackendFigure&& figure) {
    return attempt(*file, [&] {
      check_backend_figure(figure.cutout);
      figure.cutout.layers = {paint_silhouette(figure.cutout)};
      if (figure.cutout.pixel_m == 0) stand_as_drawn(figure.cutout, figure.cutout.layers[0]);
      return std::move(figure);
    });
  });
}

Result<LoadedAvatar> Backends::load(const std::filesystem::path& path) const {
  return load_figure(path).transform([&](BackendFigure&& figure) {
    const std::string name = bare_name(path.has_filename() ? path : path.parent_path());
    return LoadedAvatar{std::make_shared<const Avatar>(make_avatar(std::move(figure.cutout), name)),
                        std::move(figure.format), std::move(figure.warnings)};
  });
}

}  // namespace baolero
