#include "playhead.hpp"

#include <algorithm>

namespace baolero {
namespace {

/// In plays. Steps that add up to a place, but for rounding, have reached it.
constexpr double phase_slack = 1e-6;
constexpr double max_plays_per_s = 1000;

void fire_events(Playhead& head, double from, double to,
                 const std::function<void(const ClipEvent&)>& hear) {
  const State& state = *head.state;
  const double way = to > from ? 1 : -1;
  // From the start of the step up to its end, which is the next step's unless the clip stops there.
  const bool stops = !state.loop && (to == 0 || to == 1);
  const double begin = way * from - phase_slack;
  const double end = way * to + (stops ? phase_slack : -phase_slack);
  const auto loop_of = [&](double place) {
    return state.loop ? std::lround(std::floor(way * place)) : 0;
  };
  const long step = std::lround(way);
  for (long loop = loop_of(begin); step * loop <= step * loop_of(end); loop += step) {
    if (std::exchange(head.leader_loop, loop) != loop) {
      const auto weights = std::span(head.weights).first(state.points.size());
      head.leader = std::ranges::max_element(weights) - weights.begin();
    }
    const Animation& animation = *state.points[head.leader].animation;
    const auto events = animation.events();
    for (std::size_t i = 0; i < events.size(); ++i) {
      const ClipEvent& event = events[way > 0 ? i : events.size() - 1 - i];
      const double share =
          std::clamp(event.time_s / std::max(animation.duration_s(), 1e-6f), 0.f, 1.f);
      const double place = way * (loop + (state.loop && share == 1 ? 0 : share));
      if (place >= begin && place < end) hear(event);
    }
  }
}

}  // namespace

float value_of(const Parameters& parameters, const std::string& name, float fallback) {
  constexpr float most = 1e9f;
  const float value = name.empty() ? fallback : parameters.find(name)->second;
  return std::isnan(value) ? fallback : std::clamp(value, -most, most);
}

void Playhead::start(const State& next, const Parameters& parameters) {
  state = &next;
  tune(parameters);
  phase = rate < 0 && !next.loop ? 1 : 0;
  played = 0;
  leader_loop.reset();
}

void Playhead::tune(const Parameters& parameters) {
  blend_weights(state->points,
                {value_of(parameters, state->x, 0), value_of(parameters, state->y, 0)}, weights);
  // A pose has no length, and takes that of the clips that it is blended with, or else a second.
  float duration_s = 0;
  float total = 0;
  for (std::size_t i = 0; i < state->points.size(); ++i) {
    const float own_s = state->points[i].animation->duration_s();
    duration_s += weights[i] * own_s;
    total += own_s > 0 ? weights[i] : 0;
  }
  const double speed = state->speed * value_of(parameters, state->speed_by, 1);
  rate = std::clamp(duration_s > 0 ? speed * total / duration_s : speed, -max_plays_per_s,
                    max_plays_per_s);
}

double Playhead::wait_for(float exit_at) const {
  double left = exit_at - played;
  if (state->loop && exit_at <= 1 && left < -phase_slack) left -= std::floor(left);
  return left <= phase_slack ? 0 : left / std::abs(rate);
}

RootMotion Playhead::run(double step_s, const std::function<void(const ClipEvent&)>& hear) {
  const double from = phase;
  phase += rate * step_s;
  played += std::abs(rate * step_s);
  if (!state->loop && rate != 0 && step_s > 0) {
    if (rate > 0 ? phase > 1 - phase_slack : phase < phase_slack) phase = rate > 0 ? 1 : 0;
  }
  if (phase == from || state->points.empty()) return {};
  RootMotion moved;
  for (std::size_t i = 0; i < state->points.size(); ++i) {
    if (weights[i] == 0) continue;
    const RootMotion own = state->points[i].animation->root_motion(from, phase);
    moved = {moved.shift + weights[i] * own.shift, moved.turn + weights[i] * own.turn};
  }
  if (hear) fire_events(*this, from, phase, hear);
  return moved;
}

void Playhead::sample(double at_phase, Posture& out, Posture& spare) const {
  const double share = state->loop ? at_phase - std::floor(at_phase) : at_phase;
  float total = 0;
  for (std::size_t i = 0; i < state->points.size(); ++i) {
    if (weights[i] == 0) continue;
    const Animation& animation = *state->points[i].animation;
    Posture& target = total == 0 ? out : spare;
    animation.sample(static_cast<float>(share * animation.duration_s()), target.joints,
                     &target.face);
    total += weights[i];
    if (&target == &spare) blend_into(out, spare, weights[i] / total);
  }
}

void blend_into(Posture& posture, const Posture& to, float share) {
  blend_into(posture.joints, to.joints, share);
  posture.face = blend(posture.face, to.face, share);
}

}  // namespace baolero
