#include "search.hpp"

#include <algorithm>
#include <cmath>

#include "baolero/core/limits.hpp"

namespace baolero {
namespace {

/// A new person needs more proof than one who is being followed.
constexpr float min_new_score = 0.8f;

float torso_px(const Landmarks& marks) {
  return glm::distance(middle_pixel(marks, Mark::left_shoulder),
                       middle_pixel(marks, Mark::left_hip));
}

/// The model can read one body in two ways, and the upright one is nearly always right.
float credibility(const PersonEstimate& person) {
  return person.score + std::cos(person.region.angle);
}

bool is_same_lead(const Region& a, const Region& b) {
  const float side = std::min(a.side, b.side);
  return glm::distance(a.centre, b.centre) < 0.07f * side && std::max(a.side, b.side) < 1.4f * side;
}

}  // namespace

std::vector<Region> wide_views(Size picture) {
  const auto [shorter, longer] = std::minmax(picture.width, picture.height);
  std::vector<Region> views = tile(picture, longer);
  if (longer > 1.2 * shorter) {
    const auto squares = tile(picture, std::max<float>(shorter, longer / 4.f));
    views.insert(views.end(), squares.begin(), squares.end());
  }
  return views;
}

std::vector<Region> close_views(Size picture) {
  const auto [shorter, longer] = std::minmax(picture.width, picture.height);
  return tile(picture, std::max(0.58f * shorter, longer / 6.f));
}

std::vector<PersonEstimate> confirm_people(Landmarker& landmarker, const Image& picture,
                                           std::span<const Region> leads) {
  std::vector<Region> tried;
  std::vector<PersonEstimate> people;
  for (const Region& lead : leads) {
    if (std::ssize(people) == limits::max_people) break;
    if (std::ranges::any_of(tried, [&](const Region& r) { return is_same_lead(r, lead); }))
      continue;
    tried.push_back(lead);
    const std::optional<PersonEstimate> person = landmarker.home_in(picture, lead);
    if (!person || person->score < min_new_score) continue;
    tried.push_back(person->region);
    const auto twin = std::ranges::find_if(
        people, [&](const PersonEstimate& p) { return is_same_body(p, *person); });
    if (twin == people.end())
      people.push_back(*person);
    else if (credibility(*person) > credibility(*twin) + 0.1f)
      *twin = *person;
  }
  std::ranges::stable_sort(people, {},
                           [](const PersonEstimate& person) { return person.region.centre.x; });
  return people;
}

bool is_same_body(const PersonEstimate& a, const PersonEstimate& b) {
  const auto apart = [&](Mark mark) {
    return glm::distance(middle_pixel(a.marks, mark), middle_pixel(b.marks, mark));
  };
  return std::min({apart(Mark::left_ear), apart(Mark::left_shoulder), apart(Mark::left_hip)}) <
         0.35f * std::max(torso_px(a.marks), torso_px(b.marks));
}

float distance_from(const PersonEstimate& person, Vec2 pixel) {
  using enum Mark;
  const Landmarks& marks = person.marks;
  float least = glm::distance(
      pixel, (middle_pixel(marks, left_shoulder) + middle_pixel(marks, left_hip)) / 2.f);
  for (const Mark mark : {nose, left_shoulder, left_hip, left_knee, left_ankle})
    for (const Mark side : {mark, mirror_mark(mark)})
      least = std::min(least, glm::distance(pixel, marks[side].pixel));
  return least;
}

float prominence(const PersonEstimate& person, Size picture) {
  const float off_centre = std::abs(person.region.centre.x / picture.width - 0.5f);
  return person.region.side * (1 - std::min(off_centre, 0.8f));
}

}  // namespace baolero
