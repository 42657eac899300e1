#include "puppet_rig.hpp"

#include <algorithm>
#include <cmath>

namespace baolero {
namespace {

using figure::Segment;

glm::mat2 clockwise(float angle) {
  return {std::cos(angle), std::sin(angle), -std::sin(angle), std::cos(angle)};
}

/// Puts `before` on a layer's picture, and `after` on the layer once it has turned.
void distort(LayerState& layer, const glm::mat2& before, const glm::mat2& after) {
  const glm::mat2 whole = after * clockwise(layer.rotation) *
                          glm::mat2(layer.scale.x, 0, layer.scale.x * layer.skew, layer.scale.y) *
                          before;
  const Vec2 across = std::copysign(1.f, layer.scale.x) * whole[0];
  layer.rotation = wrap_angle(std::atan2(across.y, across.x), layer.rotation);
  const glm::mat2 upright = clockwise(-layer.rotation) * whole;
  layer.scale = {upright[0].x, upright[1].y};
  if (layer.scale.x != 0) layer.skew = upright[1].x / layer.scale.x;
}

}  // namespace

Puppet::Rig::Rig(const Avatar& avatar, const Cutout& cutout)
    : build(cutout),
      listeners(figure::find_listeners(cutout)),
      body_turn(figure::find_parameter(cutout, "body_turn")),
      idle(figure::find_parameter(cutout, "idle")) {
  for (const Segment segment : figure::all_segments) {
    const std::string name = figure::turn_name(segment);
    strings[segment] = {figure::find_parameter(cutout, name),
                        figure::find_parameter(cutout, name + "_stretch"),
                        figure::find_parameter(cutout, name + "_depth")};
  }
  for (const CutoutExpression& expression : cutout.expressions)
    expressions.push_back(
        std::ranges::find(avatar.expressions, expression.name, &Expression::name) -
        avatar.expressions.begin());
}

void Puppet::Rig::pose(const figure::FrontPose& stance, std::span<float> parameters) const {
  for (const Segment segment : figure::all_segments) {
    const auto [turn, stretch, depth] = strings[segment];
    const figure::FrontPose::Link& link = stance.links[segment];
    const float above = segment == Segment::body ? 0 : stance.links[parent_of(segment)].turn;
    // The seam of an arm's angle is where an arm seldom points: inwards and up.
    const float middle = parent_of(segment) == Segment::body && segment > Segment::head ? 70 : 0;
    const float unit = figure::turn_unit(segment);
    if (turn >= 0) parameters[turn] += wrap_angle(link.turn - above, middle * unit) / unit;
    if (stretch >= 0) parameters[stretch] *= link.stretch;
    if (depth >= 0) parameters[depth] += link.depth;
  }
}

void Puppet::Rig::foreshorten(std::span<const float> parameters,
                              std::span<LayerState> layers) const {
  const glm::mat2 same(1);
  auto shapes = figure::PerSegment<glm::mat2>::filled(same);
  for (const Segment segment : figure::all_segments) {
    if (strings[segment].stretch < 0) continue;
    const Vec2 axis(
        direction_or({build.links[segment].to_px - build.links[segment].from_px, 0}, y_axis));
    shapes[segment] +=
        (std::max(parameters[strings[segment].stretch], 0.01f) - 1) * glm::outerProduct(axis, axis);
  }
  if (body_turn >= 0 && strings[Segment::body].stretch >= 0)
    shapes[Segment::body][0] *= 1 - 0.14f * ramp(0, 30, std::abs(parameters[body_turn]));
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const auto segment = build.turns[i];
    if (!segment) continue;
    const auto above = build.hangs[i];
    const glm::mat2 undo = above ? glm::inverse(shapes[*above]) : same;
    if (shapes[*segment] != same || undo != same) distort(layers[i], shapes[*segment], undo);
  }
}

}  // namespace baolero
