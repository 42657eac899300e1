#include "baolero/animate/supports.hpp"

#include <algorithm>

#include "baolero/animate/contacts.hpp"
#include "baolero/animate/footwork.hpp"
#include "baolero/animate/ik.hpp"
#include "baolero/animate/jolts.hpp"
#include "baolero/core/filter.hpp"
#include "hand_plants.hpp"

namespace baolero {
namespace {

/// A passage takes in this much of the motion on either side, and fades out over the last of that.
constexpr float passage_margin_s = 0.7f;
constexpr float passage_fade_s = 0.3f;
/// In leg lengths: a part that only grazes the floor does not make a passage.
constexpr float grazing_depth = 0.02f;
/// How long a limb takes to give up what was changed to keep it on its spot.
constexpr float pin_release_s = 0.2f;
/// In leg lengths: a foot that is higher than this is well clear of the floor.
constexpr float low_step_height = 0.06f;

std::vector<FloorPassage> find_passages(const Proportions& proportions, const BodyShape& shape,
                                        Performance& performance) {
  auto& frames = performance.frames;
  const float fps = performance.fps;
  const float grazing_m = grazing_depth * proportions.leg_length_m();
  const auto down = tabulate(frames.size(), [&](std::size_t t) {
    return is_floor_work(frames[t]) ||
                   shape.lowest_m(pose_body(proportions, frames[t].pose)) < -grazing_m
               ? 1.f
               : 0.f;
  });
  if (!std::ranges::contains(down, 1.f)) return {};
  const auto near = running_max(down, fps, passage_margin_s);
  std::vector<FloorPassage> passages;
  for (const Run run :
       find_runs(tabulate(near.size(), [&](std::size_t t) { return near[t] > 0; }))) {
    const auto share = [&](std::size_t i) {
      const auto faded = [&](std::size_t from_end) {
        return ramp(0, passage_fade_s, from_end / fps);
      };
      return std::min(run.begin > 0 ? faded(i) : 1,
                      run.end < frames.size() ? faded(run.size() - 1 - i) : 1);
    };
    passages.push_back({std::span(frames).subspan(run.begin, run.size()), fps, run.begin,
                        tabulate(run.size(), share)});
  }
  return passages;
}

LimbPin pin_foot(const FloorPassage& passage, const AnklePaths& ankles, Side side) {
  return {leg(side), knee_axis, tabulate(passage.frames.size(), [&](std::size_t t) {
            return passage.frames[t].planted[side] ? std::optional(ankles[side][passage.first + t])
                                                   : std::nullopt;
          })};
}

/// How far a limb's end must move to be on its spots. It fades away between them.
std::vector<Vec3> misses_of(const Proportions& proportions, const FloorPassage& passage,
                            const LimbPin& pin) {
  const std::size_t count = passage.frames.size();
  auto misses = tabulate(count, [&](std::size_t t) {
    const auto& spot = pin.spots[t];
    return spot ? *spot - pose_body(proportions, passage.frames[t].pose).positions[pin.limb.end]
                : Vec3(0);
  });
  for (const Run gap : find_runs(tabulate(count, [&](std::size_t t) { return !pin.spots[t]; }))) {
    const float fade = std::min(gap.size() + 1.f, pin_release_s * passage.fps);
    for (std::size_t t = gap.begin; t < gap.end; ++t) {
      if (gap.begin > 0) misses[t] += misses[gap.begin - 1] * ramp(fade, 0, t - gap.begin + 1.f);
      if (gap.end < count) misses[t] += misses[gap.end] * ramp(fade, 0, gap.end - t);
    }
  }
  return misses;
}

/// Puts a hand or foot exactly on its spots, and keeps it out of the floor between them.
void reach_spots(const Proportions& proportions, const BodyShape& shape,
                 const FloorPassage& passage, const LimbPin& pin) {
  const auto misses = misses_of(proportions, passage, pin);
  const Bone end = pin.limb.end;
  for (std::size_t t = 0; t < misses.size(); ++t) {
    HumanPose& pose = passage.frames[t].pose;
    const PosedBody body = pose_body(proportions, pose);
    Vec3 move = misses[t];
    for (const Pad& pad : shape.pads)
      if (!pin.spots[t] && (pad.bone == end || parent_bone(pad.bone) == end))
        move.y = std::max(move.y, -pad.lowest_point(body).y);
    if (move != Vec3(0))
      reach(proportions, pose, pin.limb, pin.hinge_axis, body.positions[end] + move);
  }
}

/// A low foot that steps is put back at the height that footwork gave it, so that it does not drag.
void keep_steps_clear(const Proportions& proportions, const FloorPassage& passage,
                      const AnklePaths& ankles) {
  const float low_m = low_step_height * proportions.leg_length_m();
  for (std::size_t t = 0; t < passage.frames.size(); ++t) {
    PerformanceFrame& frame = passage.frames[t];
    const PosedBody body = pose_body(proportions, frame.pose);
    for (const Side side : both_sides) {
      const Vec3 ankle = body.positions[leg(side).end];
      const float lift_m = std::min(ankles[side][passage.first + t].y - ankle.y,
                                    low_m - sole_of(proportions, body, side).lowest());
      if (!frame.planted[side] && lift_m > 0)
        reach(proportions, frame.pose, leg(side), knee_axis, ankle + y_axis * lift_m);
    }
  }
}

void calm_passage(const Proportions& proportions, float height_m, const FloorPassage& passage) {
  Performance part{passage.fps, {passage.frames.begin(), passage.frames.end()}};
  calm_jolts(proportions, height_m, part);
  std::ranges::copy(part.frames, passage.frames.begin());
}

}  // namespace

void settle_on_floor(const Proportions& proportions, const BodyShape& shape, float height_m,
                     Performance& performance) {
  // Heights come first, as they decide where the hands and feet fall.
  const auto passages = find_passages(proportions, shape, performance);
  for (const FloorPassage& passage : passages) {
    flatten_hands(proportions, passage);
    rest_on_floor(proportions, shape, passage);
  }
  const AnklePaths ankles = performance.clean ? pin_feet(proportions, height_m, performance)
                                              : plant_feet(proportions, performance);
  for (const FloorPassage& passage : passages) {
    std::vector<LimbPin> pins;
    for (const Side side : both_sides) {
      pins.push_back(pin_hand(proportions, shape, passage, side));
      pins.push_back(pin_foot(passage, ankles, side));
    }
    rest_on_floor(proportions, shape, passage, pins);
    // A tightly folded limb swings far for a small move of its end. Calming that loosens the pins,
    // so both are done twice.
    for (int round = 0; round < 2; ++round) {
      for (const LimbPin& pin : pins) reach_spots(proportions, shape, passage, pin);
      keep_steps_clear(proportions, passage, ankles);
      calm_passage(proportions, height_m, passage);
    }
  }
}

void settle_on_floor(const Proportions& proportions, Performance& performance) {
  const Girths girths = usual_girths(proportions);
  settle_on_floor(proportions, make_body_shape(proportions, girths), girths.head.high.y,
                  performance);
}

void keep_above_floor(const Proportions& proportions, float height_m, Performance& performance) {
  Girths girths = usual_girths(proportions);
  girths.head.high.y = std::max(height_m, proportions.rest[Bone::head].y);
  const BodyShape shape = make_body_shape(proportions, girths);
  for (const FloorPassage& passage : find_passages(proportions, shape, performance))
    rest_on_floor(proportions, shape, passage);
}

}  // namespace baolero
