#pragma once

#include <memory>

#include "baolero/rig/clip.hpp"

/// Sampling and blending, in SIMD. Nothing here allocates once it is built.
namespace baolero {

class CompressedClip;

/// A displacement over the ground, in metres, in the model's space at the start of the move.
struct RootMotion {
  Vec3 shift{0};
  float turn = 0;  ///< In radians, positive to the left.

  /// Composes this move with the one that follows it.
  RootMotion then(const RootMotion& next) const;
  RootMotion undone() const;
};

/// `extracted` takes the hips' path and heading out of the poses, and gives them as root motion.
enum class Root : std::uint8_t { kept, extracted };

/// A clip prepared for fast sampling on one skeleton. It is immutable, so actors and threads may
/// share it. Its keys are subdivided until linear interpolation is within 0.2 mm and 0.03 degrees
/// of the clip's curves.
class Animation {
 public:
  /// Keeps no reference to the skeleton or the clip.
  Animation(const Skeleton& skeleton, const Clip& clip, Root root = Root::kept);
  /// Plays a compressed clip in place, sharing its data. The clip must pass `is_for(skeleton)`.
  /// `events` are added to the clip's own.
  Animation(const Skeleton& skeleton, const CompressedClip& clip, Root root = Root::kept,
            std::span<const ClipEvent> events = {});

  float duration_s() const { return times_s_.back(); }
  std::size_t joint_count() const { return first_.size(); }
  /// In order of time.
  std::span<const ClipEvent> events() const { return events_; }

  /// Writes every joint, and the face unless `face` is null. Times beyond the ends are clamped.
  void sample(float time_s, std::span<Transform> pose, FaceWeights* face = nullptr) const;

  /// The root motion between two times counted in loops of the clip, any number of loops apart.
  RootMotion root_motion(double from, double to) const;

 private:
  struct Packed;

  RootMotion root_at(double share) const;

  Pose first_;
  std::vector<int> moving_;  ///< The joints that ever differ from `first_`.
  std::vector<float> times_s_;
  std::vector<Transform> keys_;     ///< For each time, the transform of each moving joint.
  std::vector<FaceWeights> faces_;  ///< One for each time, or empty if there is no face.
  std::vector<RootMotion> path_;    ///< Evenly spaced in time, or empty if the root is kept.
  std::vector<ClipEvent> events_;
  std::shared_ptr<const Packed> packed_;  ///< If set, replaces `keys_`; `first_` is the rest pose.
};

/// Blends `pose` towards `to` by `share`. `mask`, unless empty, scales the share for each joint.
void blend_into(std::span<Transform> pose, std::span<const Transform> to, float share,
                std::span<const float> mask = {});

/// Additive blending: `subtract_from` makes a difference pose, and `add_into` applies one.
void subtract_from(std::span<Transform> pose, std::span<const Transform> base);
void add_into(std::span<Transform> pose, std::span<const Transform> difference, float share,
              std::span<const float> mask = {});

/// Makes a blend mask that is 1 for the joints `tops` and their descendants, and 0 elsewhere.
std::vector<float> make_mask(const Skeleton& skeleton, std::span<const int> tops);

}  // namespace baolero
