#include <algorithm>

#include "figure_layers.hpp"
#include "native/typed_json.hpp"

namespace baolero::loading {
namespace {

Credits read_figure_credits(const Field& field) {
  Credits credits;
  for (const auto& [key, value] : field.members()) {
    if (key == "authors" && value.is_list())
      for (const Field& author : value.items()) credits.authors.push_back(author.text());
    else if (key == "authors")
      credits.authors.push_back(value.text());
    else if (key == "licence" || key == "license")
      credits.licence = value.text();
    else
      credits.terms.emplace_back(key, value.printed());
  }
  return credits;
}

void read_source(const std::filesystem::path& source, FigureDraft& draft) {
  if (std::error_code error; std::filesystem::is_directory(source, error))
    read_figure_folder(source, draft);
  else
    read_artwork(read_figure_file(source), source, draft);
}

Size read_canvas(const Field& field, const Cutout& cutout) {
  Vec2 sides(cutout.canvas.width, cutout.canvas.height);
  if (cutout.canvas == Size())
    for (const CutoutLayer& layer : cutout.layers)
      sides = glm::max(sides, layer.corner_px + layer.size_px);
  sides = glm::ceil(read_pair(field, glm::max(sides, 1.f)));
  if (std::min(sides.x, sides.y) < 1) field.refuse("is not above 0");
  check_limit(std::max(sides.x, sides.y), limits::max_figure_side_px, "pixels on a side");
  return {static_cast<int>(sides.x), static_cast<int>(sides.y)};
}

void read_figure_root(const Field& root, const std::filesystem::path& path, FigureDraft& draft) {
  check_version(root["version"], 1);
  root.allow_only({"format", "version", "name", "credits", "source", "rig_by_names", "canvas",
                   "origin", "height_m", "layers", "parameters", "bindings", "swings",
                   "expressions", "motions"});
  if (root["format"].text("baolero-figure") != "baolero-figure")
    root["format"].refuse("is not \"baolero-figure\"");
  draft.name = root["name"].text();
  draft.credits = read_figure_credits(root["credits"]);
  draft.rig_by_names = root["rig_by_names"].flag(true);
  if (root["origin"]) draft.origin_px = read_pair(root["origin"], {});
  draft.height_m = root["height_m"].number(draft.height_m);
  if (draft.height_m < 0.01f || draft.height_m > 100)
    root["height_m"].refuse("is not from 0.01 to 100");
  if (root["source"]) read_source(path_within(path.parent_path(), root["source"].text()), draft);
  draft.format = "2D figure";
  read_layers(root["layers"], path, draft);
  draft.cutout.canvas = read_canvas(root["canvas"], draft.cutout);
  read_rigging(root, draft.cutout);
}

}  // namespace

void read_manifest(std::string_view text, const std::filesystem::path& path, FigureDraft& draft) {
  read_typed_json(text, "docs/reference/figure-files.md",
                  [&](const Field& root) { read_figure_root(root, path, draft); });
}

}  // namespace baolero::loading
