#include <expat.h>
#include <zip.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <format>
#include <ranges>

#include "baolero/core/limits.hpp"
#include "figure_draft.hpp"

/// OpenRaster: a zip of pictures, which stack.xml lists from the front to the back.
namespace baolero::loading {
namespace {

class ZipArchive {
 public:
  explicit ZipArchive(std::string_view bytes) {
    zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
    if (source) zip_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
    if (zip_) return;
    zip_source_free(source);
    throw BadFile("its zip is damaged or cut short");
  }

  /// Stops at the limit, whatever size the zip claims.
  std::string read(const std::string& name, std::size_t max_bytes) {
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
        zip_fopen(zip_.get(), name.c_str() + (name.starts_with('/') ? 1 : 0), 0), zip_fclose);
    if (!file) throw BadFile("its zip lacks \"" + printable(name, '?') + "\", or is damaged");
    std::string bytes;
    std::array<char, 1 << 16> piece{};
    while (const zip_int64_t count = zip_fread(file.get(), piece.data(), piece.size())) {
      if (count < 0) throw BadFile(printable(name, '?') + " in its zip is damaged");
      check_limit(bytes.size() + count, max_bytes, "bytes in one of its files");
      check_limit(unpacked_ += count, std::size_t{4} * limits::max_avatar_bytes, "bytes unpacked");
      bytes.append(piece.data(), count);
    }
    return bytes;
  }

 private:
  std::unique_ptr<zip_t, void (*)(zip_t*)> zip_{nullptr, zip_discard};
  std::size_t unpacked_ = 0;
};

struct StackNode {
  std::string tag;
  std::map<std::string, std::string> attributes;
  std::vector<std::size_t> children;

  std::string text(const std::string& key, const std::string& fallback = "") const {
    const auto found = attributes.find(key);
    return found == attributes.end() ? fallback : found->second;
  }

  float number(const std::string& key, float fallback) const {
    const std::string digits(trimmed(text(key)));
    float value = fallback;
    if (!digits.empty() &&
        (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc() ||
         !std::isfinite(value)))
      throw BadFile(std::format("the {} of a <{}> in its stack.xml is not a number", key, tag));
    return std::clamp(value, -1e7f, 1e7f);
  }
};

/// Node 0 holds the document's root.
std::vector<StackNode> parse_stack(const std::string& xml) {
  struct Tree {
    std::vector<StackNode> nodes{1};
    std::vector<std::size_t> open{0};
  } tree;
  // Entities could make a short file long.
  if (decode_text(xml).contains("<!ENTITY")) throw BadFile("its stack.xml declares entities");
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreate(nullptr),
                                                                       XML_ParserFree);
  XML_SetUserData(parser.get(), &tree);
  XML_SetElementHandler(
      parser.get(),
      [](void* data, const char* tag, const char** attributes) {
        auto& [nodes, open] = *static_cast<Tree*>(data);
        nodes[open.back()].children.push_back(nodes.size());
        open.push_back(nodes.size());
        StackNode& node = nodes.emplace_back(tag);
        for (; *attributes; attributes += 2) node.attributes[attributes[0]] = attributes[1];
      },
      [](void* data, const char* /*tag*/) { static_cast<Tree*>(data)->open.pop_back(); });
  if (XML_Parse(parser.get(), xml.data(), static_cast<int>(xml.size()), 1) != XML_STATUS_OK)
    throw BadFile(
        std::format("its stack.xml is broken at line {}", XML_GetCurrentLineNumber(parser.get())));
  return std::move(tree.nodes);
}

