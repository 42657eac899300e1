#pragma once

#include <array>
#include <cmath>
#include <numeric>
#include <tuple>

namespace baolero {

/// Solves a small system whose matrix is symmetric and positive definite, by elimination.
template <std::size_t N>
std::array<double, N> solve_linear(std::array<std::array<double, N>, N> matrix,
                                   std::array<double, N> values) {
  for (std::size_t pivot = 0; pivot < N; ++pivot)
    for (std::size_t row = 0; row < N; ++row) {
      if (row == pivot) continue;
      const double factor = matrix[row][pivot] / matrix[pivot][pivot];
      for (std::size_t column = pivot; column < N; ++column)
        matrix[row][column] -= factor * matrix[pivot][column];
      values[row] -= factor * values[pivot];
    }
  for (std::size_t i = 0; i < N; ++i) values[i] /= matrix[i][i];
  return values;
}

/// The Jacobian of the residuals at `at`, by forward differences.
template <std::size_t N, class F, class Misfits>
std::array<Misfits, N> slopes_of(const F& misfits_of, const std::array<float, N>& at,
                                 const Misfits& misfits) {
  constexpr float nudge = 5e-4f;
  std::array<Misfits, N> slopes{};
  for (std::size_t i = 0; i < N; ++i) {
    auto nudged = at;
    nudged[i] += nudge;
    slopes[i] = misfits_of(nudged);
    for (std::size_t k = 0; k < misfits.size(); ++k)
      slopes[i][k] = (slopes[i][k] - misfits[k]) / nudge;
  }
  return slopes;
}

/// Minimises the sum of squared residuals by Levenberg-Marquardt, starting from `guess`, without
/// allocating. `misfits_of` returns the residuals as an array. It stops early once a step reduces
/// the sum by less than the fraction `least_gain`.
template <std::size_t N, class F>
std::array<float, N> least_squares(std::array<float, N> guess, const F& misfits_of, int iterations,
                                   double least_gain = 0) {
  const auto dot = [](const auto& a, const auto& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.);
  };
  auto misfits = misfits_of(guess);
  double damping = 1;
  for (bool better = true; better && iterations-- > 0;) {
    const auto slopes = slopes_of(misfits_of, guess, misfits);
    std::array<std::array<double, N>, N> normal{};
    std::array<double, N> downhill{};
    for (std::size_t i = 0; i < N; ++i) {
      for (std::size_t j = 0; j <= i; ++j) normal[i][j] = normal[j][i] = dot(slopes[i], slopes[j]);
      downhill[i] = -dot(slopes[i], misfits);
    }
    const double before = dot(misfits, misfits);
    better = false;
    while (!better && damping < 1e4) {
      auto damped = normal;
      for (std::size_t i = 0; i < N; ++i) damped[i][i] += damping;
      const auto step = solve_linear(damped, downhill);
      if (dot(step, step) < 1e-9) return guess;
      auto tried = guess;
      for (std::size_t i = 0; i < N; ++i) tried[i] += static_cast<float>(step[i]);
      const auto found = misfits_of(tried);
      better = dot(found, found) < before;
      damping *= better ? 0.4 : 4;
      if (better) std::tie(guess, misfits) = std::pair(tried, found);
    }
    if (dot(misfits, misfits) > before * (1 - least_gain)) break;
  }
  return guess;
}

}  // namespace baolero
