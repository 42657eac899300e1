#pragma once

#include "baolero/footage/clean_footage.hpp"
#include "plate.hpp"

namespace baolero::footage {

/// The light's colour and level come from the brighter parts of the pictures. Its side comes from
/// the dancers, whose clothes are on average alike on their left and their right.
FootageLight estimate_light(std::span<const Sight* const> sights);

}  // namespace baolero::footage
