#include "dancer_log.hpp"

#include <algorithm>

#include "baolero/core/filter.hpp"

namespace baolero {
namespace {

/// Below this certainty, a pose is wrong more often than right.
constexpr float doubtful_certainty = 0.47f;
/// The solver bridges a shorter doubt unseen.
constexpr double least_doubt_s = 0.25;
/// A few good frames amid bad ones are no relief.
constexpr double least_relief_s = 0.15;

std::vector<TimeRange> find_doubts(const std::vector<bool>& doubtful,
                                   std::span<const double> times_s) {
  std::vector<TimeRange> doubts;
  for (const Run run : find_runs(doubtful)) {
    const TimeRange range{times_s[run.begin], times_s[std::min(run.end, times_s.size() - 1)]};
    if (doubts.empty() || range.start_s > doubts.back().end_s + least_relief_s)
      doubts.push_back(range);
    doubts.back().end_s = range.end_s;
  }
  std::erase_if(doubts,
                [](TimeRange range) { return range.end_s - range.start_s < least_doubt_s; });
  return doubts;
}

}  // namespace

Landmarks weigh_by_heat(const PersonEstimate& person, Size picture) {
  // A landmark's error goes about as one over its heat, so its weight goes as the square.
  constexpr float clear_heat = 0.55f;
  Landmarks marks = person.marks;
  for (const Mark mark : all_marks) {
    const float share = std::min(person.heat[mark] / clear_heat, 1.f);
    if (is_inside(marks[mark].pixel, picture)) marks[mark].visibility *= share * share;
  }
  return marks;
}

void DancerLog::write(std::size_t frame, const PersonEstimate& person, Size picture,
                      const Details& details) {
  if (sightings_.empty()) first_ = frame;
  if (frame < first_) {
    sightings_.insert(sightings_.begin(), first_ - frame, {});
    measures_.insert(measures_.begin(), first_ - frame, {});
    first_ = frame;
  }
  const std::size_t at = frame - first_;
  sightings_.resize(std::max(sightings_.size(), at + 1));
  measures_.resize(sightings_.size());
  if (!sightings_[at].marks) ++found_;
  sightings_[at] = {.marks = weigh_by_heat(person, picture), .details = details};
  measures_[at] = {person.certainty, person.region.side};
}

float DancerLog::certainty(std::size_t frame) const {
  return frame >= first_ && frame - first_ < measures_.size() ? measures_[frame - first_].certainty
                                                              : 0;
}

float DancerLog::usual_side_px() const {
  std::vector<float> sides;
  for (const Measures each : measures_)
    if (each.side_px > 0) sides.push_back(each.side_px);
  return percentile(std::move(sides), 0.5f);
}

float DancerLog::first_x_px() const {
  if (sightings_.empty()) return 0;
  return middle_pixel(sightings_[0].marks.value_or(Landmarks{}), Mark::left_hip).x;
}

Tracking DancerLog::finish(std::span<const double> times_s, bool stays) {
  std::vector<bool> doubtful(times_s.size());
  for (std::size_t t = 0; t < times_s.size(); ++t)
    doubtful[t] = certainty(t) < doubtful_certainty &&
                  (stays || (t >= first_ && t < first_ + measures_.size()));
  Tracking tracking{.sightings = std::move(sightings_), .doubts = find_doubts(doubtful, times_s)};
  tracking.sightings.insert(tracking.sightings.begin(), first_, {});
  tracking.sightings.resize(times_s.size());
  for (std::size_t t = 0; t < times_s.size(); ++t) tracking.sightings[t].time_s = times_s[t];
  *this = {};
  return tracking;
}

}  // namespace baolero
