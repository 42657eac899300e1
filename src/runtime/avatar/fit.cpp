#include <algorithm>
#include <cmath>

#include "baolero/animate/contacts.hpp"
#include "baolero/animate/footwork.hpp"
#include "baolero/animate/four_legs.hpp"
#include "baolero/animate/jolts.hpp"
#include "baolero/animate/retarget.hpp"
#include "baolero/animate/supports.hpp"
#include "baolero/avatar/actor.hpp"
#include "baolero/avatar/fitter.hpp"
#include "baolero/core/filter.hpp"
#include "baolero/core/smoothing.hpp"
#include "measure_shape.hpp"

namespace baolero {
namespace {

void rest_hull_on_floor(const Avatar& avatar, Performance& performance) {
  if (!avatar.soft_body) return;
  auto& frames = performance.frames;
  const auto depths = tabulate(frames.size(), [&](std::size_t t) {
    return std::max(0.f, -hull_bottom_m(*avatar.soft_body, avatar.proportions, frames[t].pose));
  });
  const auto lifts = smooth_envelope(depths, performance.fps, 0.2f);
  for (std::size_t t = 0; t < frames.size(); ++t)
    frames[t].pose.travel.y += lifts[t] / avatar.proportions.leg_length_m();
}

/// A jump of so many leg lengths barely shows on a figure with short legs, so it is scaled by the
/// figure's height instead.
float jump_gain(const Avatar& avatar) {
  constexpr float human_height_in_legs = 2.1f;
  return rest_bounds(avatar.mesh).size().y / avatar.proportions.leg_length_m() /
         human_height_in_legs;
}

/// The arc is taken above the line from take-off to landing. A hop on to or off the hands, knees or
/// back is no jump.
void scale_jumps(const Avatar& avatar, Performance& performance) {
  const float gain = jump_gain(avatar);
  auto& frames = performance.frames;
  const auto airborne =
      tabulate(frames.size(), [&](std::size_t t) { return is_airborne(frames[t]); });
  for (const Run flight : find_runs(airborne)) {
    if (gain <= 1 || flight.begin == 0 || flight.end == frames.size()) continue;
    if (is_floor_work(frames[flight.begin - 1]) || is_floor_work(frames[flight.end])) continue;
    for (std::size_t t = flight.begin; t < flight.end; ++t) {
      const float line =
          std::lerp(frames[flight.begin - 1].pose.travel.y, frames[flight.end].pose.travel.y,
                    (t - flight.begin + 1.f) / (flight.size() + 1.f));
      frames[t].pose.travel.y += (gain - 1) * std::max(frames[t].pose.travel.y - line, 0.f);
    }
  }
}

void fit_frame(const Avatar& avatar, PerformanceFrame& frame) {
  HumanPose& pose = frame.pose = fold_missing_bones(avatar.skeleton, frame.pose);
  for (const Bone bone : all_bones)
    if (avatar.suppleness[bone] != 1)
      pose.rotations[bone] = scale_rotation(pose.rotations[bone], avatar.suppleness[bone]);
  if (avatar.soft_body) {
    soften_bow(*avatar.soft_body, avatar.proportions, pose);
    keep_arms_outside(*avatar.soft_body, {}, avatar.proportions, pose);
  } else {
    allow_for_shoulders(avatar.proportions, pose);
    keep_hands_together(avatar.proportions, frame);
  }
}

/// Of the body's lowest part, in leg lengths.
float lowest_height(const Proportions& body, const BodyShape& shape, const HumanPose& pose) {
  const PosedBody posed = pose_body(body, pose);
  return std::min({sole_of(body, posed, Side::left).lowest(),
                   sole_of(body, posed, Side::right).lowest(), shape.lowest_m(posed)}) /
         body.leg_length_m();
}

}  // namespace

Fitter::Fitter(std::shared_ptr<const Avatar> avatar)
    : avatar_(std::move(avatar)),
      shape_(measure_shape(*avatar_)),
      jump_gain_(std::max(jump_gain(*avatar_), 1.f)) {}

PerformanceFrame Fitter::fit(PerformanceFrame frame, float step_s) {
  const Avatar& avatar = *avatar_;
  const Proportions& body = avatar.proportions;
  if (avatar.four_legged) {
    // With no frames around it, the cues to rear and step come at once, so the result is eased.
    frame = on_four_legs(body, {.frames = {frame}}).frames[0];
    frame.pose =
        last_.emplace(blend(last_.value_or(frame.pose), frame.pose, catch_up(step_s, 0.05f)));
    return frame;
  }
  const float height = is_floor_work(frame) ? 0 : lowest_height(adult_, adult_shape_, frame.pose);
  fit_frame(avatar, frame);
  frame.pose.travel.y +=
      jump_gain_ * height * ramp(0.03f, 0.12f, height) - lowest_height(body, shape_, frame.pose);
  lock_.update(body, frame, step_s);
  return frame;
}

Performance fit_performance(const Avatar& avatar, const Performance& performance, double fps,
                            double start_s) {
  Performance fitted = resample(performance, fps, start_s);
  if (avatar.four_legged) return on_four_legs(avatar.proportions, fitted);
  for (PerformanceFrame& frame : fitted.frames) fit_frame(avatar, frame);
  const float height_m = rest_bounds(avatar.mesh).high.y;
  const BodyShape shape = measure_shape(avatar);
  stand_on_floor(avatar.proportions, shape, fitted);
  scale_jumps(avatar, fitted);
  rest_hull_on_floor(avatar, fitted);
  // A wide body turns a quick twist into a whip of its hands.
  if (avatar.soft_body) calm_jolts(avatar.proportions, height_m, fitted);
  settle_on_floor(avatar.proportions, shape, height_m, fitted);
  return fitted;
}

Clip make_clip(const Avatar& avatar, const Performance& performance) {
  const Skeleton& skeleton = avatar.skeleton;
  const RestPose rest(skeleton);
  Pose pose = rest_pose(skeleton);
  Clip clip;
  for (const Bone bone : all_bones)
    if (skeleton.has(bone)) clip.tracks.push_back({skeleton.humanoid[bone]});
  const auto add = [&](auto& keys, auto value) {
    keys.times_s.push_back(clip.duration_s);
    keys.values.push_back(value);
  };
  for (std::size_t t = 0; const PerformanceFrame& frame :
                          fit_performance(avatar, performance, performance.fps).frames) {
    clip.duration_s = t++ / performance.fps;
    apply_pose(skeleton, rest, frame.pose, avatar.proportions.leg_length_m(), pose);
    add(clip.tracks[0].translation, pose[clip.tracks[0].joint].translation);
    for (JointTrack& track : clip.tracks) add(track.rotation, pose[track.joint].rotation);
    for (const Face face : all_faces) add(clip.face[face], frame.face[face]);
  }
  return clip;
}

}  // namespace baolero
