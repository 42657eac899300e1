#include "baolero/animate/foot_lock.hpp"

#include <algorithm>

#include "baolero/animate/ik.hpp"
#include "baolero/core/smoothing.hpp"

namespace baolero {

/// The ball's height is that of the sole's lowest point.
void FootLock::follow(Side side, Vec3 ball, float step_s) {
  constexpr float farthest = 0.2f;
  constexpr float clearance = 0.07f;
  Foot& foot = feet_[side];
  if (!started_) foot.last = ball;
  const Vec3 pace = (ball - std::exchange(foot.last, ball)) / step_s;
  foot.pace = glm::mix(foot.pace, pace, catch_up(step_s, 0.025f));

  // A dragged foot waits for the other to land.
  const float dragged = glm::length(flatten(foot.spot - ball));
  const bool must_step = dragged > farthest * (feet_[opposite(side)].stepping ? 1.7f : 1);
  if (foot.held && (ball.y > 0.06f || must_step)) {
    foot.held = false;
    foot.stepping = must_step;
  }
  if (glm::length(flatten(foot.shift.offset)) < 0.04f) foot.stepping = false;
  const float speed = glm::length(flatten(foot.pace + foot.shift.velocity));
  if (!foot.held && !foot.stepping && ball.y < 0.035f && speed < 1.2f) {
    foot.held = true;
    foot.spot = ball + foot.shift.offset;
  }

  if (foot.held)
    foot.shift = {flatten(foot.spot - ball), -flatten(foot.pace)};
  else
    advance(foot.shift, Vec3(0), 3, 0.9f, step_s);
  // A foot that is not held is kept clear of the floor, where it would be seen to slide.
  const float lift = foot.held ? -ball.y : std::max(clearance - ball.y, 0.f);
  advance(foot.lift, y_axis * lift, 7, 0.9f, step_s);
}

void FootLock::update(const Proportions& body, PerformanceFrame& frame, float step_s) {
  const float leg_m = body.leg_length_m();
  if (!(leg_m > 0)) return;
  const PosedBody posed = pose_body(body, frame.pose);
  PerSide<Vec3> ankles;
  float drop = 0;
  for (const Side side : both_sides) {
    const Sole sole = sole_of(body, posed, side);
    const float height = sole.lowest() / leg_m;
    if (step_s > 0) follow(side, flatten(sole.ball) / leg_m + y_axis * height, step_s);
    const Foot& foot = feet_[side];
    ankles[side] = posed.positions[leg(side).end] +
                   leg_m * (foot.shift.offset + y_axis * std::max(foot.lift.offset.y, -height));
    frame.planted[side] = foot.held;

    // The hips sink so far that the leg is not stretched, as a straight knee would snap.
    const Vec3 span = (posed.positions[leg(side).upper] - ankles[side]) / leg_m;
    const float room = 0.985f - glm::dot(flatten(span), flatten(span));
    drop = std::max(drop, span.y - std::sqrt(std::max(room, 0.25f)));
  }
  started_ |= step_s > 0;
  drop_ = std::max(drop, std::lerp(drop_, drop, catch_up(step_s, 0.1f)));
  frame.pose.travel.y -= drop_;
  for (const Side side : both_sides) reach(body, frame.pose, leg(side), knee_axis, ankles[side]);
}

}  // namespace baolero
