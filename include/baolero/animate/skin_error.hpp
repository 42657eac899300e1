#pragma once

#include <functional>

#include "baolero/rig/clip.hpp"
#include "baolero/rig/take.hpp"

/// Measures the error between two motions where it is seen: as distance on the skin.
namespace baolero {

/// Points that stand in for the mesh. No vertex's error exceeds the worst of its joints' points.
struct SkinShell {
  /// For each joint, points in its own space that enclose all the vertices that it moves.
  std::vector<std::vector<Vec3>> points;
  /// The foot joints. One counts as planted while any of it or its descendants is nearly still.
  std::vector<int> feet;
};

/// For a skeleton with no mesh: six points at this distance from each joint.
SkinShell bare_shell(const Skeleton& skeleton, float distance_m = 0.03f);

struct Tolerance {
  float skin_m = 0.001f;
  /// The fraction of `skin_m` allowed on a planted foot. At 1, feet are like any other part.
  float contact_share = 0.1f;
  float face = 0.004f;  ///< For the weights of a clip's face, which go from 0 to 1.
};

/// A view of one or more evenly spaced poses. The take or clip behind it must outlive it.
struct PoseFrames {
  std::size_t count = 1;
  double fps = 30;
  /// Writes every joint's local transform for a frame.
  std::function<void(std::size_t frame, std::span<Transform> pose)> pose;

  float time_s(std::size_t frame) const { return static_cast<float>(frame / fps); }
};

PoseFrames frames_of(const Take& take);
/// Samples a clip at `fps`. At 0 it uses the keys' own rate if that is even, and otherwise 60.
PoseFrames frames_of(const Skeleton& skeleton, const Clip& clip, double fps = 0);

/// For each of the shell's feet, whether it is planted in each frame.
std::vector<std::vector<bool>> find_planted(const Skeleton& skeleton, const SkinShell& shell,
                                            const PoseFrames& frames);

struct SkinError {
  float worst_m = 0;
  float mean_m = 0;     ///< The mean, over joints and frames, of each joint's worst point.
  float contact_m = 0;  ///< The worst on a planted foot.
  int joint = 0;        ///< With `frame`, where `worst_m` occurs.
  std::size_t frame = 0;

  bool within(const Tolerance& tolerance) const {
    return worst_m <= tolerance.skin_m && contact_m <= tolerance.skin_m * tolerance.contact_share;
  }
};

/// Compares each frame of `truth` with the pose that `play` writes, on top of the rest pose.
SkinError measure_error(const Skeleton& skeleton, const SkinShell& shell, const PoseFrames& truth,
                        const std::function<void(float time_s, std::span<Transform> pose)>& play);

}  // namespace baolero
