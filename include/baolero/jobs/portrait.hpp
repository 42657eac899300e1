#pragma once

#include "baolero/jobs/jobs.hpp"

namespace baolero {

/// What someone who picks an avatar wants to know.
struct Portrait {
  Image picture;  ///< Of it waving, with alpha.
  std::string credit;
  bool flat = false;                     ///< It is a 2D figure.
  std::vector<std::string> expressions;  ///< Those that show on it.
  std::vector<std::string> items;        ///< Those of ours that it can wear.
};

/// Of one of our characters, or a file.
Result<Portrait> make_portrait(const std::string& name, Size size, const Monitor& monitor = {});

}  // namespace baolero
