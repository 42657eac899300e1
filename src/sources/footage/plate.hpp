#pragma once

#include <span>

#include "align.hpp"
#include "cut_out.hpp"

/// A plate is a picture of the background alone.
namespace baolero::footage {

/// One picture of the video, on the grid.
struct Sight {
  std::size_t picture = 0;
  Colours colours;
  CutOut cut;
  GreyPyramid pyramid;
  Detail detail;  ///< Only a key has it.
};

/// The background as one key's camera saw it.
struct Plate {
  std::size_t picture = 0;
  Colours colours;
  Detail detail;
  GreyPyramid pyramid;  ///< Of the key itself.
};

/// Aligns a picture with another of its shot. A camera that stood still needs no search.
Alignment align_in_shot(const Aligner& target, const GreyPyramid& source, const Mat3& guess);

/// Each cell takes the colour that most of the donors which show it agree on, and the detail of one
/// of those. What none of them shows is filled from its surroundings. The donors are in order of
/// time, and include the key.
Plate make_plate(const Sight& key, std::span<const Sight* const> donors, const VideoTracks& tracks);

/// Covers the dancers of a picture with a blend of the plates before and after it. The image is
/// that picture at any size.
void paint_out(Image& image, Sight sight, const Plate& before, const Plate& after,
               const VideoTracks& tracks);

}  // namespace baolero::footage
