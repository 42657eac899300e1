#pragma once

#include "baolero/avatar/avatar.hpp"
#include "baolero/cast/sculpt.hpp"

namespace baolero::bun {

/// The material of the body and limbs.
Material dough();

/// Adds the pleated body and its twisted top.
void add_body(Mesh& mesh, const SkinRule& skin);

/// The point of the body's front at a distance round from its middle and a height, raised by
/// `lift_m` along the normal.
SurfacePoint on_front(Vec2 place_m, float lift_m);

/// Adds eyes, mouth and blush, with their morphs and expressions.
void add_face(Avatar& avatar, const SkinRule& skin);

}  // namespace baolero::bun
