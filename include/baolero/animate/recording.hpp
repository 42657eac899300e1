#pragma once

#include <functional>

#include "baolero/rig/clip.hpp"
#include "baolero/rig/performance.hpp"

namespace baolero {

/// Motion on a source skeleton before retargeting, in any units and with any bone rolls.
struct Recording {
  /// It has all the required bones of the humanoid, and legs of some length. Its rest may be a
  /// T-pose, an A-pose, arms down, or no pose at all, as when every bone lies along one axis.
  Skeleton skeleton;
  float fps = 30;
  std::size_t frames = 1;
  /// Writes the local transforms of the animated joints for a frame.
  std::function<void(std::size_t frame, std::span<Transform> pose)> pose;
  bool is_y_up = false;    ///< If false, the up axis is inferred from the motion.
  bool is_t_pose = false;  ///< The rest is exactly the normalised T-pose, and is taken as it is.
  /// The rest may be only the frame that was showing when the file was saved.
  bool rest_may_be_posed = false;
  /// Each joint's rotation when its angles are zero, if that is not the identity.
  std::vector<Quat> joint_orients{};
};

struct Retargeted {
  Performance performance;
  Vec3 up = y_axis;  ///< The up axis that was used, in the recording's axes.
  /// Set if the first frame was a calibration pose, and so was left out.
  bool skipped_first = false;
};

/// Retargets motion to the normalised humanoid, stands it on the floor and finds its contacts. A
/// quadruped's motion is stood upright.
Retargeted to_performance(const Recording& recording);

/// Retargets a clip likewise, with its face. The skeleton must have +Y up.
Performance to_performance(const Skeleton& skeleton, const Clip& clip, float fps = 30);

}  // namespace baolero
