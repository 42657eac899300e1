#include <algorithm>
#include <charconv>
#include <cmath>
#include <format>
#include <ranges>

#include "baolero/codecs/xml.hpp"
#include "baolero/codecs/zip.hpp"
#include "baolero/core/limits.hpp"
#include "figure/figure_draft.hpp"

/// OpenRaster: a zip of pictures, which stack.xml lists from the front to the back.
namespace baolero::loading {
namespace {

float stack_number(const XmlElement& node, const char* key, float fallback) {
  const std::string digits(trimmed(node.attribute(key)));
  float value = fallback;
  if (!digits.empty() &&
      (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc() ||
       !std::isfinite(value)))
    throw BadFile(std::format("the {} of a <{}> in its stack.xml is not a number", key, node.name));
  return std::clamp(value, -1e7f, 1e7f);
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
  ZipArchive archive;
  FigureDraft& draft;
  std::size_t unpacked_bytes = 0;

  std::string unpack(const std::string& name, std::size_t max_bytes) {
    auto bytes = archive.read(name, max_bytes);
    if (!bytes) throw BadFile(bytes.error().message);
    check_limit(bytes->size(), max_bytes, "bytes in one of its files");
    check_limit(unpacked_bytes += bytes->size(), std::size_t{4} * limits::max_avatar_bytes,
                "bytes unpacked");
    return std::move(*bytes);
  }

  CutoutLayer read_picture(const XmlElement& node) {
    const std::string source = node.attribute("src");
    const std::string name = node.attribute("name", std::filesystem::path(source).stem().string());
    if (lower_case(source).ends_with(".svg")) {
      draft.warn("layer \"" + name + "\" is SVG, which is not drawn");
      return picture_layer(name, {}, {0, 0}, {});
    }
    return picture_layer(name, draft.decode(unpack(source, limits::max_avatar_bytes), source),
                         glm::round(Vec2(stack_number(node, "x", 0), stack_number(node, "y", 0))),
                         draft.cutout.canvas);
  }

  /// `bases` are the layers behind it in its stack that are not clipped.
  void read_blending(const XmlElement& node, std::span<const int> bases, CutoutLayer& layer) {
    const std::string mode = node.attribute("composite-op", "svg:src-over");
    const bool atop = mode == "svg:src-atop" || node.attribute("alpha-preserve") == "true";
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
  void read_stack(const XmlElement& stack, int parent) {
    std::vector<int> bases;
    for (const XmlElement& node : std::views::reverse(stack.children)) {
      if (node.name == "filter" || node.name == "text")
        draft.warn(std::format("{} \"{}\" is not drawn", node.name, node.attribute("name")));
      if (node.name != "layer" && node.name != "stack") continue;
      CutoutLayer layer = node.name == "layer"
                              ? read_picture(node)
                              : CutoutLayer{.name = node.attribute("name", "group")};
      layer.parent = parent;
      layer.rest.visible = node.attribute("visibility") != "hidden";
      layer.rest.colour.a = std::clamp(stack_number(node, "opacity", 1), 0.f, 1.f);
      read_blending(node, bases, layer);
      const int index = draft.add_layer(layer);
      if (layer.clip == no_layer) bases.push_back(index);
      if (layer.image) continue;
      read_stack(node, index);
      if (node.attribute("isolation") != "auto" || layer.rest.colour.a < 1)
        isolate_group(draft.cutout, index);
    }
  }
};

}  // namespace

void read_ora(std::string_view bytes, FigureDraft& draft) {
  StackReader reader{ZipArchive(bytes), draft};
  // The room to spare lets a stack that is too deep be refused by the limit on layers.
  const auto root = parse_xml(reader.unpack("stack.xml", limits::max_settings_bytes),
                              std::size_t{2} * limits::max_figure_depth);
  if (!root) {
    const auto& [line, cause, hint] = root.error();
    throw BadFile(std::format("its stack.xml is broken at line {}: {}", line,
                              cause.substr(0, cause.size() - 1)));
  }
  const XmlElement& image = *root;
  draft.format = "OpenRaster";
  draft.cutout.canvas = {static_cast<int>(stack_number(image, "w", 0)),
                         static_cast<int>(stack_number(image, "h", 0))};
  if (image.name != "image" || draft.cutout.canvas.width < 1 || draft.cutout.canvas.height < 1)
    throw BadFile("its stack.xml has no <image> with a size");
  draft.expect(draft.cutout.canvas);
  for (const XmlElement& child : image.children)
    if (child.name == "stack") reader.read_stack(child, no_layer);
}

}  // namespace baolero::loading