/// By its `composite-op`.
std::optional<Blending> find_ora_blending(std::string_view key) {
  using enum Blending;
  static const std::map<std::string_view, Blending> modes{{"svg:src-over", alpha},
                                                          {"svg:src-atop", alpha},
                                                          {"svg:plus", additive},
                                                          {"svg:add", additive},
                                                          {"krita:linear_dodge", additive},
                                                          {"svg:multiply", multiply},
                                                          {"svg:screen", screen},
                                                          {"svg:overlay", overlay},
                                                          {"svg:darken", darken},
                                                          {"svg:lighten", lighten},
                                                          {"svg:color-dodge", colour_dodge},
                                                          {"svg:color-burn", colour_burn},
                                                          {"svg:hard-light", hard_light},
                                                          {"svg:soft-light", soft_light},
                                                          {"svg:difference", difference},
                                                          {"svg:exclusion", exclusion},
                                                          {"svg:hue", hue},
                                                          {"svg:saturation", saturation},
                                                          {"svg:color", colour},
                                                          {"svg:luminosity", luminosity}};
  const auto found = modes.find(key);
  return found == modes.end() ? std::nullopt : std::optional(found->second);
}

struct StackReader {
  ZipArchive zip;
  FigureDraft& draft;
  std::vector<StackNode> nodes = parse_stack(zip.read("stack.xml", limits::max_settings_bytes));

  CutoutLayer read_picture(const StackNode& node) {
    const std::string source = node.text("src");
    const std::string name = node.text("name", std::filesystem::path(source).stem().string());
    if (lower_case(source).ends_with(".svg")) {
      draft.warn("layer \"" + name + "\" is SVG, which is not drawn");
      return picture_layer(name, {}, {0, 0}, {});
    }
    return picture_layer(name, draft.decode(zip.read(source, limits::max_avatar_bytes), source),
                         glm::round(Vec2(node.number("x", 0), node.number("y", 0))),
                         draft.cutout.canvas);
  }

  /// `bases` are the layers behind it in its stack that are not clipped.
  void read_blending(const StackNode& node, std::span<const int> bases, CutoutLayer& layer) {
    const std::string mode = node.text("composite-op", "svg:src-over");
    const bool atop = mode == "svg:src-atop" || node.text("alpha-preserve") == "true";
    if (atop && !bases.empty()) layer.clip = bases.back();
    if (atop && bases.size() != 1)
      draft.warn("layer \"" + layer.name + "\" is clipped to the one behind it, not to all");
    if (const auto blending = find_ora_blending(mode))
      layer.blending = *blending;
    else
      draft.warn(std::format(R"(layer "{}" has the blend mode "{}", which is drawn as normal)",
                             layer.name, mode));
  }

  // NOLINTNEXTLINE(misc-no-recursion): adding a layer checks the depth.
  void read_stack(const StackNode& stack, int parent) {
    std::vector<int> bases;
    for (const std::size_t child : std::views::reverse(stack.children)) {
      const StackNode& node = nodes[child];
      if (node.tag == "filter" || node.tag == "text")
        draft.warn(std::format("{} \"{}\" is not drawn", node.tag, node.text("name")));
      if (node.tag != "layer" && node.tag != "stack") continue;
      CutoutLayer layer = node.tag == "layer" ? read_picture(node)
                                              : CutoutLayer{.name = node.text("name", "group")};
      layer.parent = parent;
      layer.rest.visible = node.text("visibility") != "hidden";
      layer.rest.colour.a = std::clamp(node.number("opacity", 1), 0.f, 1.f);
      read_blending(node, bases, layer);
      const int index = draft.add_layer(layer);
      if (layer.clip == no_layer) bases.push_back(index);
      if (layer.image) continue;
      read_stack(node, index);
      if (node.text("isolation") != "auto" || layer.rest.colour.a < 1)
        isolate_group(draft.cutout, index);
    }
  }
};

}  // namespace

void read_ora(std::string_view bytes, FigureDraft& draft) {
  StackReader reader{ZipArchive(bytes), draft};
  const StackNode& image = reader.nodes[1];
  draft.format = "OpenRaster";
  draft.cutout.canvas = {static_cast<int>(image.number("w", 0)),
                         static_cast<int>(image.number("h", 0))};
  if (image.tag != "image" || draft.cutout.canvas.width < 1 || draft.cutout.canvas.height < 1)
    throw BadFile("its stack.xml has no <image> with a size");
  draft.expect(draft.cutout.canvas);
  for (const std::size_t child : image.children)
    if (reader.nodes[child].tag == "stack") reader.read_stack(reader.nodes[child], no_layer);
}

}  // namespace baolero::loading
