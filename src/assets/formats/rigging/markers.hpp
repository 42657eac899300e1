#pragma once

#include <map>

#include "motion_readers.hpp"

namespace baolero::loading {

/// A marker's place in each frame, in any units and axes. It is NaN where the marker was lost.
using Markers = std::map<std::string, std::vector<Vec3>>;

/// Finds a body among markers by their names, and the motion of its bones.
LoadedMotion solve_markers(const Markers& markers, float fps, Draft& draft);

/// The landmarks of data/markers.json. Each has a path for either side, which is empty if the set
/// lacks it. One on the midline has the same path twice.
// clang-format off
enum class Spot : std::uint8_t {
  hip, pelvis_front, pelvis_back, knee, outer_knee, ankle, outer_ankle, heel, toe,
  shoulder, elbow, wrist, wrist_thumb, wrist_little, knuckle, ear, face, crown,
};
// clang-format on
inline constexpr std::size_t spot_count = 18;
using SpotPaths = EnumArray<Spot, PerSide<std::vector<Vec3>>, spot_count>;

/// Gaps are bridged, and jitter is smoothed.
SpotPaths find_spots(const Markers& markers, float fps);

}  // namespace baolero::loading
