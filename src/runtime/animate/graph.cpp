#include "baolero/animate/graph.hpp"

#include <algorithm>

namespace baolero {
namespace {

/// Keeps the first fault.
struct GraphCheck {
  const Graph* graph;
  std::size_t joints;
  Result<> result{};

  void require(bool sound, const std::string& fault, const char* hint) {
    if (!sound && result) result = fail(fault + ".", hint);
  }

  void parameter(const std::string& name) {
    require(name.empty() || graph->parameters.contains(name),
            "there is no parameter called \"" + name + "\"", "Add it to the graph's parameters.");
  }

  void state(const Layer& layer, const State& own) {
    const std::string title = "the state \"" + own.name + "\"";
    require(std::ranges::count(layer.states, own.name, &State::name) == 1,
            title + " is in its layer twice", "Give each state its own name.");
    require(own.points.size() < 2 || !own.x.empty(), title + " blends by no parameter",
            "Name one as its x.");
    for (const std::string& name : {own.x, own.y, own.speed_by}) parameter(name);
    for (const BlendPoint& point : own.points)
      require(point.animation && point.animation->joint_count() == joints,
              title + " has a clip for another skeleton", "Make its clips for this avatar.");
  }

  void layer(const Layer& own) {
    const std::string title = "the layer \"" + own.name + "\"";
    require(!own.states.empty(), title + " has no states", "Give it one.");
    require(own.mask.empty() || own.mask.size() == joints,
            title + " has a mask for another skeleton", "Make it with make_mask.");
    parameter(own.weight_by);
    for (const State& each : own.states) state(own, each);
    for (const Transition& way : own.transitions) {
      for (const std::string& name : {way.from.empty() ? way.to : way.from, way.to})
        require(std::ranges::contains(own.states, name, &State::name),
                std::string(title).append(" has no state called \"").append(name).append("\""),
                "Correct the transition that names it.");
      for (const Condition& condition : way.when) {
        require(!condition.parameter.empty(), title + " has a condition on no parameter",
                "Name one.");
        parameter(condition.parameter);
      }
    }
  }
};

}  // namespace

Result<> check(const Graph& graph, const Skeleton& skeleton) {
  GraphCheck checker{&graph, skeleton.joints.size()};
  for (const Layer& layer : graph.layers) checker.layer(layer);
  return checker.result;
}

void blend_weights(std::span<const BlendPoint> points, Vec2 at, std::span<float> weights) {
  float total = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    float weight = 1;
    for (const BlendPoint& other : points)
      if (const Vec2 span = other.at - points[i].at; glm::dot(span, span) > 0)
        weight = std::min(weight, 1 - glm::dot(at - points[i].at, span) / glm::dot(span, span));
    total += weights[i] = std::max(weight, 0.f);
  }
  for (std::size_t i = 0; i < points.size(); ++i) weights[i] /= total;
}

}  // namespace baolero
