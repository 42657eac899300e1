#pragma once

#include <span>
#include <string>

#include "baolero/rig/performance.hpp"

namespace baolero {

/// A groove or an idle loops. The others play once, and hold their last pose.
enum class Role : std::uint8_t { groove, idle, opening, hold, finish };

/// A few counts of dance, on the spot and facing +Z.
struct Move {
  std::string name;
  std::string style;
  Role role = Role::groove;
  bool four_legged = false;  ///< It was made for what `on_four_legs` does with it.
  int beats = 4;
  float bpm = 110;  ///< The tempo that it is most at home in.
  /// At that tempo, from its first beat to the first beat after it.
  Performance motion;
  float energy = 0;         ///< From 0 to 1.
  std::vector<float> hits;  ///< The beats at which it comes to a stop.

  bool loops() const { return role == Role::groove || role == Role::idle; }
  PerformanceFrame at(double beat) const { return sample(motion, beat * 60 / bpm); }
};

/// Sets the energy and the hits from the motion.
void measure_move(Move& move);

/// A pose that a move reaches on a beat. Lengths are in leg lengths; docs/reference/moves.md
/// explains each.
struct KeyPose {
  float beat = 0;
  bool through = false;  ///< The body passes it without stopping.
  float turn = 0;
  Vec3 origin{0};
  Vec3 hips{0}, pelvis{0}, spine{0}, head{0};
  /// Each as a left one would have it.
  PerSide<Vec4> arms;     ///< Raise, forward, twist and elbow.
  PerSide<Vec3> wrists;   ///< Bend up, roll, and the shoulder's shrug.
  PerSide<Vec4> fingers;  ///< From 0, relaxed, to 1, closed: thumb, index, middle and the rest.
  PerSide<Vec4> feet;     ///< The place, and the heel's lift.
  FaceWeights face;
};

/// Left for right.
KeyPose mirror(KeyPose key);

/// Sets an arm's bones, from the shoulder to the hand, to a key's values. `drag` turns the hand
/// more.
void pose_arm(HumanPose& pose, Side side, Vec4 angles, Vec3 wrist, Vec3 drag = Vec3(0));

/// All but the legs, between two or more keys. Each part is `trail` beats behind its carrier.
PerformanceFrame pose_above_legs(std::span<const KeyPose> keys, float beat, float trail);

/// The angles that take a left wrist to a place from between the shoulders, in arm lengths.
Vec4 arm_reaching(Vec3 place);

/// Makes a move's motion from keys in order of beat. `bounce` dips the hips on every beat.
Performance animate_keys(const Move& move, std::vector<KeyPose> keys, float bounce, float fps);

}  // namespace baolero
