#pragma once

#include "clip_data.hpp"

namespace baolero::coding {

/// Turns a track's values into points on its curves.
void to_curves(const PackedTrack& track, std::span<Four> values);

/// A track for each fitted part of each mover, in their order. Its axes are scaled so that a unit
/// along any of them moves the skin by about the tolerance, and turned so that the first takes most
/// of the motion: a knee then needs one curve, whichever way its hinge lies.
std::vector<PackedTrack> plan_tracks(const Skeleton& skeleton, const PoseFrames& frames,
                                     const fitting::Budget& budget, std::size_t block_frames);

inline TrackKind kind_of(fitting::TransformPart part) { return static_cast<TrackKind>(part); }

}  // namespace baolero::coding
