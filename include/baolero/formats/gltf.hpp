#pragma once

#include <string>

#include "baolero/avatar/animated_model.hpp"
#include "baolero/core/result.hpp"

namespace baolero {

/// The bytes of a binary glTF 2.0 file of the avatar at rest.
std::string encode_glb(const Avatar& avatar);

/// The bytes of a binary glTF 2.0 file of the avatar, with the take as its one animation.
std::string encode_glb(const Avatar& avatar, const Take& take);

/// Puts bytes at an offset in a file, which may be past its end so far.
using ByteWriter = std::function<void(std::size_t offset, std::string_view bytes)>;

/// Writes a binary glTF 2.0 file of several models, each with a skin of its own, in one animation.
/// The takes are of one length. Each is read twice, so that memory does not grow with that length.
/// It fails if they are over the limits of an export.
Result<> write_glb(std::span<const AnimatedModel> models, const ByteWriter& write);

/// The bytes of a VRM 1.0 file, with humanoid, expressions, gaze, springs and constraints. Licence
/// terms from other formats are kept, and also mapped conservatively to VRM 1.0's.
std::string encode_vrm(const Avatar& avatar);

}  // namespace baolero
