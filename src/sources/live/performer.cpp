#include "baolero/live/performer.hpp"

#include "baolero/animate/liven.hpp"

namespace baolero {
namespace {

Calibration with_posture(Calibration calibration, std::optional<bool> seated) {
  if (seated) calibration["seated"] = *seated ? 1 : 0;
  return calibration;
}

/// Whether no body could have got from one pose to the other, as after a cut or a restart.
bool leaps(const HumanPose& from, const HumanPose& to, double step_s) {
  constexpr float fastest_m_s = 9;
  const Proportions adult = human_proportions();
  const PosedBody a = pose_body(adult, from);
  const PosedBody b = pose_body(adult, to);
  const double most_m = 0.12 + fastest_m_s * std::min(step_s, 0.05);
  return std::ranges::any_of(all_bones, [&](Bone bone) {
    return glm::distance(a.positions[bone], b.positions[bone]) > most_m;
  });
}

}  // namespace

void LivePerformer::Handover::restart() {
  if (!shown_) return;
  held_ = *shown_;
  share_ = 0;
}

PerformanceFrame LivePerformer::Handover::show(const PerformanceFrame& frame, int from,
                                               float step_s, float ease_s) {
  if (std::exchange(from_, from) != from) restart();
  share_ = std::min(share_ + step_s / ease_s, 1.f);
  return shown_.emplace(share_ < 1 ? blend(held_, frame, ramp(0, 1, share_)) : frame);
}

LivePerformer::LivePerformer(PerformerOptions options, LiveSettings settings)
    : options_(std::move(options)),
      settings_(std::move(settings)),
      solver_(with_posture(options_.calibration, options_.seated)),
      dancer_(std::move(options_.moves), options_.choreography) {}

void LivePerformer::take(std::size_t source, const SourceInput& input, double now_s) {
  for (const SoundBlock& block : input.sound) {
    if (options_.dance)
      clock_.hear(block.samples, block.until_s - options_.latency_s);
    else
      lips_.push(block.samples);
    sound_s_ = now_s;
  }
  const std::optional<PerformanceFrame> frame =
      input.sighting && input.sighting->marks
          ? solver_.follow(*input.sighting, input.size, settings_.smoothing)
          : input.frame;
  if (!frame) return;
  sighted_ |= input.sighting.has_value();

  heard_.resize(std::max(heard_.size(), source + 1));
  Heard& heard = heard_[source];
  const bool drives = std::cmp_equal(body_.from(), source);
  if (drives && body_.settled() && leaps(heard.frame.pose, frame->pose, now_s - heard.body_s))
    body_.restart();
  heard.frame = *frame;
  heard.bones = input.bones;
  heard.expressions = input.expressions;
  if (input.has_body) heard.body_s = now_s;
  if (input.has_face && (frame->face_driven > 0.01f || frame->face != FaceWeights()))
    heard.face_s = now_s;
  if (input.has_body && std::cmp_equal(first_with(&Heard::body_s, now_s), source))
    if (const auto gesture = gestures_.watch(frame->pose, now_s))
      react(settings_.gestures[*gesture], now_s);
}

void LivePerformer::press(std::string_view key, double time_s) {
  if (key == "quit") quit_ = true;
  if (const auto found = settings_.keys.find(key); found != settings_.keys.end())
    react(found->second, time_s);
}

void LivePerformer::react(const Reaction& reaction, double time_s) {
  using enum Reaction::Command;
  const bool was_on =
      held_.contains(reaction.expression) && held_[reaction.expression].until_s > time_s;
  const bool switches = !reaction.expression.empty() && reaction.seconds == 0;
  // One expression at a time is switched on, as most avatars cannot mix them.
  if (switches || reaction.command == clear)
    for (auto& [name, held] : held_) held.until_s = 0;
  if (!reaction.expression.empty() && !(switches && was_on)) {
    double& until_s = held_[reaction.expression].until_s;
    until_s = switches ? std::numeric_limits<double>::max()
                       : std::max(until_s, time_s + reaction.seconds);
  }
  if (!reaction.move.empty()) dancer_.request(reaction.move);
  if (reaction.command == tap) clock_.tap(time_s);
  if (reaction.command == calibrate) {
    solver_ = LiveSolver(with_posture({}, options_.seated));
    body_.restart();
  }
  quit_ |= reaction.command == quit;
}

std::string_view LivePerformer::doing() const {
  if (dancer_.busy()) return "dancing";
  if (!tracking_) return "idle";
  return sighted_ && !calibration().contains("torso") ? "calibrating, hold still" : "tracking";
}

int LivePerformer::first_with(double Heard::* part, double now_s) const {
  const auto found = std::ranges::find_if(
      heard_, [&](const Heard& heard) { return now_s - heard.*part < settings_.lost_after_s; });
  return found == heard_.end() ? -1 : static_cast<int>(found - heard_.begin());
}

/// Where nothing drives the face it blinks, and smiles as it dances. A voice has the mouth.
void LivePerformer::add_life(PerformanceFrame& frame, double now_s) const {
  FaceWeights& face = frame.face;
  const float free = 1 - frame.face_driven;
  face[Face::aa] = std::max(face[Face::aa], 0.35f * free * cheer_ * (1 - face[Face::happy]));
  face[Face::blink] =
      std::max(face[Face::blink], free * idle_blink(now_s) * (1 - face[Face::happy]));
  if (options_.dance || now_s - sound_s_ > settings_.lost_after_s) return;
  const Visemes mouth = lips_.mouth();
  const float voiced = ramp(0, 0.2f, std::ranges::fold_left(mouth, 0.f, std::plus()));
  for (std::size_t i = 0; i < mouth.size(); ++i) {
    float& weight = face.values[static_cast<std::size_t>(Face::aa) + i];
    weight = mouth[i] + weight * (1 - voiced);
  }
}

void LivePerformer::add_held(PerformanceFrame& frame, double now_s, float step_s) {
  for (auto& [name, held] : held_) {
    held.weight = std::lerp(held.weight, now_s < held.until_s ? 1.f : 0.f, catch_up(step_s, 0.05f));
    const std::optional<Face> preset = find_face(name);
    float& weight = preset ? frame.face[*preset] : expressions_[name];
    weight = std::max(weight, held.weight);
  }
  std::erase_if(held_, [&](const auto& entry) {
    return now_s >= entry.second.until_s && entry.second.weight < 0.002f;
  });
}

PerformanceFrame LivePerformer::update(double now_s) {
  const auto step_s = static_cast<float>(now_s - last_s_.value_or(now_s));
  last_s_ = now_s;
  const std::optional<Pulse> pulse = clock_.at(now_s);
  cheer_ = std::lerp(cheer_, pulse ? pulse->energy : 0.f, catch_up(step_s, 0.3f));
  const PerformanceFrame own = dancer_.update(step_s, pulse);

  const int tracked = first_with(&Heard::body_s, now_s);
  tracking_ = tracked >= 0;
  const int body_from = dancer_.busy() ? -1 : tracked;
  const int face_from = first_with(&Heard::face_s, now_s);
  PerformanceFrame frame = body_from < 0 ? own : heard_[body_from].frame;
  // A tracker of the head alone leaves the arms to hang.
  for (const Side side : both_sides)
    if (body_from >= 0 && !heard_[body_from].bones[arm(side).upper])
      for (const Bone bone : {arm(side).upper, arm(side).lower, arm(side).end})
        frame.pose.rotations[bone] = own.pose.rotations[bone];
  frame = body_.show(frame, body_from, step_s, settings_.ease_s);
  const PerformanceFrame face = face_.show(face_from < 0 ? own : heard_[face_from].frame, face_from,
                                           step_s, settings_.ease_s / 2);
  frame.face = face.face;
  frame.gaze = face.gaze;
  frame.face_driven = face.face_driven;

  expressions_.clear();
  if (face_from >= 0)
    expressions_.insert(heard_[face_from].expressions.begin(), heard_[face_from].expressions.end());
  add_held(frame, now_s, step_s);
  add_life(frame, now_s);
  frame.face_driven = 1;
  return options_.mirror ? mirror(frame) : frame;
}

}  // namespace baolero
