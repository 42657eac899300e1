#include "baolero/cast/sculpt.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace baolero {
namespace {

float share(int index, int count) { return static_cast<float>(index) / static_cast<float>(count); }

void add_triangle(Shape& shape, std::uint32_t a, std::uint32_t b, std::uint32_t c) {
  if (a != b && b != c && a != c) shape.indices.insert(shape.indices.end(), {a, b, c});
}

template <class IndexOf>
void add_grid(Shape& shape, int columns, int rows, IndexOf at) {
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      add_triangle(shape, at(column, row), at(column + 1, row), at(column + 1, row + 1));
      add_triangle(shape, at(column, row), at(column + 1, row + 1), at(column, row + 1));
    }
  }
}

void find_normals(Shape& shape) {
  shape.normals.assign(shape.positions.size(), Vec3(0));
  for (std::size_t i = 0; i < shape.indices.size(); i += 3) {
    const auto corners = std::span(shape.indices).subspan(i, 3);
    const Vec3 origin = shape.positions[corners[0]];
    const Vec3 area =
        glm::cross(shape.positions[corners[1]] - origin, shape.positions[corners[2]] - origin);
    for (const std::uint32_t corner : corners) shape.normals[corner] += area;
  }
  for (Vec3& normal : shape.normals) normal = direction_or(normal, y_axis);
}

Vec3 round_y(float around) { return {std::sin(2 * pi * around), 0, std::cos(2 * pi * around)}; }

}  // namespace

Shape closed_shape(int rings, int segments, const std::function<Vec3(float, float)>& point) {
  Shape shape;
  shape.positions.push_back(point(0, 0));
  for (int ring = 1; ring < rings; ++ring)
    for (int segment = 0; segment < segments; ++segment)
      shape.positions.push_back(point(share(ring, rings), share(segment, segments)));
  shape.positions.push_back(point(1, 0));
  add_grid(shape, segments, rings, [&](int segment, int ring) {
    return ring == 0 ? 0 : 1 + (ring - 1) * segments + (ring == rings ? 0 : segment % segments);
  });
  find_normals(shape);
  return shape;
}

Shape ellipsoid(Vec3 centre, Vec3 radii, int segments) {
  return closed_shape(segments * 2 / 3, segments, [&](float along, float around) {
    return centre +
           radii * (round_y(around) * std::sin(pi * along) - y_axis * std::cos(pi * along));
  });
}

Shape capsule(Vec3 from, Vec3 to, const std::function<float(float)>& radius, int rings,
              int segments) {
  constexpr int cap_rings = 4;
  const Quat turn = rotation_between(y_axis, to - from);
  return closed_shape(rings + 2 * cap_rings, segments, [&](float along, float around) {
    const float ring = along * static_cast<float>(rings + 2 * cap_rings) - cap_rings;
    const float on_tube = std::clamp<float>(ring, 0, rings);
    const float over_cap = (ring - on_tube) / cap_rings * pi / 2;
    const float place = on_tube / static_cast<float>(rings);
    const Vec3 out = round_y(around) * std::cos(over_cap) + y_axis * std::sin(over_cap);
    return glm::mix(from, to, place) + turn * out * radius(place);
  });
}

Vec3 spline_through(const std::vector<Vec3>& points, float along) {
  const int last = static_cast<int>(points.size()) - 1;
  const int index = std::clamp(static_cast<int>(along * last), 0, last - 1);
  const auto slope = [&](int i) {
    return (points[std::min(i + 1, last)] - points[std::max(i - 1, 0)]) /
           (i == 0 || i == last ? 1.f : 2.f);
  };
  return hermite(points[index], slope(index), points[index + 1], slope(index + 1),
                 along * last - index);
}

Shape loft(const std::vector<Station>& stations, int rings_between, int segments) {
  std::vector<Vec3> centres;
  std::vector<Vec3> radii;
  std::vector<Vec3> facings;
  for (const Station& station : stations) {
    centres.push_back(station.centre);
    radii.emplace_back(station.radii, 0);
    facings.push_back(station.facing);
  }
  constexpr int cap_rings = 2;
  const int rings = rings_between * (static_cast<int>(stations.size()) - 1);
  return closed_shape(rings + 2 * cap_rings, segments, [&](float along, float around) {
    const float ring = along * static_cast<float>(rings + 2 * cap_rings) - cap_rings;
    const float place = std::clamp<float>(ring, 0, rings) / static_cast<float>(rings);
    const float over_cap = (ring - place * rings) / cap_rings * pi / 2;
    const Vec3 ahead = glm::normalize(spline_through(centres, place + 0.01f) -
                                      spline_through(centres, place - 0.01f));
    const Vec3 front = direction_or(reject(spline_through(facings, place), ahead), x_axis);
    const Vec3 size = spline_through(radii, place);
    const Vec3 out =
        glm::cross(ahead, front) * size.x * round_y(around).x + front * size.y * round_y(around).z;
    return spline_through(centres, place) + out * std::cos(over_cap) +
           ahead * std::min({size.x, size.y, 0.008f}) * std::sin(over_cap);
  });
}

