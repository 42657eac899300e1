#include "steady.hpp"

#include "baolero/core/filter.hpp"

namespace baolero::capture {
namespace {

struct Tuning {
  float calm_hz;
  float quick_hz;
  float noise_m;
  float outlier_m;
};

// One picture says far less about depth than about the other two axes.
constexpr Tuning across{.calm_hz = 2.5f, .quick_hz = 8, .noise_m = 0.008f, .outlier_m = 0.14f};
constexpr Tuning depth{.calm_hz = 1.5f, .quick_hz = 4, .noise_m = 0.03f, .outlier_m = 0.2f};

std::vector<Vec3> part_of(const std::vector<Vec3>& path, Vec3 mask) {
  return tabulate(path.size(), [&](std::size_t t) { return path[t] * mask; });
}

/// A running median follows any motion that keeps its direction, however fast, but not a spike.
void drop_outliers(const std::vector<Vec3>& path, std::vector<float>& weights, float fps,
                   float outlier_m) {
  std::vector<Vec3> medians(path.size());
  for (int axis = 0; axis < 3; ++axis) {
    const auto values = tabulate(path.size(), [&](std::size_t t) { return path[t][axis]; });
    const auto median = running_median(values, fps, 0.067f);
    for (std::size_t t = 0; t < path.size(); ++t) medians[t][axis] = median[t];
  }
  for (std::size_t t = 0; t < path.size(); ++t)
    weights[t] *= ramp(1.5f * outlier_m, 0.7f * outlier_m, glm::distance(path[t], medians[t]));
}

std::vector<Vec3> smooth(const std::vector<Vec3>& path, const std::vector<float>& weights,
                         float fps, const Tuning& tuning) {
  auto calm = kalman_smooth(path, fps, tuning.calm_hz, weights);
  const auto quick = kalman_smooth(path, fps, tuning.quick_hz, weights);
  const auto lost =
      blur(tabulate(path.size(), [&](std::size_t t) { return glm::distance(calm[t], quick[t]); }),
           fps, 0.08f);
  for (std::size_t t = 0; t < path.size(); ++t)
    calm[t] = glm::mix(calm[t], quick[t], ramp(0.5f * tuning.noise_m, 2 * tuning.noise_m, lost[t]));
  return calm;
}

}  // namespace

std::vector<Vec3> steady_path(std::vector<Vec3> path, std::vector<float> weights, float fps) {
  const auto flat = part_of(path, {1, 1, 0});
  const auto deep = part_of(path, {0, 0, 1});
  drop_outliers(flat, weights, fps, across.outlier_m);
  path = smooth(flat, weights, fps, across);
  drop_outliers(deep, weights, fps, depth.outlier_m);
  const auto depths = smooth(deep, weights, fps, depth);
  for (std::size_t t = 0; t < path.size(); ++t) path[t] += depths[t];
  return path;
}

}  // namespace baolero::capture
