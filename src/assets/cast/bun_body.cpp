#include <algorithm>
#include <cmath>

#include "baolero/core/colour.hpp"
#include "bun_parts.hpp"

namespace baolero::bun {
namespace {

/// Radius and height in metres, from the middle of the underside to the tip.
constexpr std::array<Vec2, 14> outline{{
    {0.000f, 0.195f},
    {0.185f, 0.202f},
    {0.305f, 0.245f},
    {0.362f, 0.335f},
    {0.368f, 0.450f},
    {0.340f, 0.560f},
    {0.285f, 0.650f},
    {0.210f, 0.715f},
    {0.135f, 0.752f},
    {0.082f, 0.772f},
    {0.096f, 0.806f},
    {0.084f, 0.842f},
    {0.046f, 0.862f},
    {0.000f, 0.872f},
}};
constexpr float last_knot = outline.size() - 1;

constexpr int pleats = 10;
constexpr int segments_per_pleat = 6;
constexpr int rings = 36;
/// Places along the outline, counted in its points.
constexpr float pleat_start = 4.9f;
constexpr float neck = 9;

/// A Catmull-Rom spline through the outline.
Vec2 profile(float place) {
  const int index = std::min(static_cast<int>(place), static_cast<int>(last_knot) - 1);
  const auto knot = [&](int offset) {
    const int i = index + offset;
    if (i < 0) return outline[1] * Vec2(-1, 1);
    return outline[std::min<std::size_t>(i, outline.size() - 1)];
  };
  return hermite(knot(0), (knot(1) - knot(-1)) / 2.f, knot(1), (knot(2) - knot(0)) / 2.f,
                 place - static_cast<float>(index));
}

Vec3 revolve(Vec2 point, float angle) {
  return {point.x * std::sin(angle), point.y, point.x * std::cos(angle)};
}

Vec2 profile_normal(float place) {
  const Vec2 tangent =
      profile(std::min(place + 0.01f, last_knot)) - profile(std::max(place - 0.01f, 0.f));
  return glm::normalize(Vec2(tangent.y, -tangent.x));
}

/// A point of the dough. `fold` counts pleats round the body, and is whole in each crease. The
/// creases spiral upward, so the mesh's columns do too.
Vec3 dough_point(float place, float fold, float lift_m = 0) {
  const float rise = std::max(place - pleat_start, 0.f);
  const float twist = 0.09f * rise + 0.026f * rise * rise;
  const float depth_m = std::min(0.042f * ramp(pleat_start, 7.f, place), 0.24f * profile(place).x);
  const float puff = std::abs(std::sin(pi * fold)) - 0.7f;
  const Vec2 point = profile(place) + profile_normal(place) * (depth_m * puff + lift_m);
  // The tip flops to one side, like the last pinch of a cook's fingers.
  const float flop = std::max(place - neck, 0.f) / (last_knot - neck);
  return revolve(point, 2 * pi * (fold + 0.3f) / pleats + twist) +
         Vec3(0.022f, 0.004f, 0) * flop * flop * flop;
}

/// A tapering stroke along the bottom of a crease, which keeps it readable in flat light.
Shape crease_line(int fold) {
  constexpr float from = pleat_start + 0.55f;
  constexpr float to = neck + 3;
  return sheet(2, 18, [&](float u, float v) {
    const float place = std::lerp(from, to, v);
    const float width_m = 0.012f * std::sqrt(std::max(std::sin(pi * v), 0.f));
    const float pleat_m = 2 * pi * profile(place).x / pleats;
    const float across = static_cast<float>(fold) + (u - 0.5f) * std::min(width_m / pleat_m, 0.2f);
    const Vec3 position = dough_point(place, across, 0.003f);
    return SurfacePoint{position, glm::normalize(position - dough_point(place, across))};
  });
}

}  // namespace

Material dough() {
  return {.name = "dough",
          .base_colour = linear_colour(0xfff9ee),
          .shade_colour = linear_colour(0xf0d2b6),
          .shading_shift = -0.2f,
          .shading_toony = 0.6f,
          .rim_colour = linear_colour(0x8a7a66),
          .rim_power = 3.5f,
          .outline_colour = linear_colour(0x7a4a35),
          .outline_width = 0.0055f};
}

void add_body(Mesh& mesh, const SkinRule& skin) {
  const Shape body = closed_shape(
      rings, pleats * segments_per_pleat,
      [](float along, float around) { return dough_point(along * last_knot, around * pleats); });
  add_shape(mesh, body, dough(), skin);

  const Material crease{.name = "crease",
                        .base_colour = linear_colour(0xdcae88),
                        .shade_colour = linear_colour(0xc8966f),
                        .shading_toony = 0.5f};
  for (int fold = 0; fold < pleats; ++fold) add_shape(mesh, crease_line(fold), crease, skin);
}

SurfacePoint on_front(Vec2 place_m, float lift_m) {
  float low = 2;
  float high = 7;
  for (int i = 0; i < 20; ++i) {
    const float middle = (low + high) / 2;
    (profile(middle).y < place_m.y ? low : high) = middle;
  }
  const float angle = place_m.x / profile(low).x;
  const Vec3 normal = revolve(profile_normal(low), angle);
  return {revolve(profile(low), angle) + normal * lift_m, normal};
}

}  // namespace baolero::bun
