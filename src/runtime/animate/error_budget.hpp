#pragma once

#include "baolero/animate/skin_error.hpp"
#include "baolero/core/simd.hpp"

/// How a tolerance is shared out among the joints. They are fitted from the root down, and each is
/// aimed to undo the error of those above it. So a joint need only be right for its own skin and
/// for where its children start, and not for the whole limb beyond.
namespace baolero::fitting {

using simd::Four;

/// In the order in which they are fitted.
enum class TransformPart : std::uint8_t { translation, scale, rotation };
inline constexpr std::array all_parts{TransformPart::translation, TransformPart::scale,
                                      TransformPart::rotation};

inline Four get_part(const Transform& local, TransformPart part) {
  if (part == TransformPart::rotation) return simd::load(&local.rotation);
  return simd::load(part == TransformPart::scale ? local.scale : local.translation);
}

inline bool same(Four a, Four b) { return simd::dot(a - b, a - b)[0] == 0; }
inline Vec3 to_vec3(Four v) { return {v[0], v[1], v[2]}; }
inline Quat to_quat(Four v) { return {v[3], v[0], v[1], v[2]}; }

inline void set_part(Transform& local, TransformPart part, Four value) {
  if (part == TransformPart::rotation)
    local.rotation = to_quat(value);
  else
    (part == TransformPart::scale ? local.scale : local.translation) = to_vec3(value);
}

/// A point in a joint's space whose error is bounded.
struct Probe {
  Vec3 point{0};
  float share = 1;         ///< Of the tolerance.
  std::uint32_t feet = 0;  ///< A bit for each foot that tightens the bound while it is planted.
};

/// A joint that has tracks. Those that never move are carried by the nearest one above them.
struct Mover {
  int joint = 0;
  int parent = -1;  ///< Among the movers.
  Mat4 lead{1};     ///< From its parent joint's space to that mover's.
  EnumArray<TransformPart, bool, 3> fitted;
  /// Its translation is constant, and is fitted only to hold a planted foot.
  bool pinned = false;
  bool leaf = true;
  Probe origin;
  std::vector<Probe> probes;  ///< Its skin, and the origins of the movers that hang from it.
  Mat3 stiffness{1};          ///< The probes' mean squared movement under a small turn.
  Mat3 aim{0};                ///< The turn that best undoes a shift of its origin.
};

/// How a planted foot is held.
enum class PlantMode : std::uint8_t {
  chain,  ///< Every joint above it is as exact, so that no bone changes its length.
  pin     ///< Its own translation takes up the leg's error, which needs fewer bits.
};

struct Budget {
  Budget(const Skeleton& skeleton, const SkinShell& shell, const PoseFrames& frames,
         const Tolerance& wanted, PlantMode footing);

  Tolerance tolerance;
  Pose fixed;  ///< The value of each part that is not fitted: exactly the rest, if it is near.
  Pose mean;
  std::vector<Mover> movers;
  std::vector<std::uint32_t> planted;  ///< For each frame, a bit for each foot.
};

}  // namespace baolero::fitting
