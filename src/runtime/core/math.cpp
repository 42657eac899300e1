#include "baolero/core/math.hpp"

#include <algorithm>
#include <cmath>

namespace baolero {
namespace {

constexpr float tiny = 1e-7f;

Vec3 any_perpendicular(Vec3 axis) {
  return glm::normalize(reject(std::abs(axis.x) < 0.9f ? x_axis : z_axis, axis));
}

}  // namespace

Mat4 Transform::matrix() const {
  const Mat3 basis = glm::mat3_cast(rotation);
  return {Vec4(basis[0] * scale.x, 0), Vec4(basis[1] * scale.y, 0), Vec4(basis[2] * scale.z, 0),
          Vec4(translation, 1)};
}

Transform blend(const Transform& from, const Transform& to, float share) {
  if (from == to) return to;
  return {glm::mix(from.translation, to.translation, share),
          glm::slerp(from.rotation, to.rotation, share), glm::mix(from.scale, to.scale, share)};
}

Quat rotation_of(const Mat4& matrix) {
  const Mat3 axes(matrix);
  return rotation_from_axes(glm::determinant(axes) < 0 ? -axes[0] : axes[0], axes[1]);
}

Transform decompose(const Mat4& matrix) {
  const Mat3 axes(matrix);
  const float hand = glm::determinant(axes) < 0 ? -1 : 1;
  return {matrix[3],
          rotation_of(matrix),
          {hand * glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])}};
}

Vec3 to_euler(Quat rotation, const Mat3& axes, Vec3 previous) {
  Vec3 angles = previous;
  if (glm::length(reject(rotation * axes[2], axes[0])) > 1e-5f)
    angles[0] = angle_about(axes[0], axes[2], rotation * axes[2]);
  rotation = glm::angleAxis(-angles[0], axes[0]) * rotation;
  angles[1] = angle_about(axes[1], axes[2], rotation * axes[2]);
  angles[2] =
      angle_about(axes[2], axes[0], glm::angleAxis(-angles[1], axes[1]) * rotation * axes[0]);
  const auto near = [&](Vec3 found) {
    for (int i = 0; i < 3; ++i) found[i] = wrap_angle(found[i], previous[i]);
    return found;
  };
  const Vec3 a = near(angles);
  const Vec3 b = near({angles[0] + pi, pi - angles[1], angles[2] + pi});
  return glm::distance(a, previous) <= glm::distance(b, previous) ? a : b;
}

float ramp(float from, float to, float value) {
  const float t = std::clamp((value - from) / (to - from), 0.f, 1.f);
  return t * t * (3 - 2 * t);
}

Vec3 direction_or(Vec3 vector, Vec3 fallback) {
  const float length = glm::length(vector);
  return length > tiny ? vector / length : fallback;
}

float wrap_angle(float angle, float centre) {
  return centre + std::remainder(angle - centre, 2 * pi);
}

float angle_between(Vec3 a, Vec3 b) {
  return std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b));
}

float angle_about(Vec3 axis, Vec3 from, Vec3 to) {
  return std::atan2(glm::dot(glm::cross(from, to), axis), glm::dot(reject(from, axis), to));
}

Quat rotation_between(Vec3 from, Vec3 to) {
  const Vec3 a = direction_or(from, y_axis);
  const Vec3 b = direction_or(to, a);
  // Rounding leaves the cross product of near opposites pointing anywhere, so straighten it.
  const Vec3 axis = direction_or(reject(glm::cross(a, b), a), any_perpendicular(a));
  return glm::angleAxis(angle_between(a, b), axis);
}

Quat rotation_from_axes(Vec3 left, Vec3 up) {
  const Vec3 y = direction_or(up, y_axis);
  const Vec3 x = direction_or(reject(left, y), any_perpendicular(y));
  return glm::normalize(glm::quat_cast(Mat3(x, y, glm::cross(x, y))));
}

Vec3 to_rotation_vector(Quat rotation) {
  if (rotation.w < 0) rotation = -rotation;
  const Vec3 axis(rotation.x, rotation.y, rotation.z);
  const float sine = glm::length(axis);
  return sine > tiny ? axis * (2 * std::atan2(sine, rotation.w) / sine) : Vec3(0);
}

Quat from_rotation_vector(Vec3 vector) {
  const float angle = glm::length(vector);
  return angle > tiny ? glm::angleAxis(angle, vector / angle) : no_rotation;
}

Quat scale_rotation(Quat rotation, float share) {
  return from_rotation_vector(to_rotation_vector(rotation) * share);
}

float twist_angle(Quat rotation, Vec3 axis) {
  const float along = glm::dot(Vec3(rotation.x, rotation.y, rotation.z), axis);
  return wrap_angle(2 * std::atan2(along, rotation.w));
}

}  // namespace baolero
