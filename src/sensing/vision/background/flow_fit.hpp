#pragma once

#include <span>
#include <utility>
#include <vector>

#include "baolero/core/math.hpp"

namespace baolero {

/// A feature in two pictures. Places are in pixels from the picture's middle.
struct FlowMatch {
  Vec2 from{0}, to{0};
  glm::mat2 measured{1};  ///< As `Patch::measured`.
  /// How much it counts as evidence, from 0 to 1. It is low for what may be a logo or a subtitle.
  float vote = 1;
  float noise_px = 0.4f;  ///< How far off it may be measured.

  Vec2 halfway() const { return (from + to) / 2.f; }
};

/// How the picture of a plane moves under a small motion of the camera (Irani and Anandan, "About
/// Direct Methods", 1999). It is a function of the point halfway along each displacement, which
/// makes it exact to second order, and lets flows be added and subtracted.
struct Flow {
  Vec2 shift_px{0};
  float zoom = 0;
  float roll = 0;
  Vec2 shear{0};        ///< Along the axes and along the diagonals. Only travel causes it.
  Vec2 perspective{0};  ///< Per pixel.

  Vec2 at(Vec2 halfway) const {
    const auto [x, y] = std::pair(halfway.x, halfway.y);
    return shift_px + (zoom + glm::dot(perspective, halfway)) * halfway + roll * Vec2(-y, x) +
           shear.x * Vec2(x, -y) + shear.y * Vec2(y, x);
  }
  /// The displacement of a point that starts at `from`.
  Vec2 starting_at(Vec2 from) const { return at(from + at(from + at(from) / 2.f) / 2.f); }
  /// The typical displacement within a radius of the middle.
  float size_px(float radius_px) const {
    return glm::length(Vec4(shift_px, Vec2(zoom, roll) * radius_px / 2.f));
  }

  Flow operator*(float factor) const {
    return {shift_px * factor, zoom * factor, roll * factor, shear * factor, perspective * factor};
  }
  Flow operator+(const Flow& other) const {
    return {shift_px + other.shift_px, zoom + other.zoom, roll + other.roll, shear + other.shear,
            perspective + other.perspective};
  }
  Flow operator-(const Flow& other) const { return *this + other * -1; }
};

struct FlowFit {
  Flow flow;
  std::vector<float> weights;  ///< For each match. An outlier has 0.
  bool turning = true;         ///< Whether a camera that only turns and zooms explains the flow.
  float trust = 0;             ///< As in `BackgroundMotion`.
  float parallax = 0;          ///< As in `BackgroundMotion`.
};

/// Finds the flow that most of the matches agree on, by RANSAC with local optimisation (Chum, Matas
/// and Kittler, 2003). `radius_px` is half the picture's long side. If the camera was
/// `travelling`, it is not taken to turn until the matches show that.
FlowFit fit_flow(std::span<const FlowMatch> matches, const Flow& expected, bool travelling,
                 float radius_px);

/// Fits other displacements of the same features, with the weights and the model of an earlier fit.
Flow refit_flow(std::span<const FlowMatch> matches, const FlowFit& like, float radius_px);

}  // namespace baolero
