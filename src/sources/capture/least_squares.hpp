#pragma once

#include <cmath>
#include <initializer_list>
#include <span>
#include <vector>

#include "baolero/core/math.hpp"

namespace baolero::capture {

/// One step of the Gauss-Newton method. Each residual is an error, the size that such an error is
/// expected to have, and its slope against some unknowns. The step is the change of the unknowns
/// that gives the least sum of squared errors, each divided by its expected size.
class LeastSquares {
 public:
  /// The slope against one unknown, or against the three that start at an index.
  struct Term {
    Term(int unknown, float own_slope) : first(unknown), count(1), slope(own_slope) {}
    Term(int unknown, Vec3 slopes) : first(unknown), count(3), slope(slopes) {}

    int first, count;
    Vec3 slope;
  };

  explicit LeastSquares(int unknowns) : unknowns_(unknowns) {}

  void add(float error, float sigma, std::initializer_list<Term> terms);
  /// Adds a residual for each axis. A term's slope is that of each axis against the same axis.
  void add_each(Vec3 error, Vec3 sigma, std::initializer_list<Term> terms);

  /// Solves by Cholesky's method. It is quick if each residual links only nearby or last unknowns.
  std::vector<float> solve_exactly() const;
  /// Solves by conjugate gradients. It suits problems in which each unknown has evidence of its
  /// own.
  std::vector<float> solve_iteratively() const;

 private:
  int unknowns_;
  /// The weighted slopes, as compressed sparse rows.
  std::vector<int> row_starts_{0}, columns_;
  std::vector<float> slopes_, errors_;
};

inline Vec3 vector_at(std::span<const float> step, int first) {
  return {step[first], step[first + 1], step[first + 2]};
}

/// Widens `sigma` for an error far beyond `usual`, so that an outlier pulls little (Cauchy's loss).
inline float robust(float sigma, float error, float usual) {
  return sigma * std::sqrt(1 + error * error / (usual * usual));
}

/// The sigma to give each frame for an error that stays alike for `memory_s`, since frames that
/// share an error count as one measurement.
inline float per_frame(float sigma, float memory_s, float fps) {
  return sigma * std::sqrt(memory_s * fps);
}

}  // namespace baolero::capture
