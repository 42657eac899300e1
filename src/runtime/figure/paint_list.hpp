#pragma once

#include <array>
#include <map>
#include <span>

#include "baolero/core/simd.hpp"
#include "baolero/figure/drawing.hpp"
#include "sheet.hpp"

/// A frame is first written as a list of steps, which are then carried out for one band of the
/// picture after another, so that the band stays in the cache.
namespace baolero::painting {

enum class Mode : std::uint8_t {
  over,
  add,      ///< Clipped to white before the opacity counts, as in painting programs.
  lighter,  ///< Clipped to white afterwards, as on a GPU.
  multiply,
  formula,  ///< By the look's `formula`, one pixel at a time.
  inside,   ///< Keeps what is under it only where it is.
  outside,  ///< And only where it is not.
  through,  ///< A group that starts from what is under it, and fades back to that.
};

/// Whole pixels, from `low` up to but not including `high`.
struct Area {
  glm::ivec2 low{std::numeric_limits<int>::max()};
  glm::ivec2 high{0};

  bool empty() const { return low.x >= high.x || low.y >= high.y; }
  Area with(const Area& other) const {
    return {glm::min(low, other.low), glm::max(high, other.high)};
  }
  Area within(const Area& other) const {
    return {glm::max(low, other.low), glm::min(high, other.high)};
  }
};

struct Triangle {
  /// Two triangles that share an edge find the same place on it, so no pixel is missed or doubled.
  struct Edge {
    Vec2 top;
    float slope;

    float x_at(float y) const { return top.x + (y - top.y) * slope; }
  };
  Area area;
  Edge whole, upper, lower;
  /// In the level's pixels, counted from the middle of the first: the place under the area's first
  /// pixel, and the change for a pixel across and down.
  Vec2 start, across, down;
};

struct PaintStyle {
  Mode mode = Mode::over;
  bool atop = false;  ///< It leaves the alpha of what is under it as it is.
  Vec4 colour{1};     ///< Of a group, only the opacity counts.
  Vec3 screen{0};
  Blending formula = Blending::alpha;
};

/// Triangles with a level, or with none a group of the steps up to `end`.
struct Step {
  PaintStyle style;
  Area area;
  std::size_t end = 0;
  int depth = 0;  ///< How many groups hold it.
  const MipLevel* level = nullptr;
  bool clamped = false;  ///< The level's edge goes on for ever, instead of fading to nothing.
  std::size_t first_triangle = 0, end_triangle = 0;
};

class PaintList {
 public:
  /// `corner_px` and `scale` place the canvas on the picture.
  void start(Size picture, Vec2 corner_px, Vec2 scale);
  /// The level of a picture whose pixels each span this much of the canvas.
  const MipLevel& level(const Image& image, bool solid, Vec2 pixel_across, Vec2 pixel_down);

  std::size_t open(const PaintStyle& style, const MipLevel* level = nullptr, bool clamped = false);
  /// Adds to the step that was opened last. Places are on the canvas, and in the level's pixels.
  void add(std::array<Vec2, 3> places, std::array<Vec2, 3> texels);
  void close(std::size_t step);

  std::span<const Step> steps() const { return steps_; }
  std::span<const Triangle> triangles(const Step& step) const {
    return std::span(triangles_)
        .subspan(step.first_triangle, step.end_triangle - step.first_triangle);
  }

 private:
  Vec2 sides_{0}, corner_px_{0}, scale_{1};
  std::map<std::pair<const Image*, bool>, Sheet> sheets_;
  int depth_ = 0;
  std::vector<Step> steps_;
  std::vector<Triangle> triangles_;
};

/// Eight pixels from 0 to 1, with their alpha multiplied in.
struct alignas(32) Block {
  simd::Eight r, g, b, a;
};

/// Blends by any of the modes that have no fast path.
void blend_by_formula(Block& under, const Block& top, const PaintStyle& style);

/// Working memory.
struct BandScratch {
  std::vector<std::vector<Block>> at_depth;  ///< One for each depth of groups.
  /// For each block, the last step that covers it whole. Earlier ones leave it out.
  std::vector<std::uint32_t> covered_by;
};

/// Carries out the list, whose first step holds all the others and gives the whole its opacity.
void paint_bands(const PaintList& list, Image& picture, std::span<const std::uint8_t> hidden,
                 BandScratch& bands);

}  // namespace baolero::painting
