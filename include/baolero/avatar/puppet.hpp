#pragma once

#include "baolero/avatar/avatar.hpp"
#include "baolero/core/spring.hpp"

namespace baolero {

/// Gives a figure what its layers' names suggest and it lacks: blinking, a mouth, expressions, a
/// head that turns, limbs and swinging hair. docs/reference/figures.md lists the names.
void rig_by_names(Cutout& cutout);

/// The figure as an avatar, with an unseen body of its own size that performs for it.
Avatar make_avatar(Cutout cutout, std::string name, Credits credits = {});

/// The moving state of an actor's 2D figure. Names that are unknown give the nearest that is not.
class Puppet {
 public:
  Puppet(const Avatar& avatar, std::size_t part);

  const Cutout& cutout() const { return *cutout_; }
  /// The value that performance, motions and expressions start from. It may be set or tweened.
  Result<float*> parameter(std::string_view name);
  /// The same for a layer, before its bindings.
  Result<LayerState*> layer(std::string_view name);
  /// Fades any other motion out.
  Result<> play(std::string_view motion);
  void stop();
  /// Takes over what has been set on another, by name.
  void inherit(const Puppet& other);

  /// Reads the frame's body, gaze and expressions, and writes its part's joint and `CutoutFrame`.
  /// It allocates nothing. `place` is the actor's in the world, which is seen from +Z.
  void update(const Avatar& avatar, const RestPose& rest, TakeFrame& frame, float step_s,
              Vec3 wind_m_s, const Transform& place = {});

 private:
  struct Rig;
  /// A weight that follows small changes at once, and takes its time over a jump.
  struct Fade {
    float from = 0, to = 0, time_s = 0;
    float weight = 0;
  };
  struct Playing {
    float time_s = 0;
    float share = 0;  ///< Of its fade in.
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
  CutoutFrame own_;  ///< As the host has set it.
  std::vector<LayerState> layers_;
  std::vector<Fade> fades_;
  std::vector<Playing> playing_;
  std::vector<Pendulum> pendulums_;
  std::vector<std::size_t> by_weight_;
  /// How far each limb has left the place where it is drawn, to follow the body.
  std::array<float, 4> led_{};
  std::array<float, 4> arm_turns_{};
  float facing_ = 1, faces_ = 1;
  float unblinking_s_ = 0;
  double time_s_ = 0;
};

}  // namespace baolero
