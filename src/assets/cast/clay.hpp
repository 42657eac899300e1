#pragma once

#include "baolero/cast/sculpt.hpp"

/// Shapes that melt into each other, as fields of signed distance.
namespace baolero::cast {

using DistanceField = std::function<float(Vec3)>;

float ball(Vec3 point, Vec3 centre, Vec3 radii);
/// A rod with round ends, whose radius changes along it.
float rod(Vec3 point, Vec3 from, float from_radius, Vec3 to, float to_radius);
/// Both shapes, with a fillet of about this size.
float melt(float a, float b, float fillet_m);
/// What is in both, with its edge rounded.
inline float trim(float a, float b, float round_m) { return -melt(-a, -b, round_m); }
/// The point folded onto the left side, for a shape that is the same on both.
inline Vec3 folded(Vec3 point) { return {std::abs(point.x), point.y, point.z}; }

/// The nearest point of the surface, raised along its normal.
SurfacePoint settle_on(const DistanceField& clay, Vec3 near, float lift_m = 0);
/// Where a ray from inside leaves the surface.
SurfacePoint emerge(const DistanceField& clay, Vec3 inside, Vec3 way, float lift_m = 0);

/// The surface within a box, found on a grid and thinned to about this many triangles.
Shape carve(const DistanceField& clay, Bounds box, float cell_m, std::size_t triangles);

}  // namespace baolero::cast
