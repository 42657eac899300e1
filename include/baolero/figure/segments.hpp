#pragma once

#include "baolero/figure/cutout.hpp"

/// The body of a 2D figure: the stiff parts that turn about its joints.
namespace baolero::figure {

/// A parent comes before its children, and each limb's three are in a row.
// clang-format off
enum class Segment : std::uint8_t {
  body, head,
  arm_left, forearm_left, hand_left, arm_right, forearm_right, hand_right,
  thigh_left, shin_left, foot_left, thigh_right, shin_right, foot_right,
};
// clang-format on
inline constexpr std::size_t segment_count = 14;
inline constexpr auto all_segments = enum_values<Segment, segment_count>;
template <class T>
using PerSegment = EnumArray<Segment, T, segment_count>;

/// Links count from the shoulder or hip.
constexpr Segment arm_segment(Side side, int link = 0) {
  return all_segments[2 + 3 * static_cast<int>(side) + link];
}
constexpr Segment leg_segment(Side side, int link = 0) {
  return all_segments[8 + 3 * static_cast<int>(side) + link];
}

/// The body is its own parent.
Segment parent_of(Segment segment);
/// The name of the parameter that turns it, in degrees from how it is drawn.
std::string turn_name(Segment segment);
/// The clockwise radians in one of those degrees. A limb's are outwards.
float turn_unit(Segment segment);

/// Points all over what shows of a layer, on the canvas.
std::vector<Vec2> opaque_points(const CutoutLayer& layer);
/// Its z is 0.
Bounds box_of(std::span<const Vec2> points);
Vec2 farthest(std::span<const Vec2> points, Vec2 from);

/// Whether each layer is visible at rest, with all above it.
std::vector<bool> showing(const Cutout& cutout);

/// A figure's body as its bindings tell of it: a segment is what its parameter turns.
struct BodyLayout {
  struct Link {
    bool drawn = false;
    Vec2 from_px{0}, to_px{0};
    Bounds box;
  };

  explicit BodyLayout(const Cutout& cutout);

  bool has(Segment segment) const { return links[segment].drawn; }
  bool has_legs() const { return has(Segment::thigh_left) && has(Segment::thigh_right); }

  Bounds box;
  PerSegment<Link> links;
  /// For each layer: the segment that it turns as, and the one that its parent moves with.
  std::vector<std::optional<Segment>> turns, hangs;
};

}  // namespace baolero::figure
