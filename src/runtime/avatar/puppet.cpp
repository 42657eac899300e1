#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "baolero/animate/retarget.hpp"
#include "baolero/core/text.hpp"
#include "puppet_rig.hpp"

namespace baolero {
namespace {

using figure::Signal;

/// Any but visibility.
float& number_of(LayerState& layer, Property property) {
  const std::array numbers{&layer.offset_px.x, &layer.offset_px.y, &layer.scale.x,  &layer.scale.y,
                           &layer.rotation,    &layer.skew,        &layer.bend,     &layer.colour.r,
                           &layer.colour.g,    &layer.colour.b,    &layer.colour.a, &layer.z};
  return *numbers[static_cast<std::size_t>(property)];
}

void apply_binding(const Binding& binding, float value, LayerState& layer) {
  using enum Property;
  const auto& points = binding.points;
  if (points.empty()) return;
  std::size_t next = std::min<std::size_t>(1, points.size() - 1);
  while (next + 1 < points.size() && points[next].x < value) ++next;
  const Vec2 from = points[next - std::min<std::size_t>(next, 1)];
  const Vec2 span = points[next] - from;
  const float share = span.x > 0 ? (value - from.x) / span.x : static_cast<float>(value >= from.x);
  const float result = from.y + share * span.y;
  const Property property = binding.property;
  if (property == visible)
    layer.visible = layer.visible && result >= 0.5f;
  else if (property == scale_x || property == scale_y || (property >= red && property <= opacity))
    number_of(layer, property) *= result;
  else
    number_of(layer, property) += result;
}

template <class Named>
Result<std::size_t> index_by_name(const std::vector<Named>& all, std::string_view name,
                                  const std::string& kind) {
  const auto found = std::ranges::find(all, name, &Named::name);
  if (found != all.end()) return found - all.begin();
  std::vector<std::string> known(all.size());
  std::ranges::transform(all, known.begin(), &Named::name);
  return fail("the figure has no " + kind + " called \"" + printable(name, '?') + "\".",
              suggest(name, known));
}

/// Calls `take(ours, theirs)` with the indices of each name that both lists have.
template <class Named, class Take>
void pair_by_name(const std::vector<Named>& ours, const std::vector<Named>& theirs, Take take) {
  for (std::size_t i = 0; i < ours.size(); ++i)
    if (const auto found = std::ranges::find(theirs, ours[i].name, &Named::name);
        found != theirs.end())
      take(i, found - theirs.begin());
}

/// Moves at a pace that takes `whole_s` for a distance of 1.
float approach(float value, float goal, float step_s, float whole_s) {
  return whole_s > 0 ? std::clamp(goal, value - step_s / whole_s, value + step_s / whole_s) : goal;
}

/// Where a layer's pivot is across the canvas, and how far it has turned.
Vec2 hook_of(const Cutout& cutout, std::span<const LayerState> layers, int layer) {
  Vec2 point = cutout.layers[layer].pivot_px;
  float turn = 0;
  for (; layer != no_layer; layer = cutout.layers[layer].parent) {
    const LayerState& state = layers[layer];
    const Vec2 pivot = cutout.layers[layer].pivot_px;
    const Vec2 arm = (point - pivot) * state.scale;
    point = pivot + state.offset_px + arm * std::cos(state.rotation) +
            Vec2(-arm.y, arm.x) * std::sin(state.rotation);
    turn += state.rotation;
  }
  return {point.x - cutout.origin_px.x, turn};
}

/// Breath, and a blink whenever the performance has gone a while without one.
void add_life(figure::Signals& signals, float strength, double time_s, float& unblinking_s) {
  constexpr double breath_s = 3.6;
  constexpr float stare_s = 4.3f;
  constexpr float blink_s = 0.2f;
  signals[Signal::breath] =
      strength * static_cast<float>(1 - std::cos(2 * pi * time_s / breath_s)) / 2;
  if (signals[Signal::blink_left] + signals[Signal::blink_right] > 0.5f) unblinking_s = 0;
  // The next comes sooner or later, as a regular blink looks mechanical.
  if (unblinking_s > stare_s + blink_s)
    unblinking_s = static_cast<float>(std::fmod(7 * time_s, 1.7));
  if (unblinking_s < stare_s) return;
  for (const Signal eye : {Signal::blink_left, Signal::blink_right})
    signals[eye] = std::max(
        signals[eye],
        strength * std::min(1.4f * std::sin(pi * (unblinking_s - stare_s) / blink_s), 1.f));
}

}  // namespace

Puppet::Puppet(const Avatar& avatar, std::size_t part)
    : cutout_(avatar.cutouts[part].cutout),
      part_(part),
      rig_(std::make_shared<const Rig>(avatar, *cutout_)),
      fades_(cutout_->expressions.size()),
      playing_(cutout_->motions.size()),
      pendulums_(cutout_->swings.size()),
      by_weight_(fades_.size()) {
  for (const Parameter& one : cutout_->parameters) own_.parameters.push_back(one.initial);
  for (const CutoutLayer& one : cutout_->layers) own_.layers.push_back(one.rest);
  layers_ = own_.layers;
  std::ranges::iota(by_weight_, 0);
}

Result<float*> Puppet::parameter(std::string_view name) {
  return index_by_name(cutout_->parameters, name, "parameter").transform([&](std::size_t i) {
    return &own_.parameters[i];
  });
}

Result<LayerState*> Puppet::layer(std::string_view name) {
  return index_by_name(cutout_->layers, name, "layer").transform([&](std::size_t i) {
    return &own_.layers[i];
  });
}

Result<> Puppet::play(std::string_view motion) {
  return index_by_name(cutout_->motions, motion, "motion").transform([&](std::size_t i) {
    stop();
    playing_[i] = {0, playing_[i].share, true};
  });
}

void Puppet::stop() {
  for (Playing& playing : playing_) playing.wanted = false;
}

void Puppet::inherit(const Puppet& other) {
  const Cutout& old = *other.cutout_;
  pair_by_name(cutout_->parameters, old.parameters, [&](std::size_t i, std::size_t j) {
    if (other.own_.parameters[j] != old.parameters[j].initial)
      own_.parameters[i] = other.own_.parameters[j];
  });
  // Only what the host changed, so that this figure's own rest, as an outfit left it, stands.
  pair_by_name(cutout_->layers, old.layers, [&](std::size_t i, std::size_t j) {
    LayerState set = other.own_.layers[j];
    LayerState rest = old.layers[j].rest;
    for (const Property property : enum_values<Property, property_count - 1>)
      if (number_of(set, property) != number_of(rest, property))
        number_of(own_.layers[i], property) = number_of(set, property);
    if (set.visible != rest.visible) own_.layers[i].visible = set.visible;
    layers_[i] = other.layers_[j];
  });
  pair_by_name(cutout_->expressions, old.expressions,
               [&](std::size_t i, std::size_t j) { fades_[i] = other.fades_[j]; });
  pair_by_name(cutout_->motions, old.motions,
               [&](std::size_t i, std::size_t j) { playing_[i] = other.playing_[j]; });
  std::copy_n(other.pendulums_.begin(), std::min(pendulums_.size(), other.pendulums_.size()),
              pendulums_.begin());
  std::tie(led_, arm_turns_, facing_, faces_, unblinking_s_, time_s_) =
      std::tie(other.led_, other.arm_turns_, other.facing_, other.faces_, other.unblinking_s_,
               other.time_s_);
}

void Puppet::update(const Avatar& avatar, const RestPose& rest, TakeFrame& frame, float step_s,
                    Vec3 wind_m_s, const Transform& place) {
  // The first frame shows what is asked of it at once.
  const float change_s = time_s_ > 0 ? step_s : 1e3f;
  const HumanPose pose =
      read_pose(avatar.skeleton, rest, frame.pose, avatar.proportions.leg_length_m());
  // A limb that nothing has posed stays as it is drawn, and not in a T-pose.
  for (std::size_t i = 0;
       const Limb limb : {arm(Side::left), arm(Side::right), leg(Side::left), leg(Side::right)}) {
    const bool posed =
        pose.rotations[limb.upper] != no_rotation || pose.rotations[limb.lower] != no_rotation;
    led_[i] = approach(led_[i], posed ? 1 : 0, change_s, 0.3f);
    ++i;
  }
  figure::Signals signals;
  figure::FrontPose stance =
      figure::read_body(rig_->build, avatar.proportions, pose, place.rotation, led_, signals);
  figure::steady_arms(stance, arm_turns_, change_s);
  figure::read_face(frame.expression_weights, frame.gaze, signals);
  unblinking_s_ += step_s;
  add_life(signals, rig_->idle < 0 ? 1 : own_.parameters[rig_->idle], time_s_, unblinking_s_);
  const float rightwards = std::sin(stance.heading);
  faces_ = rightwards < (faces_ < 0 ? -0.4f : -0.75f) ? -1 : 1;
  facing_ = approach(facing_, faces_, change_s, 0.08f);
  signals[Signal::facing] = facing_ - 1;

  const int joint = avatar.cutouts[part_].joint;
  const Mat4 above =
      model_matrix(avatar.skeleton, frame.pose, avatar.skeleton.joints[joint].parent);
  frame.pose[joint].translation = transform_point(glm::inverse(above), stance.origin);

  CutoutFrame& shown = frame.cutouts[part_];
  std::vector<float>& parameters = shown.parameters = own_.parameters;
  rig_->pose(stance, parameters);
  play_motions(step_s, parameters);
  for (const auto& [parameter, signal, gain, shuts] : rig_->listeners)
    parameters[parameter] += gain * signals[signal] * (shuts ? -parameters[parameter] : 1);
  show_expressions(frame.expression_weights, change_s, parameters);

  const float tilt = stance.links[figure::Segment::head].turn;
  const Vec3 head =
      model_matrix(avatar.skeleton, frame.pose, avatar.skeleton.humanoid[Bone::head])[3];
  const float origin_m = transform_point(place.matrix(), stance.origin).x;
  const float head_m =
      transform_point(place.matrix(), head).x - origin_m + 0.003f * signals[Signal::head_turn];
  swing({head_m, tilt}, origin_m, shown.flip ? -wind_m_s.x : wind_m_s.x, step_s, parameters);
  show_layers(parameters);
  shown.layers = layers_;
  time_s_ += step_s;
}

void Puppet::play_motions(float step_s, std::span<float> parameters) {
  for (std::size_t i = 0; i < playing_.size(); ++i) {
    const CutoutMotion& motion = cutout_->motions[i];
    auto& [time_s, share, wanted] = playing_[i];
    if (!wanted && share == 0) continue;
    time_s += step_s;
    if (motion.loop && motion.duration_s > 0) time_s = std::fmod(time_s, motion.duration_s);
    // It fades out so as to be gone at its end.
    if (!motion.loop &&
        time_s > std::max(motion.duration_s - motion.fade_out_s, motion.duration_s / 2))
      wanted = false;
    share = wanted ? approach(share, 1, step_s, motion.fade_in_s)
                   : approach(share, 0, step_s, motion.fade_out_s);
    for (const auto& [parameter, keys] : motion.curves)
      parameters[parameter] =
          std::lerp(parameters[parameter], keys.at(time_s, parameters[parameter]),
                    ease(Easing::in_out, share));
  }
}

void Puppet::show_expressions(std::span<const float> weights, float step_s,
                              std::span<float> parameters) {
  using Mix = CutoutExpression::Mix;
  constexpr float least_jump = 0.25f;
  for (std::size_t i = 0; i < fades_.size(); ++i) {
    const CutoutExpression& expression = cutout_->expressions[i];
    const std::size_t own = rig_->expressions[i];
    const float asked = own < weights.size() ? weights[own] : 0;
    Fade& fade = fades_[i];
    if (std::abs(asked - fade.to) >= least_jump) fade = {.from = fade.weight};
    fade.to = asked;
    fade.time_s = std::min(fade.time_s + step_s, expression.transition_s);
    // Blinks and visemes come with their own timing.
    const bool at_once =
        fade.time_s >= expression.transition_s || (own < face_count && group_of(all_faces[own]));
    fade.weight =
        std::lerp(fade.from, fade.to,
                  at_once ? 1 : ease(expression.easing, fade.time_s / expression.transition_s));
  }
  // Where they disagree the strongest has the last word.
  std::ranges::sort(by_weight_, {}, [&](std::size_t i) { return std::pair(fades_[i].weight, i); });
  for (const std::size_t i : by_weight_)
    for (const auto& [parameter, value, mix] : cutout_->expressions[i].parameters) {
      float& now = parameters[parameter];
      const float goal = mix == Mix::add ? now + value : now * value;
      now = std::lerp(now, mix == Mix::set ? value : goal, fades_[i].weight);
    }
}

void Puppet::swing(Vec2 head, float origin_m, float wind_m_s, float step_s,
                   std::span<float> parameters) {
  // A swing of 1 is this far from where it hangs at rest.
  constexpr float reach_m = 0.12f;
  constexpr float fastest_m_s = 4;
  constexpr float drag_s = 0.025f;
  for (std::size_t i = 0; i < pendulums_.size(); ++i) {
    const Swing& settings = cutout_->swings[i];
    Pendulum& pendulum = pendulums_[i];
    const Vec2 hook = settings.layer == no_layer
                          ? head
                          : hook_of(*cutout_, layers_, settings.layer) * Vec2(cutout_->pixel_m, 1);
    const float moved_m = origin_m + hook.x - std::exchange(pendulum.hook_m, origin_m + hook.x);
    if (step_s > 0 && time_s_ > 0) {
      // The spring is in the hook's frame. A leap that no body could make is a cut.
      const float speed_m_s = std::abs(moved_m) < 3 * fastest_m_s * step_s
                                  ? std::clamp(moved_m / step_s, -fastest_m_s, fastest_m_s)
                                  : 0;
      pendulum.spring.velocity.x -= speed_m_s - std::exchange(pendulum.speed_m_s, speed_m_s);
      const float gust = 1 + 0.35f * static_cast<float>(std::sin(5 * time_s_ + i));
      const float goal_m =
          1.5f * reach_m * std::sin(hook.y) + drag_s * (gust * wind_m_s - speed_m_s);
      advance(pendulum.spring, x_axis * goal_m, std::max(settings.frequency_hz, 0.01f),
              std::clamp(settings.damping_ratio, 0.01f, 0.99f), step_s);
    }
    parameters[settings.parameter] += settings.gain * std::tanh(pendulum.spring.offset.x / reach_m);
  }
}

void Puppet::show_layers(std::span<const float> parameters) {
  layers_ = own_.layers;
  for (const std::size_t i : by_weight_)
    for (const auto& [layer, property, value] : cutout_->expressions[i].layers) {
      const float weight = fades_[i].weight;
      if (weight == 0) break;
      if (property != Property::visible)
        number_of(layers_[layer], property) =
            std::lerp(number_of(layers_[layer], property), value, weight);
      else if (weight >= 0.5f)
        layers_[layer].visible = value >= 0.5f;
    }
  for (const Binding& binding : cutout_->bindings)
    apply_binding(binding, parameters[binding.parameter], layers_[binding.layer]);
  rig_->foreshorten(parameters, layers_);
  // What hangs from a layer comes forward with it.
  for (std::size_t i = 0; i < layers_.size(); ++i)
    if (const int parent = cutout_->layers[i].parent; parent != no_layer)
      layers_[i].z += layers_[parent].z - cutout_->layers[parent].rest.z;
}

}  // namespace baolero
