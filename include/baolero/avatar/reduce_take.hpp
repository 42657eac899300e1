#pragma once

#include "baolero/animate/skin_error.hpp"
#include "baolero/avatar/avatar.hpp"

/// Key reduction for an avatar's own mesh. docs/reference/compression.md explains the bounds.
namespace baolero {

/// A box about the vertices that each joint moves, with their morphs. One that moves none is bare.
SkinShell skin_shell(const Avatar& avatar);

/// A take as glTF's linear channels hold it.
struct ReducedTake {
  /// As `reduce_keys` gives it. The hips always have a rotation, and a track's quaternions never
  /// change sign from key to key.
  Clip clip;
  /// For each time, the weight of every morph. Both are empty if the take has no weights.
  std::vector<float> morph_times_s, morph_weights;
};

/// `spare_share` of the tolerance is left unused, for quantising the keys afterwards.
ReducedTake reduce_take(const Avatar& avatar, const Take& take, const Tolerance& tolerance,
                        float spare_share = 0.25f);

/// A bound on how far any vertex is from the take in any frame, by joints and morphs together.
/// To count quantisation too, put the decoded values back in `reduced` first.
SkinError measure_error(const Avatar& avatar, const Take& take, const ReducedTake& reduced);

}  // namespace baolero
