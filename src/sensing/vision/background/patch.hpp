#pragma once

#include <array>
#include <optional>

#include "grey_picture.hpp"

namespace baolero {

/// The eigenvalues of a symmetric matrix, the lesser first.
Vec2 eigenvalues(const glm::mat2& matrix);

/// A small square of a picture, which can be found again in another by Lucas and Kanade's method
/// (Baker and Matthews, "Lucas-Kanade 20 Years On", 2004). Brightness and contrast may change.
class Patch {
 public:
  static constexpr int side = 12;
  /// A patch is an edge if the lesser eigenvalue of its slopes is under this share of the greater.
  static constexpr float edge_eigenvalue_ratio = 0.14f;

  /// Unset if the square overhangs the plane or is blank.
  static std::optional<Patch> cut(const GreyPlane& plane, Vec2 centre);

  /// Where the patch lies, within a few pixels of the guess. Along a straight edge it stays near
  /// the guess. Unset if nothing there looks like it.
  std::optional<Vec2> find(const GreyPlane& plane, Vec2 guess) const;

  /// Projects a displacement onto the directions in which this patch can measure one: both for a
  /// corner, and only across it for an edge.
  const glm::mat2& measured() const { return measured_; }

 private:
  using Values = std::array<float, std::size_t{side} * side>;

  Values values_{}, slope_x_{}, slope_y_{};  ///< Each has a mean of zero.
  float contrast_ = 0;                       ///< The norm of the values.
  glm::mat2 inverse_hessian_{0};
  glm::mat2 measured_{1};
};

/// Follows a pixel from one picture to the next, from coarse levels to fine. The result is good
/// to about a pixel, and is the guess where no level could be matched.
Vec2 follow_coarsely(const GreyPicture& from, Vec2 pixel, const GreyPicture& to, Vec2 guess);

}  // namespace baolero
