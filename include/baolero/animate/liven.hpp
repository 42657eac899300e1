#pragma once

#include "baolero/rig/performance.hpp"

namespace baolero {

/// Animates the face from the body's motion, in frames where it is not tracked or authored. It
/// blinks, glances into turns, opens its mouth and smiles as the motion gets livelier, and looks
/// surprised high in a jump. Of a longer motion, the performance is the part from frame `first` on.
void liven_face(Performance& performance, std::size_t first = 0);

/// The weight of an idle face's blink at a time, from 0 (open) to 1 (shut).
float idle_blink(double time_s);

/// Adds a slow rise and fall of the chest and shoulders, which leaves head and arms pointing as
/// they were. `first` is as for `liven_face`.
void breathe(Performance& performance, std::size_t first = 0);

/// Angles of one finger. The thumb's first two swing it towards the index and under the palm.
struct FingerBend {
  float spread = 0;  ///< Towards the thumb's side.
  float knuckle = 0;
  float curl = 0;  ///< Shared by the last two joints.
};

void bend_finger(HumanPose& pose, Side side, int finger, FingerBend bend);

/// Poses a relaxed hand, with the curl increasing from the index to the little finger.
void relax_fingers(HumanPose& pose, Side side);

}  // namespace baolero
