#pragma once

#include "baolero/capture/track.hpp"
#include "baolero/vision/segmenter.hpp"
#include "grid.hpp"

namespace baolero::footage {

/// Where the dancers are in one picture.
struct CutOut {
  /// Each cell's distance from the nearest dancer, in heights of that dancer.
  Grid<float> clearance;
  Mask body;               ///< The cells that surely show a dancer.
  float height_cells = 1;  ///< Of the tallest dancer, when standing.
  float knee_row = 0;      ///< Of the highest knee. The dancers' shadows lie below it.
  /// A bit for each dancer who was cut out, and for each who may be in the picture but was not.
  std::uint32_t found = 0, missed = 0;
};

/// Joins the pose model's outline of each dancer to capsules round the landmarks. Those of the
/// pictures before and after are added, which covers the blur of a fast limb.
Result<CutOut> cut_out_dancers(const Image& image, Size grid, const VideoTracks& tracks,
                               std::size_t picture, Segmenter& segmenter);

/// Adds what the model missed: hair, loose clothes, things in the hand and shadows. Those are the
/// patches that differ from the background, touch a dancer, and do not reach far from them.
void add_attachments(CutOut& cut, const Colours& seen, const Colours& background);

}  // namespace baolero::footage
