#include "baolero/animate/rhythm.hpp"

#include <algorithm>

#include "baolero/animate/ik.hpp"
#include "baolero/animate/move.hpp"
#include "baolero/core/filter.hpp"

namespace baolero {
namespace {

/// How far the speed is below that around it, as a share. It is below 0 where the body is quick.
std::vector<float> speed_dips(const Performance& performance) {
  constexpr float still = 0.15f;
  const auto speeds = body_speeds(performance);
  const auto now = blur(speeds, performance.fps, 0.02f);
  const auto around = blur(speeds, performance.fps, 0.25f);
  return tabulate(speeds.size(),
                  [&](std::size_t t) { return (around[t] - now[t]) / (around[t] + still); });
}

/// In frames: the lag at which the dips repeat best, leaning towards two beats a second.
std::size_t find_period(const std::vector<float>& dips, float fps) {
  std::size_t best = 0;
  float best_score = 1e-4f;
  for (auto lag = static_cast<std::size_t>(std::max(0.36f * fps, 2.f));
       lag <= 0.85f * fps && 4 * lag < dips.size(); ++lag) {
    float sum = 0;
    for (std::size_t t = 0; t + 2 * lag < dips.size(); ++t)
      sum += dips[t] * (dips[t + lag] + dips[t + 2 * lag]);
    const float score =
        sum / (dips.size() - 2 * lag) * std::exp(-std::pow(std::log2(2 * lag / fps), 2.f) / 2);
    if (score > best_score) std::tie(best, best_score) = std::pair(lag, score);
  }
  return best;
}

}  // namespace

std::vector<float> body_speeds(const Performance& performance) {
  using enum Bone;
  constexpr std::array bones{head,       left_lower_arm, right_lower_arm, left_hand,
                             right_hand, left_lower_leg, right_lower_leg, left_foot,
                             right_foot};
  const Proportions adult = human_proportions();
  std::array<std::vector<Vec3>, bones.size()> paths;
  for (const PerformanceFrame& frame : performance.frames) {
    const PosedBody body = pose_body(adult, frame.pose);
    for (std::size_t i = 0; i < bones.size(); ++i)
      paths[i].push_back((body.positions[bones[i]] - body.positions[hips]) / adult.leg_length_m());
  }
  std::vector<float> speeds(performance.frames.size());
  for (std::size_t i = 0; i < bones.size(); ++i) {
    // A hand counts twice, as it draws the eye.
    const float weight =
        (bones[i] == left_hand || bones[i] == right_hand ? 2.f : 1.f) / (bones.size() + 2);
    for (std::size_t t = 0; const Vec3 velocity : derivative(paths[i], performance.fps))
      speeds[t++] += weight * glm::length(velocity);
  }
  return speeds;
}

std::vector<Hit> find_hits(const Performance& performance) {
  constexpr float least_depth = 0.06f;
  const auto dips = speed_dips(performance);
  const auto peaks = running_max(dips, performance.fps, 0.08f);
  std::vector<Hit> hits;
  for (std::size_t t = 1; t + 1 < dips.size(); ++t) {
    if (dips[t] < peaks[t] || dips[t] <= dips[t - 1] || dips[t] < least_depth) continue;
    const float between =
        (dips[t + 1] - dips[t - 1]) / (2 * (2 * dips[t] - dips[t - 1] - dips[t + 1]));
    hits.push_back({(t + std::clamp<double>(between, -0.5, 0.5)) / performance.fps, dips[t]});
  }
  return hits;
}

/// Ellis, "Beat tracking by dynamic programming".
std::vector<double> find_pulse(const Performance& performance) {
  constexpr float steadiness = 25;
  const auto dips = speed_dips(performance);
  const std::size_t period = find_period(dips, performance.fps);
  if (period == 0) return {};
  std::vector<float> scores = dips;
  std::vector<std::size_t> gaps(dips.size());
  for (std::size_t t = period; t < dips.size(); ++t) {
    float best = std::numeric_limits<float>::lowest();
    for (std::size_t gap = (3 * period + 3) / 4; gap <= std::min(4 * period / 3, t); ++gap) {
      const float score =
          scores[t - gap] - steadiness * std::pow(std::log(static_cast<float>(gap) / period), 2.f);
      if (score > best) std::tie(best, gaps[t]) = std::pair(score, gap);
    }
    scores[t] += best;
  }
  std::vector<double> pulse;
  for (std::size_t t = std::max_element(scores.end() - period, scores.end()) - scores.begin();;
       t -= gaps[t]) {
    pulse.push_back(static_cast<double>(t) / performance.fps);
    if (gaps[t] == 0) break;
  }
  std::ranges::reverse(pulse);
  return pulse;
}

double place_among(std::span<const double> marks, double value) {
  const std::size_t next =
      std::upper_bound(marks.begin() + 1, marks.end() - 1, value) - marks.begin();
  return next - (marks[next] - value) / (marks[next] - marks[next - 1]);
}

double value_among(std::span<const double> marks, double place) {
  const auto last = static_cast<std::size_t>(std::clamp<double>(place, 0, marks.size() - 2));
  return marks[last] + (place - last) * (marks[last + 1] - marks[last]);
}

Performance warp(const Performance& performance, std::span<const double> from_s,
                 std::span<const double> to_s, double duration_s) {
  return {performance.fps,
          tabulate(std::max(1L, std::lround(duration_s * performance.fps)),
                   [&](std::size_t t) {
                     return sample(performance,
                                   value_among(from_s, place_among(to_s, static_cast<double>(t) /
                                                                             performance.fps)));
                   }),
          performance.clean};
}

std::vector<double> hits_for(const Performance& performance, std::span<const double> beats_s) {
  // Any farther and the motion between two beats would be more than halved or doubled in speed.
  constexpr double farthest_beats = 0.25;
  std::vector<double> times(beats_s.begin(), beats_s.end());
  std::vector<double> fits(times.size());
  for (const Hit& hit : find_hits(performance)) {
    const double place = place_among(beats_s, hit.time_s);
    const long beat = std::lround(place);
    if (beat < 0 || beat >= std::ssize(times)) continue;
    const double off = std::max(std::abs(place - beat), std::abs(hit.time_s - beats_s[beat]));
    const double fit = off <= farthest_beats ? hit.depth * (1 - 2 * off) : 0;
    if (fit > fits[beat]) std::tie(fits[beat], times[beat]) = std::pair(fit, hit.time_s);
  }
  return times;
}

void scale_amplitude(Performance& performance, std::span<const float> gains) {
  constexpr float around_s = 0.4f;
  auto& frames = performance.frames;
  using enum Bone;
  for (const Bone bone : {spine, chest, upper_chest, neck, head, left_upper_arm, right_upper_arm}) {
    const auto usual = smooth_rotations(
        tabulate(frames.size(), [&](std::size_t t) { return frames[t].pose.rotations[bone]; }),
        performance.fps, 0.15f / around_s);
    for (std::size_t t = 0; t < frames.size(); ++t) {
      Quat& rotation = frames[t].pose.rotations[bone];
      rotation = scale_rotation(rotation * glm::conjugate(usual[t]), gains[t] - 1) * rotation;
    }
  }
  const auto usual =
      blur(tabulate(frames.size(), [&](std::size_t t) { return frames[t].pose.travel.y; }),
           performance.fps, around_s);
  const Proportions adult = human_proportions();
  for (std::size_t t = 0; t < frames.size(); ++t) {
    HumanPose& pose = frames[t].pose;
    const float change = (gains[t] - 1) * std::min(pose.travel.y - std::min(usual[t], 0.f), 0.f);
    if (change == 0) continue;
    const PosedBody before = pose_body(adult, pose);
    pose.travel.y += change;
    for (const Side side : both_sides)
      reach(adult, pose, leg(side), knee_axis, before.positions[leg(side).end]);
  }
}

void measure_move(Move& move) {
  constexpr float wildest_legs_per_beat = 0.68f;
  const auto speeds = body_speeds(move.motion);
  float mean = 0;
  for (const float speed : speeds) mean += speed / speeds.size();
  move.energy = std::min(mean * 60 / move.bpm / wildest_legs_per_beat, 1.f);
  move.hits.clear();
  for (const Hit& hit : find_hits(move.motion))
    move.hits.push_back(static_cast<float>(hit.time_s * move.bpm / 60));
}

}  // namespace baolero
