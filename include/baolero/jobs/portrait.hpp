#pragma once

#include <vector>

#include "baolero/core/image.hpp"
#include "baolero/core/monitor.hpp"

namespace baolero {

/// A thumbnail and summary of an avatar, for a picker.
struct Portrait {
  Image picture;  ///< The avatar waving, with alpha.
  std::string credit;
  bool flat = false;                     ///< It is a 2D figure.
  std::vector<std::string> expressions;  ///< The expressions that have a visible effect.
  std::vector<std::string> items;        ///< The built-in items that it can wear.
};

/// `name` is a built-in character or a file.
Result<Portrait> make_portrait(const std::string& name, Size size, const Monitor& monitor = {});

}  // namespace baolero
