#pragma once

#include "baolero/avatar/body_probe.hpp"
#include "baolero/avatar/item.hpp"

/// The steps that outfits and their items share.
namespace baolero::wearing {

/// Appends a model's textures, credits and expressions, with `mesh` in place of its own. That is
/// in the wearer's space and on the wearer's joints.
void add_model(Avatar& wearer, const Avatar& model, Mesh mesh);

/// Of the vertices that the primitives before `first_primitive` use, those that the primitives from
/// there on cover in any pose.
std::vector<bool> find_covered(const Avatar& avatar, std::size_t first_primitive, float through_m);

/// Widens a mesh, which is on the wearer's joints but not yet a part of it, to go round its body.
void let_out(const Avatar& wearer, Mesh& mesh);

}  // namespace baolero::wearing
