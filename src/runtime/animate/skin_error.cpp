#include "baolero/animate/skin_error.hpp"

#include <algorithm>

#include "baolero/core/filter.hpp"
#include "baolero/core/simd.hpp"

namespace baolero {
namespace {

/// A foot is planted while some part of it moves slower than this share of the leg a second.
constexpr float planted_legs_s = 0.3f;

/// The furthest and the nearest that any point is from itself under two matrices.
Vec2 gaps_m(std::span<const Vec3> points, const Mat4& one, const Mat4& other) {
  const simd::Columns gap = simd::load(one - other);
  Vec2 squares(0, std::numeric_limits<float>::max());
  for (const Vec3 point : points) {
    const simd::Four apart = gap.move(simd::load(point));
    const float square = simd::dot(apart, apart)[0];
    if (std::isnan(square)) return Vec2(std::numeric_limits<float>::infinity());
    squares = {std::max(squares.x, square), std::min(squares.y, square)};
  }
  return glm::sqrt(squares);
}

/// The place among the feet of the one that each joint belongs to, or -1.
std::vector<int> foot_of_each(const Skeleton& skeleton, const SkinShell& shell) {
  std::vector<int> feet(skeleton.joints.size(), -1);
  for (int i = 0; const int joint : shell.feet) feet[joint] = i++;
  for (std::size_t i = 0; i < feet.size(); ++i)
    if (const int parent = skeleton.joints[i].parent; feet[i] < 0 && parent != no_joint)
      feet[i] = feet[parent];
  return feet;
}

float leg_span_m(const Skeleton& skeleton, int foot) {
  const std::vector<Mat4> rest = rest_matrices(skeleton);
  const int hips = std::max(skeleton.humanoid[Bone::hips], 0);
  return glm::distance(rest[hips][3], rest[foot][3]);
}

}  // namespace

SkinShell bare_shell(const Skeleton& skeleton, float distance_m) {
  SkinShell shell;
  for (const Mat4& rest : rest_matrices(skeleton)) {
    auto& points = shell.points.emplace_back();
    for (int axis = 0; axis < 3; ++axis) {
      const float scale = glm::length(rest[axis]);
      const Vec3 point = Mat3(1)[axis] * distance_m / (scale > 1e-9f ? scale : 1);
      points.insert(points.end(), {point, -point});
    }
  }
  for (const Bone bone : {Bone::left_foot, Bone::right_foot})
    if (skeleton.has(bone)) shell.feet.push_back(skeleton.humanoid[bone]);
  return shell;
}

PoseFrames frames_of(const Take& take) {
  return {take.frames.size(), take.fps, [&take](std::size_t frame, std::span<Transform> pose) {
            std::ranges::copy(take.frames[frame].pose, pose.begin());
          }};
}

PoseFrames frames_of(const Skeleton& skeleton, const Clip& clip, double fps) {
  const double duration_s = clip.duration_s;
  double steps = std::ceil(duration_s * (fps > 0 ? fps : 60) - 1e-3);
  if (const std::vector<float> times = key_times(clip); fps <= 0 && times.size() > 1) {
    const double gap_s = duration_s / (times.size() - 1);
    bool even = true;
    for (std::size_t i = 0; i < times.size(); ++i)
      even = even && std::abs(times[i] / gap_s - i) < 0.05;
    // Keys that are far apart may have curves between them.
    if (even) steps = (times.size() - 1) * (gap_s > 0.05 ? std::ceil(gap_s * 60 - 1e-3) : 1);
  }
  PoseFrames frames;
  if (duration_s > 0) {
    steps = std::clamp(steps, 1., 1e15);
    frames = {static_cast<std::size_t>(steps) + 1, steps / duration_s};
  }
  frames.pose = [&skeleton, &clip, fps = frames.fps](std::size_t frame, std::span<Transform> pose) {
    std::ranges::transform(skeleton.joints, pose.begin(), &Joint::rest);
    evaluate(clip, static_cast<float>(frame / fps), pose);
  };
  return frames;
}

std::vector<std::vector<bool>> find_planted(const Skeleton& skeleton, const SkinShell& shell,
                                            const PoseFrames& frames) {
  std::vector planted(shell.feet.size(), std::vector<bool>(frames.count));
  if (planted.empty()) return planted;
  // Speed is taken over about a thirtieth of a second, so that a sensor's noise is not movement.
  const auto lag = static_cast<std::size_t>(std::clamp(std::round(frames.fps / 30), 1., 64.));
  const auto still_m = tabulate(planted.size(), [&](std::size_t foot) {
    return planted_legs_s * leg_span_m(skeleton, shell.feet[foot]) * frames.time_s(lag);
  });
  const std::vector<int> feet = foot_of_each(skeleton, shell);
  Pose pose(feet.size());
  std::vector recent(lag + 1, std::vector<Mat4>(pose.size()));
  for (std::size_t t = 0; t < frames.count; ++t) {
    std::vector<Mat4>& now = recent[t % recent.size()];
    frames.pose(t, pose);
    to_model_space(skeleton, pose, now);
    if (t < lag) continue;
    const std::vector<Mat4>& before = recent[(t - lag) % recent.size()];
    for (std::size_t joint = 0; joint < feet.size(); ++joint)
      if (const int foot = feet[joint];
          foot >= 0 && gaps_m(shell.points[joint], now[joint], before[joint]).y <= still_m[foot])
        std::fill_n(planted[foot].begin() + (t - lag), lag + 1, true);
  }
  return planted;
}

SkinError measure_error(const Skeleton& skeleton, const SkinShell& shell, const PoseFrames& truth,
                        const std::function<void(float, std::span<Transform>)>& play) {
  const auto planted = find_planted(skeleton, shell, truth);
  const std::vector<int> feet = foot_of_each(skeleton, shell);
  Pose pose(feet.size());
  std::vector<Mat4> wanted(pose.size());
  std::vector<Mat4> found(pose.size());
  SkinError error;
  double sum_m = 0;
  double count = 0;
  for (std::size_t t = 0; t < truth.count; ++t) {
    truth.pose(t, pose);
    to_model_space(skeleton, pose, wanted);
    std::ranges::transform(skeleton.joints, pose.begin(), &Joint::rest);
    play(truth.time_s(t), pose);
    to_model_space(skeleton, pose, found);
    for (int joint = 0; joint < std::ssize(pose); ++joint) {
      if (shell.points[joint].empty()) continue;
      const float gap_m = gaps_m(shell.points[joint], wanted[joint], found[joint]).x;
      sum_m += gap_m;
      ++count;
      if (gap_m > error.worst_m) error = {gap_m, 0, error.contact_m, joint, t};
      if (feet[joint] >= 0 && planted[feet[joint]][t])
        error.contact_m = std::max(error.contact_m, gap_m);
    }
  }
  error.mean_m = static_cast<float>(sum_m / std::max(count, 1.));
  return error;
}

}  // namespace baolero