Shape mirror(Shape shape) {
  for (Vec3& position : shape.positions) position.x = -position.x;
  for (Vec3& normal : shape.normals) normal.x = -normal.x;
  std::ranges::reverse(shape.indices);
  return shape;
}

Shape sheet(int columns, int rows, const std::function<SurfacePoint(float, float)>& point) {
  Shape shape;
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column <= columns; ++column) {
      const SurfacePoint surface = point(share(column, columns), share(row, rows));
      shape.positions.push_back(surface.position);
      shape.normals.push_back(surface.normal);
    }
  }
  add_grid(shape, columns, rows, [&](int column, int row) { return row * (columns + 1) + column; });
  return shape;
}

Skin skin_along(const std::vector<SkinStop>& stops, float place) {
  const auto next = std::ranges::upper_bound(stops, place, {}, &SkinStop::place);
  const SkinStop from = next == stops.begin() ? *next : *(next - 1);
  const SkinStop to = next == stops.end() ? from : *next;
  if (from.joint == to.joint) return {.joints = {static_cast<std::uint16_t>(from.joint)}};
  const float weight = ramp(from.place, to.place, place);
  return {.joints = {static_cast<std::uint16_t>(from.joint), static_cast<std::uint16_t>(to.joint)},
          .weights = {1 - weight, weight, 0, 0}};
}

Skin mix_skins(const Skin& from, const Skin& to, float share) {
  std::map<std::uint16_t, float> weights;
  for (int i = 0; i < 4; ++i) {
    weights[from.joints[i]] += (1 - share) * from.weights[i];
    weights[to.joints[i]] += share * to.weights[i];
  }
  Skin skin{.weights = Vec4(0)};
  for (const auto& [joint, weight] : weights) add_influence(skin, joint, weight);
  skin.weights /= glm::dot(skin.weights, Vec4(1));
  return skin;
}

Material toon_material(const std::string& name, Vec3 base) {
  // Shade is deeper in hue and a little rosy, never grey.
  const Vec3 shade = base * glm::mix(Vec3(0.72f, 0.6f, 0.68f),
                                     base / std::max({base.r, base.g, base.b, 1e-3f}) * 0.7f, 0.3f);
  return {.name = name,
          .base_colour = base,
          .shade_colour = shade,
          .shading_shift = -0.08f,
          .shading_toony = 0.88f,
          .rim_colour = 0.12f * glm::sqrt(base),
          .rim_power = 4,
          .outline_colour = shade * Vec3(0.2f, 0.12f, 0.12f),
          .outline_width = 0.0028f};
}

std::uint32_t add_shape(Mesh& mesh, const Shape& shape, const Material& material,
                        const SkinRule& skin) {
  auto primitive = std::ranges::find_if(
      mesh.primitives, [&](const Primitive& p) { return p.material.name == material.name; });
  if (primitive == mesh.primitives.end())
    primitive = mesh.primitives.insert(primitive, {.material = material});
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  for (std::size_t i = 0; i < shape.positions.size(); ++i)
    mesh.vertices.push_back({shape.positions[i], shape.normals[i], skin(shape.positions[i])});
  for (const std::uint32_t index : shape.indices) primitive->indices.push_back(first + index);
  return first;
}

void add_morph(Mesh& mesh, int morph, std::uint32_t first_vertex, const Shape& form) {
  for (std::uint32_t i = 0; i < form.positions.size(); ++i) {
    const Vertex& vertex = mesh.vertices[first_vertex + i];
    if (form.positions[i] == vertex.position) continue;
    mesh.morphs[morph].deltas.push_back(
        {first_vertex + i, form.positions[i] - vertex.position, form.normals[i] - vertex.normal});
  }
}

}  // namespace baolero
