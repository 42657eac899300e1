#pragma once

#include <filesystem>
#include <map>

#include "baolero/avatar/avatar.hpp"
#include "baolero/core/result.hpp"

namespace baolero::cast {

/// A character's parameters.
struct Look {
  std::map<std::string, Vec3> colours;  ///< Linear.
  /// The height is in metres, and the rest are shares of the usual.
  std::map<std::string, float> proportions;

  /// A toon material in one of the colours, with a shade and an outline to suit it.
  Material material(const std::string& colour) const;
};

/// Our own values, changed by those in the user's file if there is one.
Result<Look> read_look(std::string_view own, const std::filesystem::path& changes);

/// Stretches a finished character to its proportions.
void reshape(Avatar& avatar, const Look& look);

Avatar make_girl(const Look& look);
Avatar make_boy(const Look& look);
Avatar make_pony(const Look& look);

}  // namespace baolero::cast
