#pragma once

#include "baolero/scenery/scenery.hpp"

namespace baolero::scenery {

/// What a model's meshes and the names of its nodes say of it as a set.
struct Survey {
  Bounds floor;  ///< Empty if it has none.
  bool roofed = false;
  std::vector<Bounds> furniture;
  std::map<std::string, Place> places;
};

/// It also moves the model up or down, to bring its floor to y = 0.
Survey survey_model(Avatar& model);

}  // namespace baolero::scenery
