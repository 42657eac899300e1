#pragma once

#include <span>
#include <string>
#include <vector>

#include "baolero/rig/face.hpp"
#include "baolero/rig/skeleton.hpp"

/// Keyframe animation of one skeleton's joints, with glTF's semantics.
namespace baolero {

enum class Interpolation : std::uint8_t { step, linear, cubic };

/// A keyframe curve of float, Vec3 or Quat. The first and last values are held beyond the ends.
template <class T>
struct Keys {
  std::vector<float> times_s;  ///< In increasing order.
  std::vector<T> values;       ///< One for each time.
  Interpolation interpolation = Interpolation::linear;
  /// The tangents of cubic keys, in units per second. If they are empty, every tangent is flat.
  std::vector<T> slopes_in, slopes_out;

  /// Evaluates the curve. Returns `fallback` if there are no keys.
  T at(float time_s, T fallback) const;
};

/// One joint's curves, relative to its parent. A curve with no keys leaves the pose unchanged.
struct JointTrack {
  int joint = 0;
  Keys<Vec3> translation;
  Keys<Quat> rotation;
  Keys<Vec3> scale;
};

struct ClipEvent {
  float time_s = 0;
  std::string name;
};

struct Clip {
  std::string name;
  float duration_s = 0;
  std::vector<JointTrack> tracks;
  EnumArray<Face, Keys<float>, face_count> face;
  std::vector<ClipEvent> events;
};

/// Samples the clip's curves into `pose`. For repeated playback, an `Animation` is faster.
void evaluate(const Clip& clip, float time_s, std::span<Transform> pose);
FaceWeights evaluate_face(const Clip& clip, float time_s);

/// The sorted times of all joint and face keys, with the clip's start and end. A step key also adds
/// the instant before it.
std::vector<float> key_times(const Clip& clip);

}  // namespace baolero
