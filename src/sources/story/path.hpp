#pragma once

#include <span>
#include <vector>

#include "baolero/core/math.hpp"

namespace baolero::staging {

/// The shortest way over the floor that keeps `room_m` from each box, with its corners rounded. It
/// keeps less from a box that an end is nearer to. If there is no way, it is the straight line.
std::vector<Vec3> find_path(Vec3 from, Vec3 to, std::span<const Bounds> boxes, float room_m);

float length_m(std::span<const Vec3> path);

/// It stops at the ends.
Vec3 point_along(std::span<const Vec3> path, float along_m);

}  // namespace baolero::staging
