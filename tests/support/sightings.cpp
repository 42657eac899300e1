#include "sightings.hpp"

#include <cmath>
#include <random>

#include "measures.hpp"

namespace baolero::test {
namespace {

PerMark<Vec3> true_points(const Proportions& adult, const HumanPose& pose) {
  using enum Mark;
  const PosedBody body = pose_body(adult, pose);
  PerMark<Vec3> points;
  for (const auto& [mark, bone] : limb_joints) points[mark] = body.positions[bone];
  const auto pair = [&](Mark left, Bone bone, Vec3 offset) {
    const Bone other = mirror_bone(bone);
    points[left] = body.positions[bone] + body.rotations[bone] * offset;
    points[mirror_mark(left)] =
        body.positions[other] + body.rotations[other] * (offset * Vec3(-1, 1, 1));
  };
  pair(nose, Bone::head, {0, 0.03f, 0.12f});
  pair(left_eye_inner, Bone::head, {0.02f, 0.06f, 0.1f});
  pair(left_eye, Bone::head, {0.03f, 0.06f, 0.1f});
  pair(left_eye_outer, Bone::head, {0.045f, 0.06f, 0.095f});
  pair(left_ear, Bone::head, {0.078f, 0.045f, 0.015f});
  pair(mouth_left, Bone::head, {0.025f, -0.01f, 0.1f});
  pair(left_pinky, Bone::left_hand, {0.08f, 0, -0.03f});
  pair(left_index, Bone::left_hand, {0.09f, 0, 0.03f});
  pair(left_thumb, Bone::left_hand, {0.04f, 0, 0.04f});
  pair(left_heel, Bone::left_foot, {0, -0.06f, -0.05f});
  pair(left_toe, Bone::left_foot, {0, -0.06f, 0.15f});
  return points;
}

}  // namespace

LandmarkTrack sight(const Performance& performance, const Sighter& sighter) {
  const Proportions adult = human_proportions();
  const Quat to_camera =
      glm::angleAxis(sighter.roll, z_axis) * glm::inverse(sighter.camera.rotation());
  const Vec2 middle = Vec2(sighter.size.width, sighter.size.height) / 2.f;
  const float focal_px = middle.y / std::tan(sighter.camera.fov_y / 2);
  std::mt19937 random(performance.frames.size());
  std::normal_distribution<float> normal;

  LandmarkTrack track{.size = sighter.size, .end_s = performance.duration_s()};
  for (const PerformanceFrame& frame : performance.frames) {
    PerMark<Vec3> points = true_points(adult, frame.pose);
    for (Vec3& point : points.values) {
      const Vec3 noise{normal(random), normal(random), 4 * normal(random)};
      point = to_camera * (point - sighter.camera.eye);
      point += sighter.noise_m * (rotation_between(-z_axis, point) * noise);
    }
    const Vec3 hips = (points[Mark::left_hip] + points[Mark::right_hip]) / 2.f;
    Landmarks marks;
    for (const Mark mark : all_marks) {
      const Vec2 pixel = middle + Vec2(1, -1) * Vec2(points[mark]) * (focal_px / -points[mark].z);
      marks[mark] = {
          pixel,
          rotation_between(hips, -z_axis) * (points[mark] - hips) * Vec3(1, 1, sighter.depth_gain),
          pixel == glm::clamp(pixel, Vec2(0), 2.f * middle) ? 1.f : 0.05f};
    }
    track.sightings.push_back(
        {static_cast<double>(track.sightings.size()) / performance.fps, marks});
  }
  return track;
}

}  // namespace baolero::test
