#pragma once

#include <array>

#include "grid.hpp"

/// Lays the background of one picture on that of another, by the method of Lucas and Kanade in its
/// inverse compositional form (Baker and Matthews, 2004).
namespace baolero::footage {

/// A picture at three scales, the finest first. Each cell has its grey level, and its clearance
/// from the dancers.
using GreyPyramid = std::array<Grid<Vec2>, 3>;

GreyPyramid make_pyramid(const Colours& colours, const Grid<float>& clearance);

struct Alignment {
  Mat3 warp{1};      ///< From the cells of the target to those of the source.
  float misfit = 0;  ///< The mean difference that is left, in grey levels.
};

/// Aligns other pictures with one target. The background near the dancers counts the most, since a
/// camera that travels sees no single warp.
class Aligner {
 public:
  explicit Aligner(const GreyPyramid& target);

  /// Improves a guess that is within about ten cells. If it cannot, it returns the guess.
  Alignment align(const GreyPyramid& source, const Mat3& guess) const;
  Alignment judge(const GreyPyramid& source, const Mat3& warp) const;

 private:
  /// A place in the target with strong contrast.
  struct Feature {
    Vec2 place;
    float grey;
    Vec2 slope;  ///< In grey levels for each cell of its own scale.
    float weight;
  };

  /// For each feature of a level, how much lighter it is in the source, if that shows it.
  std::vector<std::pair<const Feature*, float>> compare(const GreyPyramid& source, int level,
                                                        const Mat3& warp) const;
  Mat3 step(const GreyPyramid& source, int level, const Mat3& warp) const;

  Mat3 to_unit_{1};  ///< From cells to about -1 and 1 at the picture's edges.
  std::array<std::vector<Feature>, std::tuple_size_v<GreyPyramid>> features_;
  float total_weight_ = 0;  ///< Of the finest features.
};

}  // namespace baolero::footage
