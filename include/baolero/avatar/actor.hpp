#pragma once

#include <memory>
#include <string_view>

#include "baolero/animate/animator.hpp"
#include "baolero/avatar/avatar.hpp"
#include "baolero/avatar/pose_step.hpp"
#include "baolero/core/easing.hpp"
#include "baolero/core/result.hpp"
#include "baolero/rig/performance.hpp"
#include "baolero/rig/take.hpp"

namespace baolero {

class Puppet;
class Workers;

/// Where something of the host's hangs from an actor.
struct Prop {
  int joint = 0;
  /// From the joint, in metres and in the model's axes at rest, so it suits any avatar.
  Transform offset;
};

/// All that the host may set between updates. Space is glTF's: metres, right-handed, +Y up.
struct Controls {
  /// In the world, or in the node that the actor follows. The model faces +Z and stands on y = 0.
  /// The scale is the same on each axis.
  Transform place;
  /// If not, the host reads `Animator::root_motion` and moves the actor as it sees fit.
  bool apply_root_motion = true;
  float speed = 1;  ///< Of the animator.
  std::vector<PoseStep> constraints;
  std::vector<float> expressions;  ///< The least weight of each of the avatar's.
  std::optional<Vec3> look_at;     ///< A point in the world for the eyes.
  Vec3 wind_m_s{0};
  /// How much a soft body squashes and pushes its arms out. At 0 it is exactly where it is posed.
  float softness = 1;
  /// For a 2D figure, as in `CutoutFrame`.
  Vec4 tint{1};
  bool flip = false;
  int order = 0;
};

/// How much of each costly part of a pose is wanted. At 0 it is skipped.
struct Effort {
  float ik = 1, springs = 1;
  bool face = true;
};

/// One avatar on stage, with the state that carries from frame to frame. Actors share their avatar
/// and graph but nothing that changes, so each may be updated on a thread of its own. An update
/// allocates nothing.
class Actor {
 public:
  explicit Actor(std::shared_ptr<const Avatar> avatar);
  Actor(const Actor&);
  Actor(Actor&&) noexcept;
  Actor& operator=(const Actor&);
  Actor& operator=(Actor&&) noexcept;
  ~Actor();

  const Avatar& avatar() const { return *avatar_; }
  const std::shared_ptr<const Avatar>& shared_avatar() const { return avatar_; }
  Controls& controls() { return controls_; }
  Animator& animator() { return animator_; }
  /// Null unless it is a 2D figure.
  Puppet* puppet();

  /// Changes into `Outfit::dressed` of the same bare avatar, and goes on from where it is. Springs
  /// keep swinging. Pointers into the puppet, and the numbers of added joints, are stale.
  Result<> wear(std::shared_ptr<const Avatar> dressed);

  /// Starts a graph whose clips were made for this avatar, dressed or bare.
  Result<> set_graph(std::shared_ptr<const Graph> graph);

  /// Holds an expression, the avatar's own or a preset, at no less than this weight.
  Result<> set_expression(std::string_view name, float weight);
  void set_wind(Vec3 wind_m_s) { controls_.wind_m_s = wind_m_s; }

  /// Makes the joints from `top` down to `tail` swing behind their animation, humanoid bones too.
  Result<> make_dynamic(int top, int tail, const SpringJoint& settings = {});

  /// Keeps the actor on a node of the host's scene, given as its world matrix, which each update
  /// reads. Once the node is gone, or is replaced by none, the actor stays where it last was.
  void follow(std::weak_ptr<const Mat4> node);

  /// Moves a float, Vec2, Vec3, Quat or Transform from its present value, in place of any earlier
  /// tween of it. `property` takes an `Actor&` and returns a reference to it.
  template <class Property, class T>
  void tween(Property property, T to, float duration_s, Easing easing = Easing::in_out) {
    using Value = std::remove_reference_t<decltype(property(*this))>;
    std::erase_if(tweens_, [&](const Tween& old) { return old.find(*this) == &property(*this); });
    tweens_.push_back({[property](Actor& actor) -> void* { return &property(actor); },
                       [from = property(*this), to = Value(to)](void* value, float share) {
                         *static_cast<Value*>(value) = blend(from, to, share);
                       },
                       duration_s, easing});
  }

  /// Plays the graph on. The result is in the model's space, and is valid until the next update.
  const TakeFrame& update(double step_s);

  /// Plays the next frame of a performance that `fit_performance` has fitted to the avatar.
  const TakeFrame& update(const PerformanceFrame& frame, double step_s);

  /// An update's two halves, for posing less often than time moves. The first runs tweens, events
  /// and root motion. The second is `since_s` after the last pose, and `ahead_s` after the present.
  void advance(double step_s);
  const TakeFrame& pose(double since_s, double ahead_s = 0, Effort effort = {});
  const TakeFrame& pose(const PerformanceFrame& frame, double since_s, Effort effort = {});

  /// Each as of the last update. The matrices lead to the world.
  const TakeFrame& frame() const { return shown_; }
  Mat4 world_matrix() const { return world_.matrix(); }
  Mat4 world_matrix(const Prop& prop) const;

 private:
  struct Tween {
    std::function<void*(Actor&)> find;
    std::function<void(void*, float)> set;
    float duration_s;
    Easing easing;
    float time_s = 0;
  };

  void run_tweens(float step_s);
  void find_place();
  void pass_time(double step_s);
  void show_body(HumanPose pose, float step_s, float accent = 0);
  const TakeFrame& finish(FaceWeights face, Vec2 gaze, double step_s, Effort effort);
  void show_gaze(const Poser& poser, Vec2 gaze, FaceWeights& face);
  void show_face(const FaceWeights& face);
  void show_squash(const SoftBody& body, const Squash& squash);

  std::shared_ptr<const Avatar> avatar_;
  std::shared_ptr<const RestPose> rest_;
  Controls controls_;
  Animator animator_;
  std::vector<Tween> tweens_;
  std::weak_ptr<const Mat4> node_;
  std::optional<Mat4> node_matrix_;  ///< As it was last seen.
  Transform world_;
  Wobble wobble_;
  std::shared_ptr<const SpringRig> spring_rig_;
  SpringBones springs_;
  std::vector<Puppet> puppets_;
  bool started_ = false;
  Pose spare_;
  TakeFrame shown_;
};

/// Updates every actor, spread over the workers. The result is the same on any number of them.
void update_all(std::span<Actor> actors, double step_s, Workers& workers);

/// The performance at `fps`, on the avatar's own bones, with its feet planted for its own legs.
Performance fit_performance(const Avatar& avatar, const Performance& performance, double fps);

/// A performance fitted to an avatar, as a clip from its first frame to its last.
Clip make_clip(const Avatar& avatar, const Performance& performance);

/// Fits a performance and has an actor play all of it.
Take perform(Actor actor, const Performance& performance, double fps);

inline Take perform(std::shared_ptr<const Avatar> avatar, const Performance& performance,
                    double fps) {
  return perform(Actor(std::move(avatar)), performance, fps);
}

}  // namespace baolero
