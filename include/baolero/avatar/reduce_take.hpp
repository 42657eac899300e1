#pragma once

#include "baolero/animate/skin_error.hpp"
#include "baolero/avatar/avatar.hpp"

/// Key reduction for an avatar's own mesh. docs/reference/compression.md explains the bounds.
namespace baolero {

/// Bounds each joint's vertices and morphs with a box. Joints with none keep `bare_shell`'s points.
SkinShell skin_shell(const Avatar& avatar);

/// A take reduced to linear keys, ready for glTF.
struct ReducedTake {
  /// The result of `reduce_keys`. The hips always have a rotation key, and consecutive quaternions
  /// of a track are in the same hemisphere.
  Clip clip;
  /// For each time, the weight of every morph. Both are empty if the take has no weights.
  std::vector<float> morph_times_s, morph_weights;
};

/// Reduces a take's keys. The fraction `spare_share` of the tolerance is kept for quantisation.
ReducedTake reduce_take(const Avatar& avatar, const Take& take, const Tolerance& tolerance,
                        float spare_share = 0.25f);

/// A bound on how far any vertex is from the take in any frame, by joints and morphs together.
/// To count quantisation too, put the decoded values back in `reduced` first.
SkinError measure_error(const Avatar& avatar, const Take& take, const ReducedTake& reduced);

}  // namespace baolero
