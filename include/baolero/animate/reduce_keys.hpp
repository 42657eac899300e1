#pragma once

#include "baolero/animate/skin_error.hpp"

namespace baolero {

/// Fits few linear keys, as glTF plays them, so that every frame is within the tolerance. Each
/// track has its own key times, all on frames. A channel at rest gets no key, and a constant one
/// gets one. Values may differ a little from the frames', as each joint corrects for its parents.
Clip reduce_keys(const Skeleton& skeleton, const SkinShell& shell, const PoseFrames& frames,
                 const Tolerance& tolerance);

/// Chooses few key frames out of `count`, always with the first and last. `fits(from, to)` says
/// whether linear interpolation is good enough between two frames.
std::vector<std::size_t> choose_keys(std::size_t count,
                                     const std::function<bool(std::size_t, std::size_t)>& fits);

}  // namespace baolero
