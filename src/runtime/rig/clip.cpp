#include "baolero/rig/clip.hpp"

#include <algorithm>
#include <cassert>

namespace baolero {

template <class T>
T Keys<T>::at(float time_s, T fallback) const {
  assert(values.size() == times_s.size());
  if (values.empty()) return fallback;
  const auto finish = [](T value) {
    if constexpr (std::is_same_v<T, Quat>) value = glm::normalize(value);
    return value;
  };
  const std::size_t next = std::ranges::upper_bound(times_s, time_s) - times_s.begin();
  if (next == 0) return finish(values.front());
  const std::size_t last = next - 1;
  if (next == values.size() || interpolation == Interpolation::step) return finish(values[last]);

  const float span_s = times_s[next] - times_s[last];
  const float share = (time_s - times_s[last]) / span_s;
  if (interpolation == Interpolation::linear)
    return finish(blend(finish(values[last]), finish(values[next]), share));
  const auto slope = [&](const std::vector<T>& slopes, std::size_t key) {
    return key < slopes.size() ? slopes[key] * span_s : values[key] * 0.f;
  };
  return finish(
      hermite(values[last], slope(slopes_out, last), values[next], slope(slopes_in, next), share));
}

template struct Keys<float>;
template struct Keys<Vec3>;
template struct Keys<Quat>;

void evaluate(const Clip& clip, float time_s, std::span<Transform> pose) {
  for (const JointTrack& track : clip.tracks) {
    Transform& local = pose[track.joint];
    local = {track.translation.at(time_s, local.translation),
             track.rotation.at(time_s, local.rotation), track.scale.at(time_s, local.scale)};
  }
}

FaceWeights evaluate_face(const Clip& clip, float time_s) {
  FaceWeights weights;
  for (const Face face : all_faces)
    weights[face] = std::clamp(clip.face[face].at(time_s, 0), 0.f, 1.f);
  return weights;
}

std::vector<float> key_times(const Clip& clip) {
  std::vector<float> times{0, clip.duration_s};
  const auto add = [&](const auto& keys) {
    for (const float time_s : keys.times_s) {
      if (time_s <= 0 || time_s > clip.duration_s) continue;
      times.push_back(time_s);
      if (keys.interpolation == Interpolation::step) times.push_back(std::nextafter(time_s, 0.f));
    }
  };
  for (const JointTrack& track : clip.tracks) {
    add(track.translation);
    add(track.rotation);
    add(track.scale);
  }
  for (const Keys<float>& keys : clip.face.values) add(keys);
  std::ranges::sort(times);
  times.erase(std::ranges::unique(times).begin(), times.end());
  return times;
}

}  // namespace baolero
