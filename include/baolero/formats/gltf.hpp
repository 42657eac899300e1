#pragma once

#include <string>

#include "baolero/avatar/avatar.hpp"
#include "baolero/rig/take.hpp"

namespace baolero {

/// The bytes of a binary glTF 2.0 file of the avatar at rest.
std::string encode_glb(const Avatar& avatar);

/// The bytes of a binary glTF 2.0 file of the avatar, with the take as its one animation.
std::string encode_glb(const Avatar& avatar, const Take& take);

/// The bytes of a VRM 1.0 file, with humanoid, expressions, gaze, springs and constraints. Licence
/// terms from other formats are kept, and also mapped conservatively to VRM 1.0's.
std::string encode_vrm(const Avatar& avatar);

}  // namespace baolero
