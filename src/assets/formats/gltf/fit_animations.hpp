#pragma once

#include "baolero/formats/avatar_extras.hpp"
#include "draft.hpp"

namespace baolero::loading {

/// Moves the clips of a file, as it was read, onto the skeleton that loading made of the same file.
/// That one stands in a T-pose, and its joints may have other indices and parents.
std::vector<AvatarAnimation> fit_animations(Draft draft, const Skeleton& loaded);

}  // namespace baolero::loading
