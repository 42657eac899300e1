#pragma once

#include <functional>

#include <algorithm>

#include "baolero/capture/track.hpp"
#include "baolero/core/filter.hpp"
#include "baolero/rig/performance.hpp"

/// The steps from landmarks to a performance, in order.
namespace baolero::capture {

/// A video does not say what lens it was shot with, so this is a phone's usual one.
struct Lens {
  Vec2 middle;
  float focal_px;

  explicit Lens(Size size)
      : middle(Vec2(size.width, size.height) / 2.f), focal_px(std::max(size.width, size.height)) {}

  /// In the camera's space, at z = -1.
  Vec3 ray(Vec2 pixel) const { return {Vec2(1, -1) * (pixel - middle) / focal_px, -1}; }
};

/// What the video shows of the body: steady, in metres, with one value for each frame.
struct Observed {
  float fps = 30;
  /// From between the hips. In the camera's axes, and after `level` in the world's.
  PerMark<std::vector<Vec3>> points;
  /// 1 where a point is in the picture or soon back, easing to 0 where it is not.
  PerMark<std::vector<float>> seen;
  /// How each foot moves across the picture, in metres a second.
  PerSide<std::vector<Vec3>> foot_velocity;
  std::vector<Vec3> hips_in_camera;
  /// These two are set by `level`. The hips' path holds the camera's own movement too.
  std::vector<Quat> camera_to_world;
  std::vector<Vec3> hips_path;

  /// What is usual for this person, given what these frames suggest. A live capture knows better.
  std::function<float(std::string_view name, float measured)> usual =
      [](std::string_view, float measured) { return measured; };
  /// The way that each elbow folded a moment ago, where the frames before are not here.
  PerSide<Vec3> elbow_folds;

  std::size_t size() const { return hips_in_camera.size(); }
  Vec3 depth_axis(std::size_t t) const {
    return glm::normalize(camera_to_world[t] * hips_in_camera[t]);
  }
  Vec3 middle(Mark mark, std::size_t t) const {
    return (points[mark][t] + points[mirror_mark(mark)][t]) / 2.f;
  }
  /// From the right one of a pair to the left.
  Vec3 across(Mark left, std::size_t t) const {
    return points[left][t] - points[mirror_mark(left)][t];
  }
  float either_seen(Mark mark, std::size_t t) const {
    return std::max(seen[mark][t], seen[mirror_mark(mark)][t]);
  }
};

constexpr Mark on_side(Side side, Mark left) {
  return side == Side::left ? left : mirror_mark(left);
}

/// Moves the pose's three rough points on each hand to where the hand model has them.
void refine_hands(LandmarkTrack& track);

/// Undoes the moments in which the model swaps left and right, or takes front for back.
LandmarkTrack fix_swaps(LandmarkTrack track);

/// Samples the track evenly, lifts it into space, drops outliers, bridges gaps and smooths it.
Observed observe(const LandmarkTrack& track, float fps);

/// Finds which way is up, and turns the points into the world's axes.
void level(Observed& seen);
/// The same for one frame, by the vertical that is usual.
void level_by_habit(Observed& seen);

BodyLengths measure_body(const Observed& seen);

/// Each sets the rotations of its own bones. The torso comes first.
void solve_torso(const Observed& seen, const Proportions& proportions, Performance& performance);
void solve_arm(const Observed& seen, const Proportions& proportions, Side side,
               Performance& performance);
void solve_leg(const Observed& seen, const Proportions& proportions, Side side,
               Performance& performance);

/// Fingers relax, and the face is not driven, wherever they were not found.
void solve_fingers(const LandmarkTrack& track, Side side, Performance& performance);
void solve_face(const LandmarkTrack& track, const Observed& seen, Performance& performance);

/// Sets the hips' height and which feet are planted.
void find_footing(const Observed& seen, const Proportions& proportions, Performance& performance);

/// Sets the hips' way across the floor.
void find_travel(const Observed& seen, const Proportions& proportions, Performance& performance);

}  // namespace baolero::capture
