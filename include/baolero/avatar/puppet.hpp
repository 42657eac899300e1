#pragma once

#include "baolero/avatar/avatar.hpp"
#include "baolero/core/spring.hpp"
#include "baolero/figure/rig_by_names.hpp"

namespace baolero {

/// Wraps a 2D figure in an avatar, whose invisible 3D body of the same size drives the layers.
Avatar make_avatar(Cutout cutout, std::string name, Credits credits = {});

/// The animated state of an actor's 2D figure. An unknown name's error suggests the closest one.
class Puppet {
 public:
  Puppet(const Avatar& avatar, std::size_t part);

  const Cutout& cutout() const { return *cutout_; }
  /// A parameter's base value, before performance, motions and expressions. It may be tweened.
  Result<float*> parameter(std::string_view name);
  /// A layer's base state, before its bindings. It may be set or tweened.
  Result<LayerState*> layer(std::string_view name);
  /// Starts one of the figure's motions, and fades out any other.
  Result<> play(std::string_view motion);
  void stop();
  /// Copies another puppet's state, matching parameters and layers by name.
  void inherit(const Puppet& other);

  /// Reads the frame's body, gaze and expressions, and writes this figure's joint and
  /// `CutoutFrame`, without allocating. `place` is the actor's world transform, seen from +Z.
  void update(const Avatar& avatar, const RestPose& rest, TakeFrame& frame, float step_s,
              Vec3 wind_m_s, const Transform& place = {});

 private:
  struct Rig;
  /// A weight that follows small changes at once, and eases over large ones.
  struct Fade {
    float from = 0, to = 0, time_s = 0;
    float weight = 0;
  };
  struct Playing {
    float time_s = 0;
    float share = 0;  ///< The progress of its fade-in, from 0 to 1.
    bool wanted = false;
  };
  struct Pendulum {
    Spring spring;
    float hook_m = 0, speed_m_s = 0;
  };

  void play_motions(float step_s, std::span<float> parameters);
  void show_expressions(std::span<const float> weights, float step_s, std::span<float> parameters);
  void swing(Vec2 head, float origin_m, float wind_m_s, float step_s, std::span<float> parameters);
  void show_layers(std::span<const float> parameters);

  std::shared_ptr<const Cutout> cutout_;
  std::size_t part_;
  std::shared_ptr<const Rig> rig_;
  CutoutFrame own_;  ///< The base values that the host has set.
  std::vector<LayerState> layers_;
  std::vector<Fade> fades_;
  std::vector<Playing> playing_;
  std::vector<Pendulum> pendulums_;
  std::vector<std::size_t> by_weight_;
  /// For each limb, a blend from its drawn pose (0) to following the body (1).
  std::array<float, 4> led_{};
  std::array<float, 4> arm_turns_{};
  float facing_ = 1, faces_ = 1;
  float unblinking_s_ = 0;
  double time_s_ = 0;
};

}  // namespace baolero
