#pragma once

#include "baolero/figure/segments.hpp"

/// What the names of a 2D figure's layers say of them.
namespace baolero::figure {

/// As data/figures/layer_names.txt lists them. From `head` on they are on the head.
// clang-format off
enum class Part : std::uint8_t {
  none, backdrop, body, skirt, tail, thigh, shin, foot, arm, forearm, hand,
  head, ear, hair, expressions, glasses, cheek, nose, mouth, eye, iris, brow,
};
// clang-format on
enum class Row : std::uint8_t { none, front, side, back };
enum class Opening : std::uint8_t { none, aa, ih, ou, ee, oh, open, half, shut };

struct Meaning {
  Part part = Part::none;
  std::optional<Side> side;
  Row row = Row::none;
  Opening opening = Opening::none;
  std::string mood;  ///< The expression that it belongs to.
  bool spare = false;
};

Meaning read_name(std::string_view name);

/// A layer, with what it takes from the layers above it.
struct LayerRole : Meaning {
  /// It is the outermost layer with this mood, or with this opening.
  bool names_mood = false, names_opening = false;
  bool forced = false;  ///< PSDTool's "!": it always shows.
  bool shows = false;
  /// A picture that hangs from no picture of its own part.
  bool leads = false;
  std::vector<Vec2> points;
  Bounds box;
};

/// Sides are the figure's own, whichever the names go by.
std::vector<LayerRole> read_roles(const Cutout& cutout);

/// Around the pictures that pass the test: those that show, or else all.
template <class Test>
Bounds box_where(std::span<const LayerRole> roles, Test test) {
  std::array<Bounds, 2> boxes;
  for (const LayerRole& role : roles)
    if (!role.box.empty() && test(role))
      for (const Vec3 corner : {role.box.low, role.box.high}) boxes[role.shows ? 0 : 1].add(corner);
  return boxes[boxes[0].empty() ? 1 : 0];
}

/// Whether a file has put a layer's pivot anywhere.
inline bool has_pivot(const CutoutLayer& layer) {
  return layer.pivot_px != Vec2(0) &&
         glm::distance(layer.pivot_px, layer.corner_px + layer.size_px / 2.f) > 0.01f;
}

/// Steps of `rig_by_names`. The second adds layers, so the roles no longer hold after it.
void rig_face(Cutout& cutout, std::vector<LayerRole>& roles);
void rig_joints(Cutout& cutout, std::span<const LayerRole> roles, bool loose_head);

}  // namespace baolero::figure
