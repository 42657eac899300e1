#pragma once

#include "playhead.hpp"

namespace baolero {

/// Plays one layer of an animator's graph.
class LayerPlayer {
 public:
  LayerPlayer(const Layer& layer, const Pose& rest);

  const State& state() const { return *now_.state; }
  bool request(std::string_view state, Fade fade);

  /// Takes transitions and fires events.
  RootMotion advance(Animator& owner, double step_s);
  /// Lays the layer over the owner's posture.
  void show(Animator& owner, float step_s, double ahead_s);

 private:
  /// How far a joint is from where the state has it, in translation, rotation and scale.
  struct Offset {
    Mat3 size, speed;
  };

  bool is_open(const Animator& owner, const Transition& way) const;
  void enter(const State& next, Fade fade, const Parameters& parameters);
  RootMotion run(const Animator& owner, double step_s);
  float faded(double after_s = 0) const;
  void sample(Animator& owner, const Playhead& head, double phase, Posture& out) const;
  void begin_inertia(Animator& owner, float step_s, double ahead_s);
  void add_inertia(float step_s);

  const Layer* layer_;
  Playhead now_, old_;
  std::optional<std::pair<const State*, Fade>> requested_;
  Fade fade_{.duration_s = 0};
  double fade_time_s_ = 0;

  Posture shown_, last_, before_last_, other_;
  float last_step_s_ = 0;
  int frames_shown_ = 0;

  std::vector<Offset> offsets_;
  FaceWeights face_offsets_;
  bool wants_inertia_ = false;
  float inertia_s_ = 0, inertia_time_s_ = 0;
};

}  // namespace baolero
