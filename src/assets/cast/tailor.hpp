#pragma once

#include "baolero/avatar/body_probe.hpp"
#include "baolero/cast/tailor.hpp"
#include "modeller.hpp"

namespace baolero::cast {

/// A level slice of the trunk, between an ellipse and a rectangle.
struct Girth {
  float side_m = 0, front_m = 0, back_m = 0;  ///< The last two are places along Z.

  float middle_m() const { return (front_m + back_m) / 2; }
  float depth_m() const { return (front_m - back_m) / 2; }
  Girth grown(float by_m) const { return {side_m + by_m, front_m + by_m, back_m - by_m}; }
  /// `around` goes from 0 to 1, from the front to the left.
  Vec3 point(float around, float y_m) const;

  static constexpr float squareness = 2.4f;
};

Girth between(const Girth& from, const Girth& to, float share);

/// Measures a wearer, and builds a garment on a copy of its rig. Lengths that are written in the
/// code are for a person 1.4 m tall, and are multiplied by `size`.
struct Tailor {
  Tailor(const Avatar& wearer, const Garment& wanted);

  Vec3 at(Bone bone) const { return body.rest[bone]; }
  /// How far the last surface of these zones is along a ray.
  std::optional<float> reach_m(Vec3 from, Vec3 way, std::initializer_list<Bone> zones,
                               bool swinging_too = false) const;
  /// Round the trunk and the legs.
  Girth girth(float y_m, bool swinging_too = false) const;
  /// Of a limb, at a share of the way from one joint to the next.
  float radius_m(Bone from, Bone to, float share) const;
  float waist_y_m() const;
  float hem_y_m() const;
  /// The skin of the trunk at a height.
  SkinRule trunk() const;
  /// Those of the thighs and shins.
  std::vector<int> add_leg_colliders();

  void add(const Shape& shape, Vec3 Garment::* colour, const SkinRule& skin, bool outline = true);

  Garment garment;
  Proportions body;
  float size;
  BodyProbe probe;
  Look no_look;
  Modeller made;
};

/// A sheet whose normals come from its shape. Seen from outside, u runs right and v runs down.
Shape cloth(int columns, int rows, const std::function<Vec3(float, float)>& point,
            float lift_m = 0);
/// The same seen from behind.
Shape turned_over(Shape shape);
/// A band round a loop that runs from the front to the left, with an oval section that stands along
/// `up`. `radii` are its thickness and its height.
Shape band(const std::function<Vec3(float)>& loop, Vec3 up, Vec2 radii);

void cut_jacket(Tailor& tailor, bool hooded, float hem_y_m);
void cut_skirt(Tailor& tailor, bool of_coat);
void cut_cape(Tailor& tailor);
void cut_scarf(Tailor& tailor);

}  // namespace baolero::cast
