#include "figure_draft.hpp"

#include <algorithm>
#include <format>

#include "baolero/core/limits.hpp"
#include "baolero/platform/whole_file.hpp"
#include "image/image_codecs.hpp"

namespace baolero::loading {

int FigureDraft::add_layer(CutoutLayer layer) {
  auto& layers = cutout.layers;
  check_limit(layers.size() + 1, limits::max_figure_layers, "layers");
  int depth = 0;
  for (int above = layer.parent; above != no_layer; above = layers[above].parent) ++depth;
  check_limit(depth, limits::max_figure_depth, "levels of layers");
  if (layer.image)
    check_limit(pixels_kept_ += layer.image->pixels.size(), limits::max_avatar_pixels,
                "pixels in all its layers");
  const std::string wanted = layer.name.empty() ? "layer" : layer.name;
  layer.name = wanted;
  for (int i = 2; !names_.insert(layer.name).second; ++i)
    layer.name = std::format("{} ({})", wanted, i);
  layers.push_back(std::move(layer));
  return static_cast<int>(layers.size()) - 1;
}

void FigureDraft::expect(Size size) {
  check_limit(std::max(size.width, size.height), limits::max_figure_side_px, "pixels on a side");
  // Layers are often saved at the canvas's size, and most of that is then trimmed.
  check_limit(pixels_read_ += static_cast<std::size_t>(size.width) * size.height,
              std::size_t{4} * limits::max_avatar_pixels, "pixels in all its pictures");
}

Image FigureDraft::decode(std::string_view file, const std::string& file_name) {
  auto image = decode_image(file, [&](Size size) { expect(size); });
  if (!image)
    throw BadFile(printable(file_name, '?') + " is damaged, or is not a PNG, JPEG or WebP image");
  return std::move(*image);
}

void FigureDraft::warn(const std::string& text) {
  constexpr std::size_t enough = 20;
  const std::string shown = printable(text, '?');
  if (warnings.size() < enough && !std::ranges::contains(warnings, shown))
    warnings.push_back(shown);
}

CutoutLayer picture_layer(std::string name, const Image& image, glm::ivec2 corner_px, Size canvas) {
  const glm::ivec2 from = glm::max(-corner_px, 0);
  const glm::ivec2 to = glm::min(glm::ivec2(image.size.width, image.size.height),
                                 glm::ivec2(canvas.width, canvas.height) - corner_px);
  glm::ivec2 low(image.size.width, image.size.height);
  glm::ivec2 high(0);
  for (int y = from.y; y < to.y; ++y) {
    int left = from.x;
    int right = to.x;
    while (left < right && image.at(left, y).a == 0) ++left;
    while (left < right && image.at(right - 1, y).a == 0) --right;
    if (left >= right) continue;
    low = glm::min(low, glm::ivec2(left, y));
    high = glm::max(high, glm::ivec2(right, y + 1));
  }
  if (low.x >= high.x || low.y >= high.y)
    return {.name = std::move(name), .image = std::make_shared<const Image>(Size{1, 1})};
  Image trimmed({high.x - low.x, high.y - low.y});
  for (int y = low.y; y < high.y; ++y)
    std::copy_n(&image.at(low.x, y), trimmed.size.width, &trimmed.at(0, y - low.y));
  return {.name = std::move(name),
          .image = std::make_shared<const Image>(std::move(trimmed)),
          .corner_px = corner_px + low,
          .size_px = high - low,
          .pivot_px = Vec2(corner_px) + Vec2(low + high) / 2.f};
}

void isolate_group(Cutout& cutout, int group) {
  const auto blends = [](const CutoutLayer& layer) {
    return layer.clip == no_layer && layer.blending != Blending::alpha &&
           layer.blending != Blending::opaque;
  };
  if (cutout.layers[group].blending == Blending::alpha &&
      std::ranges::any_of(std::span(cutout.layers).subspan(group + 1), blends))
    cutout.layers[group].blending = Blending::opaque;
}

std::filesystem::path path_within(const std::filesystem::path& folder, std::string name) {
  namespace fs = std::filesystem;
  std::ranges::replace(name, '\\', '/');
  std::error_code error;
  const fs::path base = fs::weakly_canonical(fs::absolute(folder / ".", error), error);
  // Links are followed first, so that none leads out either.
  const fs::path inside = fs::weakly_canonical(base / name, error).lexically_relative(base);
  if (inside.empty() || *inside.begin() == ".." || name.contains('\0'))
    throw BadFile(printable(name, '?') + " is outside its folder",
                  "Keep its pictures beside it, or in folders under it.");
  return folder / inside;
}

std::string read_figure_file(const std::filesystem::path& path) {
  auto bytes = read_whole_file(path, limits::max_avatar_bytes);
  if (!bytes) throw BadFile(printable(bytes.error().message, '?'), bytes.error().hint);
  return std::move(*bytes);
}

}  // namespace baolero::loading
