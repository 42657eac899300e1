#pragma once

#include "baolero/avatar/avatar.hpp"
#include "baolero/formats/scenery_file.hpp"

/// Our own files, and how a name leads to one of them or to a user's.
namespace baolero::scenery {

enum class SceneryKind : std::uint8_t { set, prop };

/// A file of shapes, or else a model.
struct ScenerySource {
  std::filesystem::path path;
  std::optional<SceneryFile> shapes;
  Avatar model;  ///< For shapes it has a name and a first joint, but no mesh yet.
};

Result<ScenerySource> find_source(SceneryKind shelf, const std::string& name,
                                  const std::filesystem::path& folder,
                                  const SceneryConditions& conditions = {});

/// One of the files in data/scenery.
Result<SceneryFile> shared_file(std::string_view name, const SceneryConditions& conditions);

/// Leaves a model one joint, which carries all of it, and no morphs.
void make_rigid(Avatar& model);

}  // namespace baolero::scenery
