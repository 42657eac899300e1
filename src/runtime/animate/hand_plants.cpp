#include "hand_plants.hpp"

#include <algorithm>

#include "baolero/core/filter.hpp"
#include "floor_feet.hpp"

namespace baolero {
namespace {

constexpr float flatten_s = 0.2f;
/// A planted hand that turns by less than about this is held still. One that spins still does.
constexpr float hand_pivot_slack = 25 * degree;
/// In leg lengths: a body that goes farther from its hand drags it along.
constexpr float max_hand_drift = 0.4f;

std::vector<Run> hand_plants(const FloorPassage& passage, Side side) {
  return find_runs(tabulate(passage.frames.size(), [&](std::size_t t) {
    return passage.frames[t].supported[hand_support(side)];
  }));
}

struct Wrist {
  Quat forearm, hand;  ///< In the world.
};

/// A hand that lies palm up at the end of a level forearm is at rest, and is not turned over.
bool lies_on_its_back(std::span<const Wrist> wrists) {
  constexpr float steepest_forearm = 0.5f;  // The sine of its slope.
  float slope = 0;
  float palm_up = 0;
  for (const auto& [forearm, hand] : wrists) {
    slope += std::abs((forearm * x_axis).y) / static_cast<float>(wrists.size());
    palm_up -= (hand * y_axis).y;
  }
  return slope < steepest_forearm && palm_up > 0;
}

/// The hand's rotation in each frame of one plant.
std::vector<Quat> lay_flat(std::span<const Wrist> wrists) {
  const Quat roll = glm::angleAxis(lies_on_its_back(wrists) ? pi : 0, x_axis);
  float heading = 0;
  float mean = 0;
  const auto headings = tabulate(wrists.size(), [&](std::size_t i) {
    // The line across the palm counts most, as bending the wrist does not move it.
    const Quat hand = wrists[i].hand * roll;
    const Vec3 along = glm::cross(y_axis, hand * z_axis) + hand * x_axis / 2.f;
    heading = wrap_angle(angle_about(y_axis, x_axis, along), heading);
    mean += heading / static_cast<float>(wrists.size());
    return heading;
  });
  return tabulate(wrists.size(), [&](std::size_t i) {
    return glm::angleAxis(mean + take_up_slack(headings[i] - mean, hand_pivot_slack), y_axis) *
           roll;
  });
}

void flatten_hand(const Proportions& proportions, const FloorPassage& passage, Side side) {
  const auto frames = passage.frames;
  const Limb limb = arm(side);
  const auto wrists = tabulate(frames.size(), [&](std::size_t t) {
    const PosedBody body = pose_body(proportions, frames[t].pose);
    return Wrist{body.rotations[limb.lower], body.rotations[limb.end]};
  });
  const auto turn = [&](std::size_t t, Quat flat, float share) {
    auto& rotations = frames[t].pose.rotations;
    rotations[limb.end] =
        blend(rotations[limb.end], glm::conjugate(wrists[t].forearm) * flat, share);
    for (int finger = 0; finger < 5; ++finger)
      for (const int part : {0, 1, 2}) {
        Quat& joint = rotations[finger_bone(side, finger, part)];
        joint = scale_rotation(joint, 1 - share);
      }
  };
  const float fade = flatten_s * passage.fps;
  const auto lead = static_cast<std::size_t>(fade);
  for (const Run plant : hand_plants(passage, side)) {
    const auto flats = lay_flat(std::span(wrists).subspan(plant.begin, plant.size()));
    for (std::size_t t = plant.begin - std::min(plant.begin, lead);
         t < std::min(plant.end + lead, frames.size()); ++t) {
      const std::size_t nearest = std::clamp(t, plant.begin, plant.end - 1);
      if (t != nearest && frames[t].supported[hand_support(side)]) continue;
      turn(t, flats[nearest - plant.begin],
           ramp(fade, 0, std::abs(static_cast<float>(t) - static_cast<float>(nearest))));
    }
  }
}

}  // namespace

void flatten_hands(const Proportions& proportions, const FloorPassage& passage) {
  for (const Side side : both_sides) flatten_hand(proportions, passage, side);
}

LimbPin pin_hand(const Proportions& proportions, const BodyShape& shape,
                 const FloorPassage& passage, Side side) {
  const float max_drift_m = max_hand_drift * proportions.leg_length_m();
  LimbPin pin{arm(side), elbow_axis(side), std::vector<std::optional<Vec3>>(passage.frames.size())};
  for (const Run plant : hand_plants(passage, side)) {
    Vec3 spot(0);
    const auto wrists = tabulate(plant.size(), [&](std::size_t i) {
      const PosedBody body = pose_body(proportions, passage.frames[plant.begin + i].pose);
      const Vec3 wrist =
          body.positions[pin.limb.end] - y_axis * shape.heights_m(body)[hand_support(side)];
      spot += wrist / static_cast<float>(plant.size());
      return wrist;
    });
    for (std::size_t i = 0; i < wrists.size(); ++i) {
      const Vec3 away = flatten(wrists[i] - spot);
      pin.spots[plant.begin + i] =
          spot + away * (1 - max_drift_m / std::max(glm::length(away), max_drift_m));
    }
  }
  return pin;
}

}  // namespace baolero
