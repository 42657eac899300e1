#include "measures.hpp"

#include <algorithm>
#include <cmath>

#include "baolero/dance/routine.hpp"

namespace baolero::test {

JointError joint_error(const Performance& truth, const Performance& found) {
  const Proportions adult = human_proportions();
  const auto count = static_cast<float>(truth.frames.size());
  JointError error;
  for (std::size_t t = 0; t < truth.frames.size(); ++t) {
    const auto a = pose_body(adult, truth.frames[t].pose).positions;
    const auto b = pose_body(adult, sample(found, t / truth.fps).pose).positions;
    float mean = 0;
    for (const auto& [mark, bone] : limb_joints)
      mean += glm::distance(a[bone] - a[Bone::hips], b[bone] - b[Bone::hips]) / limb_joints.size();
    error.mean_m += mean / count;
    error.worst_m = std::max(error.worst_m, mean);
    error.hips_m += glm::distance(a[Bone::hips], b[Bone::hips]) / count;
  }
  return error;
}

float projection_error(const LandmarkTrack& track, const Capture& capture) {
  const CapturedDancer& dancer = capture.dancers[0];
  const float height_m = dancer.proportions.rest[Bone::head].y + human_head_m;
  double sum = 0;
  int count = 0;
  for (const Sighting& sighting : track.sightings) {
    if (!sighting.marks) continue;
    const Landmarks& marks = *sighting.marks;
    const double since_s = std::max(sighting.time_s - track.start_s, 0.);
    const auto joints =
        pose_body(dancer.proportions, sample(dancer.performance, since_s).pose).positions;
    const std::size_t last = capture.cameras.size() - 1;
    const double place = std::min<double>(since_s * dancer.performance.fps, last);
    const auto project = [&](Vec3 point) {
      const auto in_frame = [&](double t) {
        return capture.cameras[std::lround(t)].project(dancer.place + point, track.size);
      };
      return glm::mix(in_frame(std::floor(place)), in_frame(std::ceil(place)),
                      static_cast<float>(std::fmod(place, 1)));
    };
    const float height_px =
        10 * height_m *
        glm::distance(project(joints[Bone::hips] + x_axis * 0.1f), project(joints[Bone::hips]));
    for (const auto& [mark, bone] : limb_joints) {
      const Vec2 pixel = marks[mark].pixel;
      const bool inside =
          pixel == glm::clamp(pixel, Vec2(0), Vec2(track.size.width, track.size.height));
      if (!inside || marks[mark].visibility < 0.5f) continue;
      sum += glm::distance(project(joints[bone]), pixel) / height_px;
      ++count;
    }
  }
  return static_cast<float>(sum / count);
}

Capture as_statue(Capture capture) {
  const HumanPose still = standing(1).frames[0].pose;
  for (PerformanceFrame& frame : capture.dancers[0].performance.frames)
    frame.pose.rotations = still.rotations;
  return capture;
}

Footing measure_footing(const Proportions& proportions, const Performance& performance) {
  const auto& frames = performance.frames;
  const float leg_m = proportions.leg_length_m();
  Footing footing;
  PerSide<Sole> before;
  for (std::size_t t = 0; t < frames.size(); ++t) {
    const PosedBody body = pose_body(proportions, frames[t].pose);
    for (const Side side : both_sides) {
      const Sole sole = sole_of(proportions, body, side);
      footing.sink = std::max(footing.sink, -sole.lowest() / leg_m);
      if (frames[t].planted[side]) footing.hover = std::max(footing.hover, sole.ball.y / leg_m);
      if (t > 0 && frames[t].planted[side] && frames[t - 1].planted[side]) {
        const Vec3 pace = (sole.ball - before[side].ball) * performance.fps / leg_m;
        footing.slide = std::max(footing.slide, glm::length(pace));
        footing.skid = std::max(footing.skid, glm::length(flatten(pace)));
        const Vec3 heel_pace = (sole.heel - before[side].heel) * performance.fps / leg_m;
        footing.drag = std::max(
            footing.drag, std::min(glm::length(flatten(pace)), glm::length(flatten(heel_pace))));
      }
      before[side] = sole;
    }
    if (frames[t].planted != PerSide<bool>{}) footing.grounded += 1.f / frames.size();
  }
  return footing;
}

float worst_jolt(const Proportions& proportions, const Performance& performance) {
  const auto joints = [&](std::size_t t) {
    return pose_body(proportions, performance.frames[t].pose).positions;
  };
  float worst = 0;
  for (std::size_t t = 2; t < performance.frames.size(); ++t) {
    const auto [a, b, c] = std::array{joints(t - 2), joints(t - 1), joints(t)};
    for (const Bone bone : all_bones)
      worst = std::max(worst, glm::length(a[bone] - 2.f * b[bone] + c[bone]));
  }
  return worst * performance.fps * performance.fps / proportions.leg_length_m();
}

Performance standing(float seconds, float fps) {
  return {fps, std::vector(std::lround(seconds * fps), demo_routine(1).frames[0])};
}

}  // namespace baolero::test
