#include "stances.hpp"

#include <algorithm>

namespace baolero {
namespace {

/// How wide the free path under one stance may be, in leg lengths. A foot that bears the body alone
/// holds on for longer, as moving it would be a hop.
constexpr float max_drift = 0.3f;
constexpr float max_drift_alone = 0.55f;
constexpr float smallest_step = 0.08f;
constexpr float quickest_step_s = 0.15f;

Vec3 mean_spot(const std::vector<Vec3>& balls, Run run) {
  Vec3 sum(0);
  for (std::size_t t = run.begin; t < run.end; ++t) sum += flatten(balls[t]);
  return sum / static_cast<float>(run.size());
}

/// Joins contacts that are parted by a flicker, in which the foot goes nowhere.
std::vector<Run> join_flickers(const std::vector<Vec3>& balls, const std::vector<Run>& contacts) {
  std::vector<Run> joined;
  for (const Run contact : contacts) {
    bool still = !joined.empty();
    for (std::size_t t = still ? joined.back().end : 0; still && t <= contact.begin; ++t)
      still = glm::distance(balls[t], balls[joined.back().end - 1]) < smallest_step;
    if (still)
      joined.back().end = contact.end;
    else
      joined.push_back(contact);
  }
  return joined;
}

void split_drift(const std::vector<Vec3>& balls, const std::vector<bool>& other_planted,
                 Run contact, std::vector<Run>& runs) {
  Bounds path;
  std::size_t begin = contact.begin;
  for (std::size_t t = contact.begin; t < contact.end; ++t) {
    path.add(flatten(balls[t]));
    if (glm::length(path.size()) < (other_planted[t] ? max_drift : max_drift_alone)) continue;
    runs.push_back({begin, t});
    begin = t;
    path = {};
    path.add(flatten(balls[t]));
  }
  runs.push_back({begin, contact.end});
}

/// Takes frames from the stances on either side of a step that is too quick: by turns, and first
/// those in which the other foot bears the body.
void make_time_to_step(std::vector<Run>& runs, const std::vector<bool>& other_planted,
                       std::size_t step_frames) {
  for (std::size_t i = 1; i < runs.size(); ++i) {
    Run& before = runs[i - 1];
    Run& after = runs[i];
    const auto spare = [&](Run run, std::size_t t) {
      return std::pair(run.size() > 1, other_planted[t]);
    };
    for (bool early = true;
         after.begin - before.end < step_frames && before.size() + after.size() > 2;
         early = !early) {
      const auto from_before = spare(before, before.end - 1);
      const auto from_after = spare(after, after.begin);
      if (from_before == from_after ? early : from_before > from_after)
        --before.end;
      else
        ++after.begin;
    }
  }
}

}  // namespace

std::vector<StancePhase> plan_stances(const std::vector<Vec3>& balls,
                                      const std::vector<bool>& planted,
                                      const std::vector<bool>& other_planted, float fps) {
  std::vector<Run> runs;
  for (const Run contact : join_flickers(balls, find_runs(planted)))
    split_drift(balls, other_planted, contact, runs);
  const auto step_frames = static_cast<std::size_t>(std::max(1.f, quickest_step_s * fps));
  make_time_to_step(runs, other_planted, step_frames);

  std::vector<StancePhase> stances;
  for (const Run run : runs) {
    const bool too_soon = !stances.empty() && run.begin - stances.back().frames.end < step_frames;
    if (!too_soon) stances.push_back({run, mean_spot(balls, run)});
  }
  return stances;
}

}  // namespace baolero
