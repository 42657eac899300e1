#pragma once

#include <algorithm>
#include <functional>

#include "baolero/animate/graph.hpp"

namespace baolero {

class LayerPlayer;

/// A pose of the joints and the face.
struct Posture {
  Pose joints;
  FaceWeights face;
};

/// Plays a `Graph` for one character, and holds its state. Only creating or copying it allocates.
class Animator {
 public:
  /// Longer time steps are clamped to this.
  static constexpr double max_step_s = 3600;
  /// Clamps a time step. One that is negative or NaN becomes 0.
  static double usable_step(double step_s) { return step_s > 0 ? std::min(step_s, max_step_s) : 0; }

  /// Shares ownership of the graph, and keeps no reference to the skeleton.
  static Result<Animator> create(const Skeleton& skeleton, std::shared_ptr<const Graph> graph);

  /// Makes an animator with no layers, which gives the rest pose.
  explicit Animator(const Skeleton& skeleton);
  Animator(const Animator&);
  Animator(Animator&&) noexcept;
  Animator& operator=(const Animator&);
  Animator& operator=(Animator&&) noexcept;
  ~Animator();

  /// Sets a parameter. This and the next two return false, and do nothing, for an unknown name.
  bool set(std::string_view name, float value);
  /// Sets or clears a trigger. It stays set until a transition consumes it.
  bool trigger(std::string_view name, bool set = true);
  /// Goes to a state at the next update, whatever the transitions say.
  bool play(std::string_view state, Fade fade = {}, std::size_t layer = 0);

  /// Returns a pointer to a parameter, for reading or tweening, or null for an unknown name.
  float* parameter(std::string_view name);
  const std::string& state(std::size_t layer = 0) const;

  /// Called once each time that playback passes an event, however long the step. It runs inside
  /// `update`, on the same thread, and may call `set`, `trigger` and `play`.
  std::function<void(const ClipEvent&)> on_event;

  /// Advances time and evaluates the pose. The result is valid until the next call.
  const Posture& update(double step_s);
  /// The two halves of `update`. `advance` takes transitions and fires events. `pose` evaluates the
  /// current states `ahead_s` in the future; `since_s` is the time since the last pose.
  void advance(double step_s);
  const Posture& pose(double since_s, double ahead_s = 0);
  /// The root motion of the last update.
  const RootMotion& root_motion() const { return root_motion_; }

 private:
  friend class LayerPlayer;
  enum class Trigger : std::uint8_t { clear, set, taken };

  std::shared_ptr<const Graph> graph_;
  Parameters parameters_;
  std::map<std::string, Trigger, std::less<>> triggers_;
  std::vector<LayerPlayer> players_;
  Pose rest_;
  Posture posture_, spare_, base_;
  RootMotion root_motion_;
};

}  // namespace baolero
