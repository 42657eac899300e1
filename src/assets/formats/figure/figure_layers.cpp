#include "figure_layers.hpp"

#include <algorithm>
#include <charconv>
#include <format>

namespace baolero::loading {
namespace {

/// From "#rrggbb", "#rrggbbaa" or "#rgb", as sRGB.
Vec4 read_tint(const Field& field, Vec4 colour) {
  if (!field) return colour;
  std::string text = field.text();
  std::erase(text, '#');
  if (text.size() == 3) text = {text[0], text[0], text[1], text[1], text[2], text[2]};
  std::uint32_t bits = 0;
  const char* const end = text.data() + text.size();
  if ((text.size() != 6 && text.size() != 8) ||
      std::from_chars(text.data(), end, bits, 16).ptr != end)
    field.refuse("is not a colour such as \"#ffc0cb\"");
  for (int i = text.size() / 2; i-- > 0; bits >>= 8U) colour[i] = (bits & 255U) / 255.f;
  return colour;
}

/// `offset` and `size` are those of the whole image, though its clear margins are trimmed.
void read_place(const Field& item, const std::filesystem::path& file, FigureDraft& draft,
                CutoutLayer& layer) {
  Vec2 corner = layer.corner_px;
  Vec2 size = layer.size_px;
  if (item["image"]) {
    const std::string name = item["image"].text();
    const Image image = draft.decode(read_figure_file(path_within(file.parent_path(), name)), name);
    const CutoutLayer trimmed = picture_layer("", image, {0, 0}, image.size);
    std::tie(layer.image, layer.corner_px, layer.size_px, layer.pivot_px) =
        std::tie(trimmed.image, trimmed.corner_px, trimmed.size_px, trimmed.pivot_px);
    corner = Vec2(0);
    size = Vec2(image.size.width, image.size.height);
  }
  const Vec2 new_corner = read_pair(item["offset"], corner);
  const Vec2 new_size = read_pair(item["size"], size);
  if (item["size"] && std::min(new_size.x, new_size.y) <= 0) item["size"].refuse("is not above 0");
  if (size == Vec2(0)) {
    layer.corner_px = new_corner;
    layer.size_px = new_size;
    if (item["offset"] || item["size"]) layer.pivot_px = new_corner + new_size / 2.f;
  } else {
    const Vec2 stretch = new_size / size;
    layer.corner_px = new_corner + (layer.corner_px - corner) * stretch;
    layer.pivot_px = new_corner + (layer.pivot_px - corner) * stretch;
    layer.size_px *= stretch;
  }
  layer.pivot_px = read_pair(item["pivot"], layer.pivot_px);
}

std::string name_of_layer(const Field& item) {
  const std::string name =
      item["name"].text(std::filesystem::path(item["image"].text()).stem().string());
  if (name.empty()) item.refuse("has no name and no image");
  return name;
}

/// What the item leaves out stays as in `layer`. Its parent and clip are read later.
CutoutLayer read_layer(const Field& item, const std::filesystem::path& file, FigureDraft& draft,
                       CutoutLayer layer = {}) {
  item.allow_only({"name", "image", "z", "visible", "colour", "opacity", "size", "offset", "pivot",
                   "rotation", "scale", "parent", "clip", "blending", "wear"});
  layer.name = name_of_layer(item);
  layer.blending = choice_of(item["blending"], blending_names(), layer.blending);
  layer.wear = item["wear"].text(layer.wear);
  LayerState& rest = layer.rest;
  rest.z = item["z"].number(rest.z);
  rest.visible = item["visible"].flag(rest.visible);
  rest.colour = read_tint(item["colour"], rest.colour);
  rest.colour.a = item["opacity"].number_within(rest.colour.a, 0, 1);
  rest.rotation = item["rotation"].number(rest.rotation / degree) * degree;
  rest.scale = read_pair(item["scale"], rest.scale);
  read_place(item, file, draft, layer);
  return layer;
}

/// A z passes down to new layers, and to the source's from a group that is given one.
void pass_z_down(std::vector<CutoutLayer>& layers, const std::map<int, Field>& items,
                 int source_layers) {
  for (int i = 0; i < std::ssize(layers); ++i) {
    const bool is_new = i >= source_layers;
    int from = i;
    for (int steps = 0; from != no_layer && steps <= limits::max_figure_depth; ++steps) {
      if ((items.contains(from) && items.at(from)["z"]) || (is_new && from < source_layers)) {
        if (is_new || !layers[from].image) layers[i].rest.z = layers[from].rest.z;
        break;
      }
      from = layers[from].parent;
    }
  }
}

/// Puts each parent before its children. Where that changes the order, z keeps the stacking.
void sort_parents_first(std::vector<CutoutLayer>& layers) {
  std::vector<int> places(layers.size(), no_layer);
  std::vector<CutoutLayer> sorted;
  bool pictures_moved = false;
  for (int i = 0; i < std::ssize(layers); ++i) {
    std::vector<int> chain;
    for (int above = i; above != no_layer; above = layers[above].parent) {
      if (std::ranges::contains(chain, above))
        throw BadFile("layer \"" + printable(layers[above].name, '?') + "\" is its own parent",
                      "Give it another parent.");
      check_limit(chain.size(), limits::max_figure_depth, "levels of layers");
      chain.push_back(above);
    }
    for (; !chain.empty(); chain.pop_back()) {
      if (places[chain.back()] != no_layer) continue;
      pictures_moved = pictures_moved || (chain.back() != i && layers[chain.back()].image);
      places[chain.back()] = sorted.size();
      sorted.push_back(layers[chain.back()]);
    }
  }
  for (CutoutLayer& layer : sorted) {
    if (layer.parent != no_layer) layer.parent = places[layer.parent];
    if (layer.clip != no_layer) layer.clip = places[layer.clip];
  }
  constexpr float nudge = 1.f / (8 * limits::max_figure_layers);
  for (std::size_t i = 0; pictures_moved && i < places.size(); ++i)
    sorted[places[i]].rest.z += i * nudge;
  layers = std::move(sorted);
}

}  // namespace

Vec2 read_pair(const Field& pair, Vec2 fallback) {
  if (pair && (!pair.is_list() || pair.size() != 2)) pair.refuse("is not a list of two numbers");
  constexpr float far = 1e6f;
  return glm::clamp(pair.vector(fallback), -far, far);
}

int index_of_name(const std::string& name, const Field& place, std::span<const std::string> known,
                  const char* kind) {
  const auto found = std::ranges::find(known, name);
  if (found == known.end())
    place.refuse(std::format("names \"{}\", but there is no such {}", name.substr(0, 100), kind),
                 suggest(name, known));
  return found - known.begin();
}

int index_of_name(const Field& name, std::span<const std::string> known, const char* kind) {
  if (!name) name.refuse("is missing");
  return index_of_name(name.text(), name, known, kind);
}

void read_layers(const Field& list, const std::filesystem::path& file, FigureDraft& draft) {
  check_limit(list.size(), limits::max_figure_layers, "layers");
  auto& layers = draft.cutout.layers;
  const std::vector<std::string> had = names_in(layers);
  std::map<int, Field> items;
  for (const Field& item : list.items()) {
    const std::string name = name_of_layer(item);
    int index = std::ranges::find(layers, name, &CutoutLayer::name) - layers.begin();
    if (items.contains(index)) item.refuse("has the name of an earlier layer");
    if (index < std::ssize(layers))
      layers[index] = read_layer(item, file, draft, layers[index]);
    else
      index = draft.add_layer(read_layer(item, file, draft));
    items.emplace(index, item);
  }
  const std::vector<std::string> names = names_in(layers);
  for (const auto& [index, item] : items) {
    if (item["parent"]) layers[index].parent = index_of_name(item["parent"], names, "layer");
    if (item["clip"]) layers[index].clip = index_of_name(item["clip"], names, "layer");
    if (layers[index].clip == index) item["clip"].refuse("is the layer itself");
  }
  // A new group that holds nothing was more likely meant to be a layer of the source.
  for (const auto& [index, item] : items)
    if (!had.empty() && index >= std::ssize(had) && !layers[index].image &&
        !std::ranges::contains(layers, index, &CutoutLayer::parent))
      index_of_name(item["name"], had, "layer in its source");

  pass_z_down(layers, items, had.size());
  sort_parents_first(layers);
}

}  // namespace baolero::loading
