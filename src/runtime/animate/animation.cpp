#include "baolero/animate/animation.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>

#include "baolero/animate/compressed_clip.hpp"
#include "baolero/core/filter.hpp"
#include "baolero/core/simd.hpp"

namespace baolero {
namespace {

constexpr float max_key_error = 2e-4f;
constexpr int max_key_splits = 8;

Pose pose_at(const Skeleton& skeleton, const Clip& clip, float time_s) {
  Pose pose = rest_pose(skeleton);
  evaluate(clip, time_s, pose);
  return pose;
}

bool is_straight(const Skeleton& skeleton, const Clip& clip, float from_s, float to_s) {
  const Pose from = pose_at(skeleton, clip, from_s);
  const Pose to = pose_at(skeleton, clip, to_s);
  for (const float share : {0.25f, 0.5f, 0.75f}) {
    const float time_s = std::lerp(from_s, to_s, share);
    const Pose truth = pose_at(skeleton, clip, time_s);
    Pose line = from;
    blend_into(line, to, share);
    for (std::size_t i = 0; i < line.size(); ++i)
      if (std::max({glm::distance(line[i].translation, truth[i].translation),
                    glm::distance(line[i].scale, truth[i].scale),
                    std::min(glm::length(line[i].rotation - truth[i].rotation),
                             glm::length(line[i].rotation + truth[i].rotation))}) > max_key_error)
        return false;
    for (const Keys<float>& keys : clip.face.values)
      if (std::abs(std::lerp(keys.at(from_s, 0), keys.at(to_s, 0), share) - keys.at(time_s, 0)) >
          10 * max_key_error)
        return false;
  }
  return true;
}

std::vector<float> plan_times(const Skeleton& skeleton, const Clip& clip) {
  std::vector<float> times{0};
  for (const float key_s : key_times(clip)) {
    const float shortest_s = std::max((key_s - times.back()) / (1 << max_key_splits), 1e-4f);
    for (std::vector<float> ends{key_s}; !ends.empty();) {
      const float middle_s = std::midpoint(times.back(), ends.back());
      if (middle_s - times.back() >= shortest_s && middle_s < ends.back() &&
          !is_straight(skeleton, clip, times.back(), ends.back())) {
        ends.push_back(middle_s);
        continue;
      }
      if (ends.back() > times.back()) times.push_back(ends.back());
      ends.pop_back();
    }
  }
  return times;
}

int root_joint(const Skeleton& skeleton) { return std::max(skeleton.humanoid[Bone::hips], 0); }

/// Smooths a signal but keeps its ends, so that a loop still covers its whole distance.
template <class T>
std::vector<T> smooth_between_ends(const std::vector<T>& values, float fps) {
  const auto line = [&](const std::vector<T>& of, std::size_t t) {
    return blend(of.front(), of.back(), static_cast<float>(t) / (of.size() - 1));
  };
  const auto bends =
      blur(tabulate(values.size(), [&](std::size_t t) { return values[t] - line(values, t); }), fps,
           0.2f);
  return tabulate(values.size(),
                  [&](std::size_t t) { return line(values, t) + bends[t] - line(bends, t); });
}

/// The sway of a stride is left in the pose, so the actor itself moves evenly.
std::vector<RootMotion> trace_root(const Skeleton& skeleton, float duration_s,
                                   const std::function<Pose(float)>& pose_for) {
  constexpr float fps = 60;
  const int joint = root_joint(skeleton);
  const Mat4 rest = rest_matrices(skeleton)[joint];
  const long steps = std::max(1L, std::lround(duration_s * fps));
  std::vector<Vec3> places;
  std::vector<float> turns;
  for (long t = 0; t <= steps; ++t) {
    const Mat4 now = model_matrix(skeleton, pose_for(duration_s * t / steps), joint);
    places.push_back(flatten(now[3] - rest[3]));
    turns.push_back(wrap_angle(heading_of(rotation_of(now * glm::inverse(rest))),
                               turns.empty() ? 0 : turns.back()));
  }
  places = smooth_between_ends(places, fps);
  const auto even = smooth_between_ends(turns, fps);
  float sway = 0;
  for (long t = 0; t <= steps; ++t) sway += (turns[t] - even[t]) / (steps + 1);
  return tabulate(places.size(),
                  [&](std::size_t t) { return RootMotion{places[t], even[t] + sway}; });
}

void remove_root(const Skeleton& skeleton, const RootMotion& root, std::span<Transform> pose) {
  const int joint = root_joint(skeleton);
  const Mat4 parent = model_matrix(skeleton, pose, skeleton.joints[joint].parent);
  const Quat back = glm::angleAxis(-root.turn, y_axis);
  Transform& local = pose[joint];
  local.translation = transform_point(
      glm::inverse(parent), back * (transform_point(parent, local.translation) - root.shift));
  local.rotation = glm::inverse(rotation_of(parent)) * back * rotation_of(parent) * local.rotation;
}

}  // namespace

RootMotion RootMotion::then(const RootMotion& next) const {
  return {shift + glm::angleAxis(turn, y_axis) * next.shift, turn + next.turn};
}

RootMotion RootMotion::undone() const { return {glm::angleAxis(-turn, y_axis) * -shift, -turn}; }

Animation::Animation(const Skeleton& skeleton, const Clip& clip, Root root)
    : times_s_(plan_times(skeleton, clip)), events_(clip.events) {
  std::ranges::stable_sort(events_, {}, &ClipEvent::time_s);
  if (root == Root::extracted && duration_s() > 0)
    path_ = trace_root(skeleton, duration_s(),
                       [&](float time_s) { return pose_at(skeleton, clip, time_s); });
  const auto key_pose = [&](float time_s) {
    Pose pose = pose_at(skeleton, clip, time_s);
    if (!path_.empty()) remove_root(skeleton, root_at(time_s / duration_s()), pose);
    return pose;
  };
  first_ = key_pose(0);
  std::vector<bool> moves(first_.size());
  for (const float time_s : times_s_)
    for (std::size_t i = 0; const Transform& local : key_pose(time_s)) {
      if (local != first_[i]) moves[i] = true;
      ++i;
    }
  for (int joint = 0; joint < std::ssize(moves); ++joint)
    if (moves[joint]) moving_.push_back(joint);

  const bool has_face =
      std::ranges::any_of(clip.face.values, [](auto& keys) { return !keys.values.empty(); });
  keys_.reserve(times_s_.size() * moving_.size());
  for (const float time_s : times_s_) {
    const Pose pose = key_pose(time_s);
    for (const int joint : moving_) keys_.push_back(pose[joint]);
    if (has_face) faces_.push_back(evaluate_face(clip, time_s));
  }
}

struct Animation::Packed {
  CompressedClip clip;
  Skeleton trunk;  ///< The joints up to the root's, for taking its motion out.
};

Animation::Animation(const Skeleton& skeleton, const CompressedClip& clip, Root root,
                     std::span<const ClipEvent> events)
    : first_(rest_pose(skeleton)),
      times_s_{clip.duration_s()},
      events_(clip.events().begin(), clip.events().end()) {
  assert(clip.is_for(skeleton));
  events_.insert(events_.end(), events.begin(), events.end());
  std::ranges::stable_sort(events_, {}, &ClipEvent::time_s);
  Skeleton trunk = skeleton;
  trunk.joints.resize(root_joint(skeleton) + 1);
  trunk.joints.shrink_to_fit();
  packed_ = std::make_shared<const Packed>(clip, std::move(trunk));
  if (root == Root::extracted && duration_s() > 0)
    path_ = trace_root(skeleton, duration_s(), [&](float time_s) {
      Pose pose = first_;
      clip.sample(time_s, pose);
      return pose;
    });
}

void Animation::sample(float time_s, std::span<Transform> pose, FaceWeights* face) const {
  assert(pose.size() == first_.size());
  time_s = time_s > 0 ? std::min(time_s, duration_s()) : 0;
  if (packed_) {
    std::ranges::copy(first_, pose.begin());
    packed_->clip.sample(time_s, pose, face);
    if (!path_.empty()) remove_root(packed_->trunk, root_at(time_s / duration_s()), pose);
    return;
  }
  const std::size_t last = std::ranges::upper_bound(times_s_, time_s) - times_s_.begin() - 1;
  const std::size_t next = std::min(last + 1, times_s_.size() - 1);
  const float share =
      next == last ? 0 : (time_s - times_s_[last]) / (times_s_[next] - times_s_[last]);

  if (moving_.size() < first_.size()) std::ranges::copy(first_, pose.begin());
  const Transform* from = keys_.data() + last * moving_.size();
  const Transform* to = keys_.data() + next * moving_.size();
  for (const int joint : moving_) simd::mix(*from++, *to++, share, pose[joint]);
  if (face) *face = faces_.empty() ? FaceWeights{} : blend(faces_[last], faces_[next], share);
}

RootMotion Animation::root_at(double share) const {
  const double place = share * (path_.size() - 1);
  const std::size_t last = std::min(static_cast<std::size_t>(place), path_.size() - 2);
  const auto beyond = static_cast<float>(place - last);
  return {blend(path_[last].shift, path_[last + 1].shift, beyond),
          blend(path_[last].turn, path_[last + 1].turn, beyond)};
}

RootMotion Animation::root_motion(double from, double to) const {
  if (path_.empty()) return {};
  const auto [low, high] = std::minmax(from, to);
  RootMotion motion;
  for (auto loop = static_cast<long>(std::floor(low)); loop < high; ++loop)
    motion = motion.then(
        root_at(std::max(low - loop, 0.)).undone().then(root_at(std::min(high - loop, 1.))));
  return from <= to ? motion : motion.undone();
}

}  // namespace baolero
