#pragma once

#include <optional>
#include <vector>

#include "baolero/avatar/animated_model.hpp"
#include "baolero/core/filter.hpp"

namespace baolero {

/// A pinhole camera.
struct Camera {
  Vec3 eye{0, 1, 4};
  Vec3 target{0, 1, 0};
  float fov_y = 30 * degree;
  float roll = 0;  ///< About its own +Z, which points back from the target.

  /// From the camera's space, where it looks down -Z, to the world.
  Quat rotation() const;
  /// To clip space, where x and y run from -1 at the top left to 1, and depth from 0 to 1.
  /// It sees from `nearest` to `farthest` times the distance of its target.
  Mat4 view_projection(float aspect, float nearest = 0.25f, float farthest = 4) const;
};

/// An adjustment that moves a camera around its target.
struct Orbit {
  float yaw = 0;    ///< In radians, positive to the audience's right.
  float pitch = 0;  ///< In radians, positive upward.
  float zoom = 1;   ///< Divides the distance to the target.

  bool operator==(const Orbit&) const = default;
};

/// Applies an orbit, limited so the camera stays above the floor and never looks straight down.
Camera orbit_round(const Camera& camera, const Orbit& orbit);

/// `upper` is from the waist up, for a figure that has a waist.
enum class Framing : std::uint8_t { whole, upper };

/// How the camera sees a take, from one cut to the next.
struct Shot {
  double start_s = 0;
  float yaw = 0;  ///< In radians around the subject, positive to the audience's right.
  float look_down = 7 * degree;
  Framing framing = Framing::whole;
  std::optional<std::size_t> subject;  ///< The index of the one model to frame. Unset for all.
  bool still = false;   ///< The camera does not follow, but holds all of the shot from one place.
  bool drifts = false;  ///< Over a crowd, the camera slowly orbits and moves in.
};

/// Plans a camera for each frame from sorted shots. The first also covers the time before it. The
/// subjects' takes are of one length. The camera looks ahead, so it starts to move early and moves
/// smoothly.
std::vector<Camera> plan_camera(std::span<const AnimatedModel> subjects, float aspect,
                                std::span<const Shot> shots);

/// The same for one shot of one avatar.
std::vector<Camera> plan_camera(const Avatar& avatar, const Take& take, float aspect,
                                Framing framing = Framing::whole);

}  // namespace baolero
