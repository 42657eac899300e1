#pragma once

#include <optional>

#include "baolero/core/enum_array.hpp"
#include "baolero/core/math.hpp"

/// The landmarks of hands and the face. Left is the person's own.
namespace baolero {

/// MediaPipe's 21 hand landmarks: the wrist, then four per finger, thumb first, from the palm out.
struct HandMarks {
  static constexpr int count = 21;
  static constexpr int at(int finger, int part) { return 1 + 4 * finger + part; }

  std::array<Vec2, count> pixels{};
  /// Metres from the wrist: x right, y up, z to the camera.
  std::array<Vec3, count> world{};
};

/// Points are in pixels, with z away from the camera on the same scale.
struct EyeMarks {
  Vec3 outer_corner, inner_corner, upper_lid, lower_lid, iris, brow;
};

struct FaceMarks {
  std::array<EyeMarks, 2> eyes{};  ///< Left, then right, as in `mouth_corners`.
  std::array<Vec3, 2> mouth_corners{};
  Vec3 upper_lip{0}, lower_lip{0};  ///< The inner edges of the lips.
  Vec3 forehead{0}, under_nose{0};
};

/// Hand and face landmarks. Each is unset if it was not found, or was too small in the picture.
struct Details {
  std::array<std::optional<HandMarks>, 2> hands;
  std::optional<FaceMarks> face;
};

}  // namespace baolero
