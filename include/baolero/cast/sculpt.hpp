#pragma once

#include <functional>

#include "baolero/avatar/mesh.hpp"

/// Tools for modelling a character by code.
namespace baolero {

/// A piece of surface that has no material or skin yet.
struct Shape {
  std::vector<Vec3> positions;
  std::vector<Vec3> normals;
  std::vector<std::uint32_t> indices;
};

/// A closed, smooth surface. `point(along, around)` takes values from 0 to 1. `along` runs from
/// pole to pole, and `around` turns anticlockwise as seen from beyond the last pole.
Shape closed_shape(int rings, int segments, const std::function<Vec3(float, float)>& point);

Shape ellipsoid(Vec3 centre, Vec3 radii, int segments = 16);

/// A tube with round ends. `radius(along)` takes 0 at `from` and 1 at `to`.
Shape capsule(Vec3 from, Vec3 to, const std::function<float(float)>& radius, int rings = 8,
              int segments = 14);

/// A smooth curve through evenly spaced points, for `along` from 0 to 1.
Vec3 spline_through(const std::vector<Vec3>& points, float along);

/// A cross-section: an ellipse whose second radius lies towards `facing`.
struct Station {
  Vec3 centre;
  Vec2 radii;
  Vec3 facing = z_axis;
};

/// A smooth, closed shape through two or more cross-sections, with shallow ends.
Shape loft(const std::vector<Station>& stations, int rings_between = 3, int segments = 14);

/// Reflects a shape in the plane x = 0.
Shape mirror(Shape shape);

struct SurfacePoint {
  Vec3 position;
  Vec3 normal;
};

/// An open sheet. `point(u, v)` takes values from 0 to 1; seen from the front, u runs to the right
/// and v runs up.
Shape sheet(int columns, int rows, const std::function<SurfacePoint(float, float)>& point);

/// The position along a chain at which one joint has all the skin weight.
struct SkinStop {
  int joint;
  float place;
};

/// Skin weights at a position, eased between the neighbouring stops, which must be sorted.
Skin skin_along(const std::vector<SkinStop>& stops, float place);

/// Interpolates skin weights, keeping the four strongest joints.
Skin mix_skins(const Skin& from, const Skin& to, float share);

/// Makes the built-in characters' toon material in a colour, with a matching shade and outline.
Material toon_material(const std::string& name, Vec3 base);

using SkinRule = std::function<Skin(Vec3 position)>;

/// Adds a shape to the primitive whose material has this name, and returns its first vertex.
std::uint32_t add_shape(Mesh& mesh, const Shape& shape, const Material& material,
                        const SkinRule& skin);

/// Adds deltas to a morph, which move the vertices from `first_vertex` on to those of `form`.
void add_morph(Mesh& mesh, int morph, std::uint32_t first_vertex, const Shape& form);

}  // namespace baolero
