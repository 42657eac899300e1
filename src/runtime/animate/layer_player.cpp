#include "layer_player.hpp"

#include <algorithm>

namespace baolero {
namespace {

constexpr int max_exits_in_step = 10'000;

Mat3 difference(const Transform& a, const Transform& b) {
  return {a.translation - b.translation,
          to_rotation_vector(a.rotation * glm::conjugate(b.rotation)), a.scale - b.scale};
}

const State* find_state(const Layer& layer, std::string_view name) {
  const auto found = std::ranges::find(layer.states, name, &State::name);
  return found == layer.states.end() ? nullptr : &*found;
}

}  // namespace

LayerPlayer::LayerPlayer(const Layer& layer, const Pose& rest)
    : layer_(&layer),
      shown_{rest},
      last_{rest},
      before_last_{rest},
      other_{rest},
      offsets_(rest.size()) {
  for (const State& state : layer.states)
    now_.weights.resize(std::max(now_.weights.size(), state.points.size()));
  now_.state = layer.states.data();
  old_ = now_;
  requested_.emplace(now_.state, Fade{});
}

bool LayerPlayer::request(std::string_view state, Fade fade) {
  const State* found = find_state(*layer_, state);
  if (found) requested_.emplace(found, fade);
  return found != nullptr;
}

bool LayerPlayer::is_open(const Animator& owner, const Transition& way) const {
  if (way.from.empty() ? way.to == state().name : way.from != state().name) return false;
  if (!way.trigger.empty() && owner.triggers_.find(way.trigger)->second == Animator::Trigger::clear)
    return false;
  return std::ranges::all_of(way.when, [&](const Condition& condition) {
    const float value = value_of(owner.parameters_, condition.parameter, 0);
    return value > condition.above && value < condition.below;
  });
}

float LayerPlayer::faded(double after_s) const {
  if (!(fade_.duration_s > 0)) return 1;
  return ramp(0, fade_.duration_s, static_cast<float>(fade_time_s_ + after_s));
}

void LayerPlayer::enter(const State& next, Fade fade, const Parameters& parameters) {
  // A cross-fade that is cut short has no one state to fade from.
  if (faded() < 1 && !fade_.inertial) fade.inertial = true;
  if (frames_shown_ == 0) fade.duration_s = 0;
  wants_inertia_ = (wants_inertia_ || fade.inertial) && fade.duration_s > 0;
  if (!(fade.duration_s > 0)) inertia_s_ = 0;
  fade.inertial = wants_inertia_;
  std::swap(now_, old_);
  now_.start(next, parameters);
  if (fade.keep_phase) now_.played = now_.phase = old_.phase - std::floor(old_.phase);
  fade_ = fade;
  fade_time_s_ = 0;
}

RootMotion LayerPlayer::run(const Animator& owner, double step_s) {
  RootMotion moved = now_.run(step_s, owner.on_event);
  if (const double overlap_s = std::min(step_s, fade_.duration_s - fade_time_s_); overlap_s > 0) {
    old_.tune(owner.parameters_);
    const RootMotion before = old_.run(overlap_s, {});
    const float share = 1 - faded(overlap_s / 2);
    const float kept = 1 - share * static_cast<float>(overlap_s / step_s);
    moved = {kept * moved.shift + share * before.shift, kept * moved.turn + share * before.turn};
  }
  fade_time_s_ += step_s;
  return moved;
}

RootMotion LayerPlayer::advance(Animator& owner, double step_s) {
  if (const auto asked = std::exchange(requested_, std::nullopt))
    enter(*asked->first, asked->second, owner.parameters_);
  RootMotion moved;
  // Only exit times chain within a step, so two states whose conditions both hold cannot spin.
  bool decided = false;
  for (int exits = 0;; ++exits) {
    now_.tune(owner.parameters_);
    const Transition* next = nullptr;
    double wait_s = step_s;
    for (const Transition& way : layer_->transitions) {
      const bool timed = way.exit_at && way.trigger.empty();
      if (exits == max_exits_in_step || (decided && !timed) || !is_open(owner, way)) continue;
      const double own_s = way.exit_at ? now_.wait_for(*way.exit_at) : 0;
      if (next ? own_s < wait_s : own_s <= wait_s) std::tie(next, wait_s) = std::pair(&way, own_s);
    }
    moved = moved.then(run(owner, wait_s));
    if (!next) return moved;
    step_s -= wait_s;
    decided = decided || !next->exit_at || !next->trigger.empty();
    if (!next->trigger.empty())
      owner.triggers_.find(next->trigger)->second = Animator::Trigger::taken;
    enter(*find_state(*layer_, next->to), next->fade, owner.parameters_);
  }
}

void LayerPlayer::sample(Animator& owner, const Playhead& head, double phase, Posture& out) const {
  if (head.state->points.empty())
    out = owner.posture_;
  else
    head.sample(phase, out, owner.spare_);
  if (!layer_->additive) return;
  Posture& base = owner.base_;
  if (head.state->points.empty())
    base = out;
  else
    head.sample(0, base, owner.spare_);
  subtract_from(out.joints, base.joints);
  for (const Face face : all_faces) out.face[face] -= base.face[face];
}

/// After Bollo, "Inertialization: high-performance animation transitions in Gears of War".
void LayerPlayer::begin_inertia(Animator& owner, float step_s, double ahead_s) {
  sample(owner, now_, now_.phase + now_.rate * (ahead_s - step_s), other_);
  for (std::size_t i = 0; i < offsets_.size(); ++i) {
    Offset& offset = offsets_[i] = {difference(last_.joints[i], other_.joints[i]), Mat3(0)};
    if (frames_shown_ > 1 && last_step_s_ > 0)
      offset.speed += difference(last_.joints[i], before_last_.joints[i]) / last_step_s_;
    if (step_s > 0) offset.speed -= difference(shown_.joints[i], other_.joints[i]) / step_s;
  }
  for (const Face face : all_faces) face_offsets_[face] = last_.face[face] - other_.face[face];
  inertia_s_ = fade_.duration_s;
  inertia_time_s_ = 0;
}

void LayerPlayer::add_inertia(float step_s) {
  if (inertia_time_s_ += step_s; inertia_time_s_ >= inertia_s_) return;
  const float share = inertia_time_s_ / inertia_s_;
  const float of_size = hermite(1.f, 0.f, 0.f, 0.f, share);
  const float of_speed = hermite(0.f, inertia_s_, 0.f, 0.f, share);
  for (std::size_t i = 0; i < offsets_.size(); ++i) {
    const Mat3 left = offsets_[i].size * of_size + offsets_[i].speed * of_speed;
    Transform& local = shown_.joints[i];
    local = {local.translation + left[0], from_rotation_vector(left[1]) * local.rotation,
             local.scale + left[2]};
  }
  for (const Face face : all_faces) shown_.face[face] += face_offsets_[face] * of_size;
}

void LayerPlayer::show(Animator& owner, float step_s, double ahead_s) {
  sample(owner, now_, now_.phase + now_.rate * ahead_s, shown_);
  if (faded(ahead_s) < 1 && !fade_.inertial) {
    sample(owner, old_, old_.phase + old_.rate * ahead_s, other_);
    blend_into(shown_, other_, 1 - faded(ahead_s));
  }
  if (std::exchange(wants_inertia_, false)) begin_inertia(owner, step_s, ahead_s);
  add_inertia(step_s);

  const float weight =
      std::clamp(layer_->weight * value_of(owner.parameters_, layer_->weight_by, 1), 0.f, 1.f);
  Posture& below = owner.posture_;
  if (layer_->additive)
    add_into(below.joints, shown_.joints, weight, layer_->mask);
  else if (weight == 1 && layer_->mask.empty())
    below.joints = shown_.joints;
  else
    blend_into(below.joints, shown_.joints, weight, layer_->mask);
  // A clip that leaves the face alone must not wipe what a lower layer shows on it.
  for (const Face face : all_faces)
    below.face[face] = layer_->additive ? below.face[face] + weight * shown_.face[face]
                                        : std::max(below.face[face], weight * shown_.face[face]);

  std::swap(before_last_, last_);
  std::swap(last_, shown_);
  last_step_s_ = step_s;
  frames_shown_ = std::min(frames_shown_ + 1, 2);
}

}  // namespace baolero
