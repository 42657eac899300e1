#include "least_squares.hpp"

#include <Eigen/IterativeLinearSolvers>
#include <Eigen/SparseCholesky>
#include <algorithm>

namespace baolero::capture {
namespace {

using SparseRows = Eigen::SparseMatrix<float, Eigen::RowMajor>;

/// A failed solve moves nothing.
std::vector<float> as_step(const Eigen::VectorXf& solution) {
  if (!solution.allFinite()) return std::vector<float>(solution.size());
  return {solution.begin(), solution.end()};
}

}  // namespace

void LeastSquares::add(float error, float sigma, std::initializer_list<Term> terms) {
  for (const Term& term : terms) {
    for (int i = 0; i < term.count; ++i) {
      columns_.push_back(term.first + i);
      slopes_.push_back(term.slope[i] / sigma);
    }
  }
  row_starts_.push_back(static_cast<int>(columns_.size()));
  errors_.push_back(-error / sigma);
}

void LeastSquares::add_each(Vec3 error, Vec3 sigma, std::initializer_list<Term> terms) {
  for (int axis = 0; axis < 3; ++axis) {
    for (const Term& term : terms) {
      columns_.push_back(term.first + axis);
      slopes_.push_back(term.slope[axis] / sigma[axis]);
    }
    add(error[axis], sigma[axis], {});
  }
}

std::vector<float> LeastSquares::solve_exactly() const {
  // This keeps an unknown with no evidence where it is.
  constexpr double damping = 1e-3;
  using Matrix = Eigen::SparseMatrix<double>;
  const Eigen::Map<const SparseRows> rows(std::ssize(errors_), unknowns_, std::ssize(slopes_),
                                          row_starts_.data(), columns_.data(), slopes_.data());
  const Eigen::Map<const Eigen::VectorXf> errors(errors_.data(), std::ssize(errors_));
  Matrix normal;
  Eigen::VectorXd pull;
  {
    const Matrix slopes = rows.cast<double>();
    normal = slopes.transpose() * slopes;
    pull = slopes.transpose() * errors.cast<double>();
  }
  Eigen::SimplicialLDLT<Matrix, Eigen::Upper, Eigen::NaturalOrdering<int>> cholesky;
  cholesky.setShift(damping).compute(normal);
  return as_step(cholesky.solve(pull).cast<float>());
}

std::vector<float> LeastSquares::solve_iteratively() const {
  constexpr int most_iterations = 60;
  constexpr float tolerance = 1e-3f;
  const Eigen::Map<const SparseRows> rows(std::ssize(errors_), unknowns_, std::ssize(slopes_),
                                          row_starts_.data(), columns_.data(), slopes_.data());
  Eigen::LeastSquaresConjugateGradient<SparseRows> solver(rows);
  solver.setMaxIterations(most_iterations).setTolerance(tolerance);
  return as_step(
      solver.solve(Eigen::Map<const Eigen::VectorXf>(errors_.data(), std::ssize(errors_))));
}

}  // namespace baolero::capture
