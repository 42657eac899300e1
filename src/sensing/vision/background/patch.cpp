#include "patch.hpp"

#include <cmath>

#include "baolero/core/simd.hpp"

namespace baolero {
namespace {

/// A patch is blank below this mean square of its slope, in grey levels per pixel.
constexpr float least_patch_energy = 0.1f;
constexpr float least_patch_correlation = 0.85f;
constexpr float settled_step_px = 0.02f;
constexpr int most_patch_steps = 8;

template <int Side>
using PatchSamples = std::array<float, std::size_t{Side} * Side>;

/// Samples a square bilinearly. Returns false if it overhangs the plane.
template <int Side>
bool sample_square(const GreyPlane& plane, Vec2 centre, PatchSamples<Side>& samples) {
  const Vec2 corner = centre - Side / 2.f;
  const PixelBox room{{0, 0}, {plane.size.width - Side - 1, plane.size.height - Side - 1}};
  if (!room.contains(corner)) return false;
  const glm::ivec2 whole(corner);
  const Vec2 part = corner - Vec2(whole);
  const auto blend_across = [&](int y, int x) {
    const float* from = plane.row(whole.y + y) + whole.x + x;
    const simd::Four left = simd::load(from);
    return left + part.x * (simd::load(from, 1) - left);
  };
  for (int column = 0; column < Side; column += 4) {
    const int x = std::min(column, Side - 4);
    simd::Four upper = blend_across(0, x);
    for (int y = 0; y < Side; ++y) {
      const simd::Four lower = blend_across(y + 1, x);
      simd::store(upper + part.y * (lower - upper), &samples[y * Side + x]);
      upper = lower;
    }
  }
  return true;
}

/// Sums a term, which is given an index and works on the four pixels from there.
float sum_over_patch(const auto& term) {
  simd::Four even{};
  simd::Four odd{};
  for (int i = 0; i < Patch::side * Patch::side; i += 8) {
    even += term(i);
    odd += term(i + 4);
  }
  even += odd;
  return even[0] + even[1] + even[2] + even[3];
}

float patch_dot(const PatchSamples<Patch::side>& a, const PatchSamples<Patch::side>& b) {
  return sum_over_patch([&](int i) { return simd::load(&a[i]) * simd::load(&b[i]); });
}

void remove_patch_mean(PatchSamples<Patch::side>& samples) {
  const float mean =
      sum_over_patch([&](int i) { return simd::load(&samples[i]); }) / (Patch::side * Patch::side);
  for (float& sample : samples) sample -= mean;
}

}  // namespace

Vec2 eigenvalues(const glm::mat2& matrix) {
  const float mean = (matrix[0][0] + matrix[1][1]) / 2;
  const float reach = glm::length(Vec2(matrix[0][0] - mean, matrix[0][1]));
  return {mean - reach, mean + reach};
}

std::optional<Patch> Patch::cut(const GreyPlane& plane, Vec2 centre) {
  constexpr int wide = side + 2;
  PatchSamples<wide> around;
  if (!sample_square<wide>(plane, centre, around)) return std::nullopt;
  Patch patch;
  for (int y = 0; y < side; ++y)
    for (int x = 0; x < side; ++x) {
      const int at = (y + 1) * wide + x + 1;
      patch.values_[y * side + x] = around[at];
      patch.slope_x_[y * side + x] = (around[at + 1] - around[at - 1]) / 2;
      patch.slope_y_[y * side + x] = (around[at + wide] - around[at - wide]) / 2;
    }
  for (Values* values : {&patch.values_, &patch.slope_x_, &patch.slope_y_})
    remove_patch_mean(*values);
  patch.contrast_ = std::sqrt(patch_dot(patch.values_, patch.values_));

  const float mixed = patch_dot(patch.slope_x_, patch.slope_y_);
  const glm::mat2 hessian(patch_dot(patch.slope_x_, patch.slope_x_), mixed, mixed,
                          patch_dot(patch.slope_y_, patch.slope_y_));
  const Vec2 energy = eigenvalues(hessian);
  if (energy.y < least_patch_energy * side * side) return std::nullopt;
  if (energy.x > edge_eigenvalue_ratio * energy.y) {
    patch.inverse_hessian_ = glm::inverse(hessian);
  } else {
    patch.measured_ = (hessian - glm::mat2(energy.x)) / (energy.y - energy.x);
    patch.inverse_hessian_ = patch.measured_ / energy.y;
  }
  return patch;
}

std::optional<Vec2> Patch::find(const GreyPlane& plane, Vec2 guess) const {
  const Vec2 own(patch_dot(slope_x_, values_), patch_dot(slope_y_, values_));
  Values seen;
  float correlation = 0;
  for (int steps = 0; steps < most_patch_steps; ++steps) {
    if (!sample_square<side>(plane, guess, seen)) return std::nullopt;
    remove_patch_mean(seen);
    const float gain = contrast_ / std::max(std::sqrt(patch_dot(seen, seen)), 1.f);
    correlation = gain * patch_dot(seen, values_) / (contrast_ * contrast_);
    const Vec2 step = inverse_hessian_ *
                      (own - gain * Vec2(patch_dot(slope_x_, seen), patch_dot(slope_y_, seen)));
    guess += step;
    if (glm::length(step) < settled_step_px) break;
  }
  if (correlation < least_patch_correlation) return std::nullopt;
  return guess;
}

Vec2 follow_coarsely(const GreyPicture& from, Vec2 pixel, const GreyPicture& to, Vec2 guess) {
  for (std::size_t level = from.levels.size() - 1; level > 0; --level) {
    const auto scale = static_cast<float>(1 << level);
    // Near the border, a patch from further in stands for the pixel.
    const Vec2 reach = from.levels[level].middle() - (Patch::side / 2.f + 3);
    const Vec2 middle = from.levels[level].middle();
    const Vec2 centre = middle + glm::clamp(pixel / scale - middle, -reach, reach);
    const auto patch = Patch::cut(from.levels[level], centre);
    if (!patch) continue;
    if (const auto found = patch->find(to.levels[level], centre + (guess - pixel) / scale))
      guess = pixel + (*found - centre) * scale;
  }
  return guess;
}

}  // namespace baolero
