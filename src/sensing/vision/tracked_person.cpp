#include "tracked_person.hpp"

#include <algorithm>
#include <cmath>

#include "baolero/core/smoothing.hpp"

namespace baolero {

void RegionFilter::move(const Region& found, double time_s, bool overlaps) {
  const auto step_s = static_cast<float>(std::max(time_s - seen_s, 1e-3));
  const auto share = [&](float half_life_s) { return catch_up(step_s, half_life_s); };
  const Region expected = predict(time_s);
  const Vec2 centre = glm::mix(expected.centre, found.centre, share(0.02f));
  const float angle =
      std::lerp(expected.angle, wrap_angle(found.angle, expected.angle), share(0.03f));
  velocity = glm::mix(velocity, (centre - region.centre) / step_s, share(overlaps ? 0.4f : 0.07f));
  spin = std::lerp(spin, (angle - region.angle) / step_s, share(0.07f));
  region = {centre, std::lerp(region.side, found.side, share(0.035f)), angle};
  seen_s = time_s;
}

Region RegionFilter::predict(double time_s) const {
  constexpr double coast_s = 0.4;
  constexpr double spin_s = 0.1;
  const auto ahead = [&](double most_s) {
    return 0.8f * static_cast<float>(std::min(time_s - seen_s, most_s));
  };
  return {region.centre + ahead(coast_s) * velocity, region.side,
          region.angle + ahead(spin_s) * spin};
}

void TrackedPerson::reframe(Size from, Size to) {
  const float scale = static_cast<float>(to.height) / static_cast<float>(from.height);
  const auto move = [&](Vec2& pixel) {
    pixel = (pixel - Vec2(from.width, from.height) / 2.f) * scale + Vec2(to.width, to.height) / 2.f;
  };
  move(path.region.centre);
  path.region.side *= scale;
  path.velocity *= scale;
  if (!last) return;
  last->region = path.region;
  for (Landmark& mark : last->marks.values) move(mark.pixel);
}

void TrackedPerson::jump_to(const PersonEstimate& body, double time_s) {
  path = {.region = body.region, .seen_s = time_s};
  last = body;
  following = true;
  likeness = 1;
  probes = 0;
  ++jumps;
}

std::optional<PersonEstimate> TrackedPerson::expected(double time_s) const {
  const Vec2 shift = path.predict(time_s).centre - path.region.centre;
  return last.transform([&](PersonEstimate body) {
    body.region.centre += shift;
    for (Landmark& mark : body.marks.values) mark.pixel += shift;
    return body;
  });
}

float TrackedPerson::distance_to(const PersonEstimate& body, double time_s) const {
  return glm::distance(body.region.centre, path.predict(time_s).centre) / path.region.side;
}

}  // namespace baolero
