#pragma once

#include <map>
#include <memory>
#include <optional>

#include "baolero/animate/animation.hpp"
#include "baolero/core/result.hpp"

/// Layers of state machines, as plain data. `load_graph` reads them from JSON, and an `Animator`
/// plays them. An empty name means none.
namespace baolero {

struct BlendPoint {
  std::shared_ptr<const Animation> animation;
  Vec2 at{0};
};

/// A state plays one clip, or a blend space over the parameter `x`, or `x` and `y`, whose clips
/// stay in phase whatever their lengths. With no points, lower layers show through.
struct State {
  std::string name;
  std::vector<BlendPoint> points;
  std::string x, y;
  bool loop = true;
  float speed = 1;       ///< Below 0 it plays backwards.
  std::string speed_by;  ///< A parameter that multiplies `speed`.
};

/// How a transition blends from the old state to the new one.
struct Fade {
  float duration_s = 0.2f;
  /// Uses inertialisation, not a cross-fade: the old pose's offset and velocity decay to zero.
  bool inertial = false;
  /// The new state starts as far through its loop as the old one was.
  bool keep_phase = false;
};

struct Condition {
  std::string parameter;
  float above = -std::numeric_limits<float>::infinity();
  float below = std::numeric_limits<float>::infinity();
};

/// A change of state, taken once all its conditions hold. If several do, the first listed wins.
struct Transition {
  std::string from;  ///< Empty for any state but `to`.
  std::string to;
  std::vector<Condition> when;
  std::string trigger;
  /// Waits for this many plays of the state. In a loop, a value up to 1 recurs in every cycle.
  std::optional<float> exit_at;
  Fade fade;
};

struct Layer {
  std::string name;
  std::vector<State> states;  ///< It starts in the first.
  std::vector<Transition> transitions;
  /// Adds each clip's difference from its first frame to the lower layers, not replacing them.
  bool additive = false;
  float weight = 1;
  std::string weight_by;    ///< A parameter that multiplies `weight`.
  std::vector<float> mask;  ///< A weight for each joint, or empty for all 1.
};

using Parameters = std::map<std::string, float, std::less<>>;

struct Graph {
  Parameters parameters;      ///< With their initial values.
  std::vector<Layer> layers;  ///< From the bottom up. Root motion comes from the first.
};

/// Validates a graph. Fails on an unknown name, or a clip or mask made for another skeleton.
Result<> check(const Graph& graph, const Skeleton& skeleton);

/// Computes each point's weight at a position in a blend space, by Johansen's gradient bands. The
/// weights add up to 1. In one dimension this is linear interpolation.
void blend_weights(std::span<const BlendPoint> points, Vec2 at, std::span<float> weights);

}  // namespace baolero
