#pragma once

#include <span>
#include <string>

#include "baolero/rig/performance.hpp"

namespace baolero {

/// What a move is used for in a dance. Grooves and idles loop; the others play once and hold.
enum class Role : std::uint8_t { groove, idle, opening, hold, finish };

/// A few beats of dance, on the spot and facing +Z.
struct Move {
  std::string name;
  std::string style;
  Role role = Role::groove;
  bool four_legged = false;  ///< It was authored for quadrupeds, through `on_four_legs`.
  int beats = 4;
  float bpm = 110;  ///< The tempo that suits it best.
  /// The motion at `bpm`, from the move's first beat to the first beat after its end.
  Performance motion;
  float energy = 0;         ///< From 0 to 1.
  std::vector<float> hits;  ///< The beats at which the body briefly stops.

  bool loops() const { return role == Role::groove || role == Role::idle; }
  PerformanceFrame at(double beat) const { return sample(motion, beat * 60 / bpm); }
};

/// Sets the energy and the hits from the motion.
void measure_move(Move& move);

/// A pose that a move reaches on a beat. Lengths are in leg lengths, and angles in radians.
/// docs/reference/moves.md explains each value.
struct KeyPose {
  float beat = 0;
  bool through = false;  ///< The body passes it without stopping.
  float turn = 0;
  Vec3 origin{0};
  Vec3 hips{0}, pelvis{0}, spine{0}, head{0};
  /// Limb values are given as for the left side, and mirrored for the right.
  PerSide<Vec4> arms;     ///< Raise, forward, twist and elbow.
  PerSide<Vec3> wrists;   ///< Bend up, roll, and the shoulder's shrug.
  PerSide<Vec4> fingers;  ///< From 0, relaxed, to 1, closed: thumb, index, middle and the rest.
  PerSide<Vec4> feet;     ///< The position, and the heel's lift.
  FaceWeights face;
};

/// Swaps left and right.
KeyPose mirror(KeyPose key);

/// Poses an arm from a key's `arms` and `wrists`. `drag` is an extra rotation vector for the hand.
void pose_arm(HumanPose& pose, Side side, Vec4 angles, Vec3 wrist, Vec3 drag = Vec3(0));

/// Interpolates two or more keys, except the legs. Each part lags its parent by `trail` beats.
PerformanceFrame pose_above_legs(std::span<const KeyPose> keys, float beat, float trail);

/// The `KeyPose::arms` that put the left wrist at `place`, in arm lengths from mid-shoulders.
Vec4 arm_reaching(Vec3 place);

/// Makes a move's motion from keys in order of beat. `bounce` dips the hips on every beat.
Performance animate_keys(const Move& move, std::vector<KeyPose> keys, float bounce, float fps);

}  // namespace baolero
