#pragma once

#include "toon_face.hpp"

/// What the boy and the girl share. They are modelled 1.4 m tall, and `reshape` does the rest.
namespace baolero::cast {

/// The skeleton, with the head, neck and hands.
Modeller begin_person(const char* name, const Look& look);

FaceLayout person_face();

/// For the trunk and sleeves, for the left arm, and for the hips and left leg.
SkinRule trunk_skin(const Modeller& person);
SkinRule arm_skin(const Modeller& person);
SkinRule leg_skin(const Modeller& person);

/// The part of the left leg between two heights, `grow_m` thicker than the skin.
Shape leg_shape(float top_m, float bottom_m, float grow_m);
void add_shoes(Modeller& person, const char* sole_colour, float size);

/// A lock of hair over the skull. `fall` is the angle down from the crown, and goes on as a length
/// below the temples. `round` is the angle from the front to the left. Both are in degrees.
struct Lock {
  float round_from, round_to;
  float fall_from, fall_to;
  float width_m;
  float flare_m = 0;  ///< How far its tip stands off, or curls in if negative.
  float lift_m = 0;
};

Vec3 along_lock(const Lock& lock, float share);
/// A lock that `swings` gets a spring from the temples down.
void add_lock(Modeller& person, const Lock& lock, bool swings = false);
void add_hair(Modeller& person, const Shape& shape, const SkinRule& skin);
/// The cap of hair under the locks, and the one strand that stands up.
void add_scalp(Modeller& person);

}  // namespace baolero::cast
