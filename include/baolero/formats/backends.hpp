#pragma once

#include <functional>

#include "baolero/figure/drawing.hpp"
#include "baolero/formats/load.hpp"

/// Kinds of 2D figure that another library deforms. docs/reference/live2d.md describes them.
namespace baolero {

struct BackendFigure {
  /// The figure's canvas, parameters, expressions, motions, swings and `backend`. If `pixel_m` is
  /// 0, it is measured at rest and scaled to stand on the floor as tall as a person.
  Cutout cutout;
  std::string format;
  /// What is wrong with the file but did not stop it loading.
  std::vector<std::string> warnings;
};

using FigureLoader = std::function<Result<BackendFigure>(const std::filesystem::path&)>;

/// Whether the path has a Live2D model's name, or is a folder that holds one.
bool is_live2d(const std::filesystem::path& path);

/// A registry of loaders for 2D figures. What it loads may outlive it.
class Backends {
 public:
  /// Registers a loader for a file name ending, in any letter case. Later loaders take priority.
  void add(const std::string& ending, FigureLoader loader);
  /// Loads a shared library that exports the function declared in plugin.h.
  Result<> add_plugin(const std::filesystem::path& library);
  /// Adds support for Live2D models, through a shared library with the C API of Cubism Core.
  Result<> add_cubism_core(const std::filesystem::path& library);

  /// Whether the file should be opened with `load`. This is true of a Live2D model even if no
  /// backend is registered, so that the error can say how to add one.
  bool claims(const std::filesystem::path& path) const;
  Result<LoadedAvatar> load(const std::filesystem::path& path) const;
  /// Loads a figure without making an avatar of it, and checks every index. Its one layer is a
  /// small picture of it at rest, used only to measure its body.
  Result<BackendFigure> load_figure(const std::filesystem::path& path) const;

 private:
  const FigureLoader* loader_for(const std::filesystem::path& path) const;

  std::vector<std::pair<std::string, FigureLoader>> loaders_;
};

}  // namespace baolero
