#pragma once

#include <set>

#include "draft.hpp"

/// The readers of 2D figures.
namespace baolero::loading {

/// A figure as its file has it, before its names rig it.
struct FigureDraft {
  Cutout cutout;
  std::string name;
  Credits credits;
  std::string format;
  std::vector<std::string> warnings;
  bool rig_by_names = true;
  /// What is not given is worked out from the pictures.
  std::optional<Vec2> origin_px;
  float height_m = 1.6f;

  /// Checks the limits, numbers a name that is taken, and returns the new index.
  int add_layer(CutoutLayer layer);
  /// Makes room for one more picture, within the limits.
  void expect(Size size);
  /// Decodes a PNG, JPEG or WebP file.
  Image decode(std::string_view file, const std::string& file_name);
  void warn(const std::string& text);

 private:
  std::size_t pixels_read_ = 0, pixels_kept_ = 0;
  std::set<std::string> names_;
};

/// A layer that shows a picture at its own size, without its clear margins or what lies off the
/// canvas. Its pivot is its middle.
CutoutLayer picture_layer(std::string name, const Image& image, glm::ivec2 corner_px, Size canvas);

/// Marks a group whose layers must not blend with what is behind it, if that makes a difference.
void isolate_group(Cutout& cutout, int group);

/// Names as UTF-8. Those that are not are taken to share one old Chinese, Japanese or Western code.
void mend_names(std::span<std::string> names);
std::string from_utf16_be(std::string_view bytes);

enum class FigureKind : std::uint8_t { none, manifest, psd, ora, picture, live2d };

FigureKind kind_of_figure(std::string_view bytes);
/// Whole figures, rigged.
LoadedAvatar read_figure(std::string_view bytes, const std::filesystem::path& path);
LoadedAvatar read_figure(const std::filesystem::path& folder);

/// A file of layers with no rigging, or one picture.
void read_artwork(std::string_view bytes, const std::filesystem::path& path, FigureDraft& draft);
void read_manifest(std::string_view text, const std::filesystem::path& path, FigureDraft& draft);

/// Where a name leads from a folder. It must stay in that folder or under it.
std::filesystem::path path_within(const std::filesystem::path& folder, std::string name);
std::string read_figure_file(const std::filesystem::path& path);

/// Each gives layers from the back to the front, with a group before what it holds.
void read_psd(std::string_view bytes, FigureDraft& draft);
void read_ora(std::string_view bytes, FigureDraft& draft);
void read_figure_folder(const std::filesystem::path& folder, FigureDraft& draft);

}  // namespace baolero::loading
