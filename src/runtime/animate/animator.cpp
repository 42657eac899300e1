#include "baolero/animate/animator.hpp"

#include <algorithm>

#include "layer_player.hpp"

namespace baolero {

Result<Animator> Animator::create(const Skeleton& skeleton, std::shared_ptr<const Graph> graph) {
  return check(*graph, skeleton).transform([&] {
    Animator animator(skeleton);
    animator.parameters_ = graph->parameters;
    for (const Layer& layer : graph->layers) {
      animator.players_.emplace_back(layer, animator.rest_);
      for (const Transition& way : layer.transitions)
        if (!way.trigger.empty()) animator.triggers_[way.trigger] = Trigger::clear;
    }
    animator.graph_ = std::move(graph);
    return animator;
  });
}

Animator::Animator(const Skeleton& skeleton)
    : rest_(rest_pose(skeleton)), posture_{rest_}, spare_{rest_}, base_{rest_} {}

Animator::Animator(const Animator&) = default;
Animator::Animator(Animator&&) noexcept = default;
Animator& Animator::operator=(const Animator&) = default;
Animator& Animator::operator=(Animator&&) noexcept = default;
Animator::~Animator() = default;

float* Animator::parameter(std::string_view name) {
  const auto found = parameters_.find(name);
  return found == parameters_.end() ? nullptr : &found->second;
}

bool Animator::set(std::string_view name, float value) {
  float* found = parameter(name);
  if (found) *found = value;
  return found != nullptr;
}

bool Animator::trigger(std::string_view name, bool set) {
  const auto found = triggers_.find(name);
  if (found != triggers_.end()) found->second = set ? Trigger::set : Trigger::clear;
  return found != triggers_.end();
}

bool Animator::play(std::string_view state, Fade fade, std::size_t layer) {
  return layer < players_.size() && players_[layer].request(state, fade);
}

const std::string& Animator::state(std::size_t layer) const {
  return players_.at(layer).state().name;
}

void Animator::advance(double step_s) {
  for (LayerPlayer& player : players_) {
    const RootMotion moved = player.advance(*this, usable_step(step_s));
    if (&player == players_.data()) root_motion_ = moved;
  }
  // Every layer has had its chance at a trigger by now.
  for (auto& [name, trigger] : triggers_)
    if (trigger == Trigger::taken) trigger = Trigger::clear;
}

const Posture& Animator::pose(double since_s, double ahead_s) {
  std::ranges::copy(rest_, posture_.joints.begin());
  posture_.face = {};
  for (LayerPlayer& player : players_)
    player.show(*this, static_cast<float>(usable_step(since_s)), usable_step(ahead_s));
  return posture_;
}

const Posture& Animator::update(double step_s) {
  advance(step_s);
  return pose(step_s);
}

}  // namespace baolero
