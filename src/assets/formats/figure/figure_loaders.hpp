#pragma once

#include "baolero/formats/backends.hpp"
#include "baolero/platform/shared_library.hpp"
#include "draft.hpp"

/// The backends that come from libraries. These throw `BadFile`, and their loaders do not.
namespace baolero::loading {

struct PluginLoader {
  std::vector<std::string> endings;
  FigureLoader loader;
};

PluginLoader open_plugin(const SharedLibrary& library);

/// Its loader takes a model3.json.
FigureLoader open_cubism_core(const SharedLibrary& library);

}  // namespace baolero::loading
