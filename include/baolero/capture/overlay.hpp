#pragma once

#include <span>

#include "baolero/capture/track.hpp"

namespace baolero {

/// Draws the landmarks that were found at a time over that frame of the video, at any size.
/// The person's left is orange and their right is blue.
void draw_landmarks(Image& picture, const LandmarkTrack& track, double time_s);

/// The same for every dancer.
void draw_landmarks(Image& picture, std::span<const LandmarkTrack> tracks, double time_s);

}  // namespace baolero
