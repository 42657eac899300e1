#include "baolero/figure/segments.hpp"

#include <algorithm>

namespace baolero::figure {
namespace {

/// From the left arm, whose first link is 0.
int limb_place(Segment segment) { return static_cast<int>(segment) - 2; }

}  // namespace

Segment parent_of(Segment segment) {
  const int place = limb_place(segment);
  return place < 0 || place % 3 == 0 ? Segment::body : all_segments[place + 1];
}

std::string turn_name(Segment segment) {
  static constexpr std::array links{"arm", "forearm", "hand", "thigh", "shin", "foot"};
  const int place = limb_place(segment);
  if (place < 0) return segment == Segment::body ? "body_lean" : "head_tilt";
  return std::string(links[place / 6 * 3 + place % 3]) + (place % 6 < 3 ? "_left" : "_right");
}

float turn_unit(Segment segment) {
  const int place = limb_place(segment);
  return place >= 0 && place % 6 < 3 ? -degree : degree;
}

std::vector<Vec2> opaque_points(const CutoutLayer& layer) {
  constexpr int most_across = 64;
  std::vector<Vec2> points;
  if (!layer.image) return points;
  const auto [width, height] = layer.image->size;
  const int step = std::max(1, std::max(width, height) / most_across);
  for (int y = std::min(step, height) / 2; y < height; y += step)
    for (int x = std::min(step, width) / 2; x < width; x += step)
      if (layer.image->at(x, y).a > 32 || layer.blending == Blending::opaque)
        points.push_back(layer.corner_px +
                         layer.size_px * (Vec2(x, y) + 0.5f) / Vec2(width, height));
  return points;
}

Bounds box_of(std::span<const Vec2> points) {
  Bounds box;
  for (const Vec2 point : points) box.add({point, 0});
  return box;
}

Vec2 farthest(std::span<const Vec2> points, Vec2 from) {
  if (points.empty()) return from;
  return std::ranges::max(points, {}, [&](Vec2 point) { return glm::distance(point, from); });
}

std::vector<bool> showing(const Cutout& cutout) {
  std::vector<bool> shows;
  shows.reserve(cutout.layers.size());
  for (const CutoutLayer& layer : cutout.layers)
    shows.push_back(layer.rest.visible && (layer.parent == no_layer || shows[layer.parent]));
  return shows;
}

BodyLayout::BodyLayout(const Cutout& cutout) : turns(cutout.layers.size()), hangs(turns) {
  for (const Segment segment : all_segments) {
    const std::string name = turn_name(segment);
    for (const Binding& binding : cutout.bindings)
      if (binding.property == Property::rotation &&
          cutout.parameters[binding.parameter].name == name)
        turns[binding.layer] = segment;
  }
  const std::vector<bool> shows = showing(cutout);
  PerSegment<std::vector<Vec2>> points;
  for (std::size_t i = 0; i < turns.size(); ++i) {
    const CutoutLayer& layer = cutout.layers[i];
    if (const auto own = turns[i]; own && !has(*own)) links[*own] = {true, layer.pivot_px};
    if (const int parent = layer.parent; parent != no_layer)
      hangs[i] = turns[parent] ? turns[parent] : hangs[parent];
    if (!shows[i]) continue;
    for (const Vec2 point : opaque_points(layer)) {
      box.add({point, 0});
      if (const auto segment = turns[i] ? turns[i] : hangs[i]) points[*segment].push_back(point);
    }
  }
  if (box.empty()) box = {Vec3(0), Vec3(cutout.canvas.width, cutout.canvas.height, 0)};

  for (const Segment segment : all_segments) {
    Link& link = links[segment];
    link.box = box_of(points[segment]);
    link.to_px = limb_place(segment) < 0 ? link.from_px - Vec2(0, 1)
                                         : farthest(points[segment], link.from_px);
    if (link.drawn && parent_of(segment) != Segment::body)
      links[parent_of(segment)].to_px = link.from_px;
  }
}

}  // namespace baolero::figure
