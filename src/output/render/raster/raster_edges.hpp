#pragma once

#include "baolero/core/simd.hpp"
#include "raster.hpp"

/// Triangles are filled in homogeneous coordinates, as Olano and Greer describe, so that those
/// which reach behind the camera need no clipping.
namespace baolero::gpu::raster {

/// The line through two corners. Products of floats are exact as doubles, so the triangles on its
/// two sides get exactly opposite lines, and no sample falls between them.
BAOLERO_INLINE glm::dvec3 line_through(const Vec4& a, const Vec4& b) {
  return {double{a.y} * b.w - double{a.w} * b.y, double{a.w} * b.x - double{a.x} * b.w,
          double{a.x} * b.y - double{a.y} * b.x};
}

/// Negative for a triangle that faces the camera.
BAOLERO_INLINE double winding(const Vec4& a, const glm::dvec3& opposite) {
  return a.x * opposite.x + a.y * opposite.y + a.w * opposite.z;
}

}  // namespace baolero::gpu::raster
