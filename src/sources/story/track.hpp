#pragma once

#include "baolero/plan/speech.hpp"
#include "figure.hpp"

namespace baolero::staging {

/// The floor under an ankle, or the air above it, and how the foot is turned and tipped there.
struct Foothold {
  Vec3 place{0};
  float heading = 0;
  float heel = 0;
};

/// From a time on, the eyes are on an actor, a prop or a point, or on nothing.
struct GazeKey {
  float time_s = 0;
  int actor = -1;
  int prop = -1;
  std::optional<Vec3> point;
};

/// The pose that every other is laid over.
KeyPose standing();

/// All that one actor does, as keys whose beats are seconds, and where that leaves them.
struct Track {
  const Physique* body = nullptr;
  std::vector<KeyPose> keys;
  std::vector<PerSide<Foothold>> feet;                 ///< For each key.
  std::vector<std::pair<float, Performance>> inserts;  ///< Motions, from their times.
  std::vector<GazeKey> gaze_keys;
  std::vector<std::pair<float, Feeling>> moods;
  std::vector<Utterance> lines;

  Footing footing;
  Stance stance = Stance::stand;
  KeyPose seat;  ///< The pose that the stance gives, unless that is to stand.
  int prop = -1;
  bool turned_round = false;
  KeyPose carry;  ///< Its right arm holds the prop.

  float now_s() const { return keys.empty() ? 0 : keys.back().beat; }
  bool offstage() const;
  /// Half its width, with room for its arms.
  float radius_m() const;
  Foothold hold(const Footing& at, const KeyPose& key, Side side) const;

  /// A pose as the stance allows it, with the prop carried if asked.
  KeyPose suited(KeyPose key, bool carrying = true) const;

  /// Each goes to a pose in so many seconds.
  void add(float duration_s, const KeyPose& key);
  void add(float duration_s, KeyPose key, const Footing& hips, const PerSide<Foothold>& holds);
  void wait_until(float time_s);
};

/// The key's frames on the actor's own body, with its feet on their footholds.
Performance animate_track(const Track& track, float fps, std::size_t frame_count);

}  // namespace baolero::staging
