#pragma once

#include "baolero/rig/performance.hpp"

/// Contacts of feet, hands and floor. They are found on the source body and kept on the target.
namespace baolero {

/// Moves clean motion up or down to rest on y = 0, and marks where each foot is planted.
void find_foot_contacts(const Proportions& proportions, Performance& performance);

/// Marks the frames in which the hands touch, and records the gap between the palms.
void find_hand_contacts(const Proportions& proportions, Performance& performance);

/// Moves the hands to the frame's `hand_gap`, if it says that they touch.
void keep_hands_together(const Proportions& proportions, PerformanceFrame& frame);

/// Lifts a body that lies, rolls or kneels until none of it is under the floor.
void keep_above_floor(const Proportions& proportions, float height_m, Performance& performance);

}  // namespace baolero
