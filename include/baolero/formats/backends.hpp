#pragma once

#include <functional>

#include "baolero/avatar/drawing.hpp"
#include "baolero/formats/load.hpp"

/// Kinds of 2D figure that another library deforms. docs/reference/live2d.md describes them.
namespace baolero {

struct BackendFigure {
  /// With its canvas, parameters, expressions, motions, swings and `backend`. With a `pixel_m` of
  /// 0 it is measured as it is drawn at rest, and stands on the floor as tall as a person.
  Cutout cutout;
  std::string format;
  /// What is wrong with the file but did not stop it loading.
  std::vector<std::string> warnings;
};

using FigureLoader = std::function<Result<BackendFigure>(const std::filesystem::path&)>;

/// Whether it is named as a Live2D model is, or is a folder that holds one.
bool is_live2d(const std::filesystem::path& path);

/// The backends that a host has. What they load may outlive it.
class Backends {
 public:
  /// For files whose names end so, in any case. The last added is the first asked.
  void add(const std::string& ending, FigureLoader loader);
  /// A library that has the function of plugin.h.
  Result<> add_plugin(const std::filesystem::path& library);
  /// Live2D models, through a library that has the C API of Cubism Core.
  Result<> add_cubism_core(const std::filesystem::path& library);

  /// Whether `load` is the way to open it. That is so of a Live2D model even with no backend, for
  /// which the error says how to add one.
  bool claims(const std::filesystem::path& path) const;
  Result<LoadedAvatar> load(const std::filesystem::path& path) const;
  /// The same before it is made an avatar. Every index in it has been checked. Its one layer is a
  /// small picture of it at rest, which its body is measured by and which is never drawn.
  Result<BackendFigure> load_figure(const std::filesystem::path& path) const;

 private:
  const FigureLoader* loader_for(const std::filesystem::path& path) const;

  std::vector<std::pair<std::string, FigureLoader>> loaders_;
};

}  // namespace baolero
