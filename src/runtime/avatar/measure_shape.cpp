#include "measure_shape.hpp"

#include <algorithm>

#include "baolero/avatar/body_probe.hpp"
#include "baolero/core/filter.hpp"

namespace baolero {
namespace {

/// More vertices than this add nothing to a girth.
constexpr std::size_t max_shape_samples = 8000;

/// The vertices that each bone carries. Those of fingers, eyes and the jaw go to the hand or head.
PerBone<std::vector<Vec3>> skin_by_bone(const Avatar& avatar) {
  const std::vector<Bearing> bearings = find_bearings(avatar);
  const auto& vertices = avatar.mesh.vertices;
  PerBone<std::vector<Vec3>> skin;
  for (std::size_t i = 0; i < vertices.size(); i += vertices.size() / max_shape_samples + 1) {
    const Vertex& vertex = vertices[i];
    const auto [bone, swings] = bearings[vertex.skin.joints[strongest(vertex.skin)]];
    const Bone zone = zone_of(bone);
    if (!swings) skin[zone == Bone::hips ? bone : zone].push_back(vertex.position);
  }
  return skin;
}

/// Percentiles leave out what a body would crush, such as a frill, a bow or a tuft of hair.
template <class Measure>
float typical(const std::vector<Vec3>& points, float share, float fallback, Measure measure) {
  return percentile(tabulate(points.size(), [&](std::size_t i) { return measure(points[i]); }),
                    share, fallback);
}

Bounds box_around(const std::vector<Vec3>& points, float left_out, Bounds fallback) {
  for (const int axis : {0, 1, 2}) {
    const auto along = [axis](Vec3 point) { return point[axis]; };
    fallback.low[axis] = typical(points, left_out, fallback.low[axis], along);
    fallback.high[axis] = typical(points, 1 - left_out, fallback.high[axis], along);
  }
  return fallback;
}

Girths measure_girths(const Avatar& avatar) {
  const auto& rest = avatar.proportions.rest;
  auto skin = skin_by_bone(avatar);
  const auto radius_m = [&](Bone bone, Bone next, float fallback_m) {
    const Vec3 axis = direction_or(rest[next] - rest[bone], y_axis);
    return typical(skin[bone], 0.5f, fallback_m,
                   [&](Vec3 point) { return glm::length(reject(point - rest[bone], axis)); });
  };
  Girths girths = usual_girths(avatar.proportions);
  girths.knee_radius_m = radius_m(Bone::left_lower_leg, Bone::left_foot, girths.knee_radius_m);
  // A skirt that is skinned to the thighs would pass for them.
  constexpr float stoutest_thigh_in_knees = 1.6f;
  girths.thigh_radius_m =
      std::min(radius_m(Bone::left_upper_leg, Bone::left_lower_leg, girths.thigh_radius_m),
               stoutest_thigh_in_knees * girths.knee_radius_m);
  constexpr float deepest_seat_in_thighs = 1.9f;
  const auto behind_m = [&](Vec3 point) { return rest[Bone::left_upper_leg].z - point.z; };
  girths.seat_depth_m =
      std::clamp(typical(skin[Bone::hips], 0.95f, girths.seat_depth_m, behind_m),
                 girths.thigh_radius_m, deepest_seat_in_thighs * girths.thigh_radius_m);
  girths.elbow_radius_m = radius_m(Bone::left_lower_arm, Bone::left_hand, girths.elbow_radius_m);

  const Vec3 wrist = rest[Bone::left_hand];
  const Bounds hand = box_around(skin[Bone::left_hand], 0.04f,
                                 {wrist - girths.palm_depth_m, wrist + girths.hand_length_m});
  girths.palm_depth_m = std::max(wrist.y - hand.low.y, girths.elbow_radius_m / 2);
  girths.hand_length_m = std::max(hand.high.x - wrist.x, 0.f);

  auto& trunk = skin[Bone::chest];
  for (const Bone bone : {Bone::spine, Bone::upper_chest})
    trunk.insert(trunk.end(), skin[bone].begin(), skin[bone].end());
  girths.trunk = box_around(trunk, 0.03f, girths.trunk);
  std::erase_if(skin[Bone::head], [&](Vec3 point) { return point.y < rest[Bone::neck].y; });
  girths.head = box_around(skin[Bone::head], 0.005f, girths.head);
  return girths;
}

/// A soft body's hull is its seat, back and head. A narrow pad reaches on to the top of the mesh.
void wrap_in_hull(const Avatar& avatar, const SoftBody& body, BodyShape& shape) {
  constexpr float crown_width_share = 0.5f;
  const std::array parts{Support::seat, Support::back, Support::head};
  std::erase_if(shape.pads,
                [&](const Pad& pad) { return std::ranges::contains(parts, pad.support); });
  const Vec3 centre = body.hull_centre - avatar.proportions.rest[Bone::chest];
  for (const Support part : parts)
    shape.pads.push_back({Bone::chest, centre, body.hull_radii, part});
  Vec3 crown = body.hull_radii * crown_width_share;
  crown.y = std::max(rest_bounds(avatar.mesh).high.y - body.hull_centre.y, 0.f) / 2;
  shape.pads.push_back({Bone::chest, centre + y_axis * crown.y, crown, Support::head});
}

}  // namespace

BodyShape measure_shape(const Avatar& avatar) {
  BodyShape shape = make_body_shape(avatar.proportions, measure_girths(avatar));
  shape.suppleness = avatar.suppleness;
  if (avatar.soft_body) wrap_in_hull(avatar, *avatar.soft_body, shape);
  return shape;
}

}  // namespace baolero
