#pragma once

#include <vector>

#include "baolero/rig/face.hpp"
#include "baolero/rig/humanoid.hpp"

namespace baolero {

/// The parts other than the feet that can bear weight. `back` is the upper trunk, on any side.
// clang-format off
enum class Support : std::uint8_t {
  left_hand, right_hand, left_elbow, right_elbow, left_knee, right_knee, seat, back, head,
};
// clang-format on

inline constexpr std::size_t support_count = 9;
inline constexpr auto all_supports = enum_values<Support, support_count>;

template <class T>
using PerSupport = EnumArray<Support, T, support_count>;

struct PerformanceFrame {
  HumanPose pose;
  /// Whether each foot stands still on the floor.
  PerSide<bool> planted;
  /// Whether each other part rests on the floor. A hand that does so also stays where it is.
  PerSupport<bool> supported;
  FaceWeights face;
  /// The eyes' yaw (positive to the left) and pitch (positive up), relative to the head.
  Vec2 gaze{0};
  /// 1 where the face was tracked or authored. Automatic blinks and glances fade out as it rises.
  float face_driven = 0;
  /// 1 where the hands touch. `hand_gap` is then the vector from the right palm to the left, in arm
  /// lengths and in the chest's axes.
  float hands_meet = 0;
  Vec3 hand_gap{0};
  float accent = 0;  ///< 1 on a strong beat, where a soft body squashes.

  bool operator==(const PerformanceFrame&) const = default;
};

/// Motion on the normalised humanoid, which any character can play.
struct Performance {
  float fps = 30;
  std::vector<PerformanceFrame> frames;
  /// The feet were measured, authored or solved with their contacts, so fitting keeps their paths.
  bool clean = false;

  double duration_s() const { return static_cast<double>(frames.size()) / fps; }
};

PerformanceFrame blend(const PerformanceFrame& from, const PerformanceFrame& to, float share);

/// Converts a direction in the head's axes to the angles of `PerformanceFrame::gaze`.
Vec2 gaze_towards(Vec3 direction);

/// Interpolates a frame, holding the first and last beyond the ends. There must be at least one.
PerformanceFrame sample(const Performance& performance, double time_s);

/// Converts to another frame rate, from `start_s` on. The result has at least one frame.
Performance resample(const Performance& performance, double fps, double start_s = 0);

/// Returns the part from `start_s` to `end_s`. The result has at least one frame.
Performance trim(const Performance& performance, double start_s, double end_s);

/// Swaps left and right.
PerformanceFrame mirror(PerformanceFrame frame);
Performance mirror(Performance performance);

}  // namespace baolero
