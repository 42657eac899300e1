#include <algorithm>
#include <array>

#include "baolero/avatar/puppet.hpp"
#include "figure_draft.hpp"
#include "image/image_codecs.hpp"

namespace baolero::loading {
namespace {

/// Painting programs start a file with a sheet of paper, which is no part of the figure.
void hide_paper(FigureDraft& draft) {
  constexpr std::array<std::string_view, 8> names{"background", "bg",   "paper", "背景",
                                                  "用紙",       "纸张", "紙張",  "背景图层"};
  auto& layers = draft.cutout.layers;
  const Size canvas = draft.cutout.canvas;
  if (layers.size() < 2) return;
  CutoutLayer& back = layers[0];
  if (!back.rest.visible || !back.image || back.image->size != canvas ||
      !std::ranges::contains(names, lower_case(back.name)) ||
      !std::ranges::all_of(back.image->pixels, [](Pixel pixel) { return pixel.a == 255; }))
    return;
  back.rest.visible = false;
  draft.warn("layer \"" + back.name + "\" fills the canvas, and is hidden");
}

/// Stands what shows on the floor, and gives it its height.
void stand_figure(FigureDraft& draft) {
  Cutout& cutout = draft.cutout;
  Bounds bounds;
  std::vector<bool> shown;
  for (const CutoutLayer& layer : cutout.layers) {
    shown.push_back(layer.rest.visible && (layer.parent == no_layer || shown[layer.parent]));
    if (!shown.back() || !layer.image || layer.size_px == Vec2(0)) continue;
    bounds.add({layer.corner_px, 0});
    bounds.add({layer.corner_px + layer.size_px, 0});
  }
  if (bounds.empty()) {
    draft.warn("none of its layers shows anything");
    bounds = {Vec3(0), Vec3(cutout.canvas.width, cutout.canvas.height, 0)};
  }
  cutout.origin_px = draft.origin_px.value_or(Vec2(bounds.centre().x, bounds.high.y));
  cutout.pixel_m = draft.height_m / std::max(bounds.size().y, 1.f);
}

LoadedAvatar finish_figure(FigureDraft& draft, std::string name) {
  if (std::ranges::none_of(draft.cutout.layers, [](auto& layer) { return bool(layer.image); }))
    throw BadFile("it has no pictures",
                  "docs/reference/figure-files.md says what a 2D figure holds.");
  stand_figure(draft);
  if (draft.rig_by_names) rig_by_names(draft.cutout);
  if (!draft.name.empty()) name = draft.name;
  return {std::make_shared<const Avatar>(
              make_avatar(std::move(draft.cutout), std::move(name), std::move(draft.credits))),
          draft.format, draft.warnings};
}

}  // namespace

FigureKind kind_of_figure(std::string_view bytes) {
  if (bytes.starts_with("8BPS")) return FigureKind::psd;
  if (bytes.starts_with("MOC3")) return FigureKind::live2d;
  if (bytes.starts_with("PK") && bytes.contains("stack.xml")) return FigureKind::ora;
  if (!image_type(bytes).empty() && (!bytes.starts_with("RIFF") || bytes.find("WEBP") == 8))
    return FigureKind::picture;
  // Only glTF, which is no figure, comes much longer.
  const std::string text = decode_text(bytes.substr(0, 4 << 20));
  // Our own files may open with a comment, or by mistake with Markdown's backticks.
  if (trimmed(text).find_first_of("{/`") != 0) return FigureKind::none;
  if (text.contains("\"baolero-figure\"")) return FigureKind::manifest;
  for (const char* other : {"\"asset\"", "\"bufferView", "\"baolero-"})
    if (text.contains(other)) return FigureKind::none;
  if (text.contains("\"FileReferences\"")) return FigureKind::live2d;
  return text.contains("\"layers\"") || text.contains("\"source\"") ? FigureKind::manifest
                                                                    : FigureKind::none;
}

void read_artwork(std::string_view bytes, const std::filesystem::path& path, FigureDraft& draft) {
  const FigureKind kind = kind_of_figure(bytes);
  if (kind == FigureKind::psd) {
    read_psd(bytes, draft);
  } else if (kind == FigureKind::ora) {
    read_ora(bytes, draft);
  } else if (kind == FigureKind::picture) {
    const Image image = draft.decode(bytes, path.filename().string());
    draft.format = "picture";
    draft.cutout.canvas = image.size;
    draft.add_layer(picture_layer(path.stem().string(), image, {0, 0}, image.size));
  } else if (kind == FigureKind::live2d) {
    throw BadFile("it is a Live2D model, which needs a backend",
                  "Give its .model3.json with --cubism-core LIBRARY, or with --plugin FILE. "
                  "docs/reference/live2d.md says how to get one.");
  } else {
    throw BadFile(path.filename().string() + " is not a PSD, an OpenRaster file or a picture",
                  "Save it as one of those.");
  }
  if (draft.rig_by_names) hide_paper(draft);
}

LoadedAvatar read_figure(std::string_view bytes, const std::filesystem::path& path) {
  FigureDraft draft;
  if (kind_of_figure(bytes) == FigureKind::manifest)
    read_manifest(bytes, path, draft);
  else
    read_artwork(bytes, path, draft);
  return finish_figure(draft, path.stem().string());
}

LoadedAvatar read_figure(const std::filesystem::path& folder) {
  FigureDraft draft;
  std::error_code error;
  if (std::filesystem::exists(folder / "figure.json", error)) {
    const std::string bytes = read_figure_file(path_within(folder, "figure.json"));
    try {
      read_manifest(bytes, folder / "figure.json", draft);
    } catch (const BadFile& fault) {
      throw BadFile(std::string("figure.json: ") + fault.what(), fault.hint.what());
    }
  } else {
    read_figure_folder(folder, draft);
  }
  return finish_figure(draft, std::filesystem::canonical(folder, error).filename().string());
}

}  // namespace baolero::loading
