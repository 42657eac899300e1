#pragma once

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>
#include <limits>
#include <numbers>

/// Space is glTF's: metres, right-handed, +Y up. Characters face +Z, so their left is +X.
/// Angles are in radians.
namespace baolero {

using Vec2 = glm::vec2;
using Vec3 = glm::vec3;
using Vec4 = glm::vec4;
using Quat = glm::quat;
using Mat3 = glm::mat3;
using Mat4 = glm::mat4;

inline constexpr float pi = std::numbers::pi_v<float>;
inline constexpr float degree = pi / 180;
inline constexpr float gravity_m_s2 = 9.81f;
inline constexpr Vec3 x_axis{1, 0, 0};
inline constexpr Vec3 y_axis{0, 1, 0};
inline constexpr Vec3 z_axis{0, 0, 1};
inline constexpr Quat no_rotation{1, 0, 0, 0};

/// Scale, then rotation, then translation.
struct Transform {
  Vec3 translation{0};
  Quat rotation = no_rotation;
  Vec3 scale{1};

  Mat4 matrix() const;
  bool operator==(const Transform&) const = default;
};

/// Interpolates from `from` (share 0) to `to` (share 1). Rotations use slerp along the shorter arc.
Transform blend(const Transform& from, const Transform& to, float share);
inline Quat blend(Quat from, Quat to, float share) {
  return glm::normalize(glm::slerp(from, to, share));
}
inline Vec3 blend(Vec3 from, Vec3 to, float share) { return glm::mix(from, to, share); }
inline Vec2 blend(Vec2 from, Vec2 to, float share) { return glm::mix(from, to, share); }
inline float blend(float from, float to, float share) { return glm::mix(from, to, share); }

/// Cubic Hermite interpolation. The slopes are per unit of `share`, which runs from 0 to 1.
template <class T>
T hermite(T from, T slope_out, T to, T slope_in, float share) {
  const T span = to - from;
  return from + share * (slope_out + share * (3.f * span - 2.f * slope_out - slope_in +
                                              share * (slope_out + slope_in - 2.f * span)));
}

/// Splits a matrix into the nearest transform. `rotation_of` returns only the rotation.
Transform decompose(const Mat4& matrix);
Quat rotation_of(const Mat4& matrix);

/// An axis-aligned box, empty until a point is added.
struct Bounds {
  Vec3 low{std::numeric_limits<float>::max()};
  Vec3 high{std::numeric_limits<float>::lowest()};

  void add(Vec3 point) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  bool empty() const { return low.x > high.x; }
  Vec3 centre() const { return (low + high) / 2.f; }
  Vec3 size() const { return high - low; }
  /// One of the eight corners, by an index from 0 to 7.
  Vec3 corner(int index) const {
    return glm::mix(low, high, glm::bvec3(index & 1, index & 2, index & 4));
  }
};

inline Vec3 transform_point(const Mat4& matrix, Vec3 point) { return matrix * Vec4(point, 1); }

/// Projects a vector onto the ground plane.
inline Vec3 flatten(Vec3 vector) { return {vector.x, 0, vector.z}; }

/// The part of a vector at right angles to a unit axis.
inline Vec3 reject(Vec3 vector, Vec3 axis) { return vector - axis * glm::dot(vector, axis); }

/// Smoothstep: 0 at `from` and 1 at `to`. `to` may be less than `from`.
float ramp(float from, float to, float value);

/// The vector at unit length, or the fallback if it has no length.
Vec3 direction_or(Vec3 vector, Vec3 fallback);

/// Wraps an angle to within half a turn of `centre`.
float wrap_angle(float angle, float centre = 0);

float angle_between(Vec3 a, Vec3 b);

/// The signed angle about a unit axis that takes `from` towards `to`.
float angle_about(Vec3 axis, Vec3 from, Vec3 to);

/// The shortest rotation from one direction to another. They need not be unit vectors.
Quat rotation_between(Vec3 from, Vec3 to);

/// The rotation that takes +Y to `up`, and +X as near to `left` as possible.
Quat rotation_from_axes(Vec3 left, Vec3 up);

/// Converts a rotation to and from its axis times its angle, which is at most half a turn.
Vec3 to_rotation_vector(Quat rotation);
Quat from_rotation_vector(Vec3 vector);

/// Multiplies a rotation's angle by `share`, keeping its axis.
Quat scale_rotation(Quat rotation, float share);

/// The angle of a rotation's twist about a unit axis, when it is split as swing * twist.
float twist_angle(Quat rotation, Vec3 axis);

/// A rotation's angle about +Y. It is read from the X axis, so it stays stable in a deep bow.
inline float heading_of(Quat rotation) { return angle_about(y_axis, x_axis, rotation * x_axis); }

/// Euler angles about the columns of `axes`, outermost first. Of the equivalent solutions it picks
/// the one nearest to `previous`, so that a sequence of them has no jumps.
Vec3 to_euler(Quat rotation, const Mat3& axes, Vec3 previous);

}  // namespace baolero
