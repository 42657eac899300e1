#include "baolero/vision/background_tracker.hpp"

#include "cuts.hpp"
#include "motion_tracker.hpp"
#include "verticals.hpp"

namespace baolero {
namespace {

constexpr double verticals_interval_s = 0.5;
/// The room round a person's landmarks, as a share of their longest extent.
constexpr float person_margin_share = 0.12f;

PixelBox padded_box(const Landmarks& marks) {
  PixelBox box{marks[Mark::nose].pixel, marks[Mark::nose].pixel};
  for (const Mark mark : all_marks)
    box = {glm::min(box.low, marks[mark].pixel), glm::max(box.high, marks[mark].pixel)};
  const Vec2 extent = box.high - box.low;
  return box.grown(person_margin_share * std::max(extent.x, extent.y));
}

}  // namespace

std::vector<PixelBox> boxes_around(std::span<const Landmarks> people) {
  std::vector<PixelBox> boxes(people.size());
  std::ranges::transform(people, boxes.begin(), padded_box);
  return boxes;
}

struct BackgroundTracker::State {
  GreyPicture before, now;
  MotionTracker motion;
  std::vector<Thumbnail> thumbnails;
  std::vector<BackgroundClues> clues;
  double verticals_due_s = std::numeric_limits<double>::lowest();
};

BackgroundTracker::BackgroundTracker() : state_(std::make_unique<State>()) {}

void BackgroundTracker::add(const Image& picture, double time_s, std::span<const PixelBox> people) {
  auto& [before, now, motion, thumbnails, clues, verticals_due_s] = *state_;
  std::swap(before, now);
  now.assign(picture, people);
  if (!thumbnails.empty()) motion.add(before, now, time_s - thumbnails.back().time_s);
  thumbnails.emplace_back(now, time_s);

  BackgroundClues& found = clues.emplace_back();
  if (time_s < verticals_due_s) return;
  verticals_due_s = time_s + verticals_interval_s;
  const auto scale = static_cast<float>(now.reduction);
  for (const LineSegment& edge : find_verticals(now))
    found.verticals[found.vertical_count++] = {edge.from * scale, edge.to * scale};
}

std::vector<BackgroundClues> BackgroundTracker::finish() {
  std::vector<BackgroundClues>& clues = state_->clues;
  for (std::size_t i = 1; i < clues.size(); ++i) clues[i].motion = state_->motion.steps()[i - 1];
  for (std::size_t i = 1; i < clues.size(); ++i) {
    clues[i].cut = starts_shot(state_->thumbnails, clues, i);
    if (clues[i].cut) clues[i].motion = {};
  }
  return std::move(clues);
}

}  // namespace baolero
