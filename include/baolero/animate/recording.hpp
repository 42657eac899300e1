#pragma once

#include <functional>

#include "baolero/rig/clip.hpp"
#include "baolero/rig/performance.hpp"

namespace baolero {

/// Motion on somebody else's skeleton, in any units and with its bones rolled any way.
struct Recording {
  /// It has all the required bones of the humanoid, and legs of some length. Its rest may be a
  /// T-pose, an A-pose, arms down, or no pose at all, as when every bone lies along one axis.
  Skeleton skeleton;
  float fps = 30;
  std::size_t frames = 1;
  /// Writes the joints that move in a frame.
  std::function<void(std::size_t frame, std::span<Transform> pose)> pose;
  bool is_y_up = false;    ///< If not, the motion shows which way is up.
  bool is_t_pose = false;  ///< The rest is exactly the normalised T-pose, and is taken as it is.
  /// The rest may be only the frame that was showing when the file was saved.
  bool rest_may_be_posed = false;
  /// Each joint's rotation when its angles are zero, if that is not the identity.
  std::vector<Quat> joint_orients{};
};

struct Retargeted {
  Performance performance;
  Vec3 up = y_axis;  ///< In the recording's axes.
  /// The first frame was a pose for calibration, not motion, and is left out.
  bool skipped_first = false;
};

/// The same motion on the normalised humanoid, standing on the floor, with its contacts. The
/// motion of a skeleton that rests on four legs is stood upright.
Retargeted to_performance(const Recording& recording);

/// The same for a clip, with its face. The skeleton has +Y up.
Performance to_performance(const Skeleton& skeleton, const Clip& clip, float fps = 30);

}  // namespace baolero
