#include "baolero/dialogue/conversation.hpp"

#include <algorithm>
#include <cassert>

#include "baolero/core/text.hpp"

namespace baolero {

namespace dialogue {
namespace {

/// A speaker keeps the floor this long, in case another line is coming.
constexpr double linger_s = 0.15;
constexpr float box_fade_s = 0.18f, face_ease_s = 0.2f, step_ease_s = 0.4f, hush_s = 0.06f;

/// Or -1.
int find_expression(const Avatar& avatar, std::string_view name) {
  const auto found = std::ranges::find(avatar.expressions, name, &Expression::name);
  return found == avatar.expressions.end() ? -1
                                           : static_cast<int>(found - avatar.expressions.begin());
}

/// An expression that fades the mouth out would hide the speech, so it gives way while there is
/// any: a full smile to a gentle one, and any other to less than half.
void feel(const Avatar& avatar, int index, float weight, float talking, std::span<float> weights) {
  const auto hides_mouth = [](const Expression& expression) {
    return expression.overrides[FaceGroup::mouth] != Override::none;
  };
  const Expression& expression = avatar.expressions[index];
  const Expression& gentle = avatar.expression(Face::relaxed);
  if (hides_mouth(expression) && &expression == &avatar.expression(Face::happy) &&
      !gentle.empty() && !hides_mouth(gentle)) {
    weights[std::to_underlying(Face::relaxed)] += 0.8f * weight * talking;
    weight *= 1 - talking;
  } else if (expression.overrides[FaceGroup::mouth] == Override::blend && !expression.binary) {
    weight *= 1 - 0.6f * talking;
  }
  weights[index] += weight;
}

}  // namespace
}  // namespace dialogue

Result<> check_expression(const Avatar& avatar, const Line& line) {
  std::vector<std::string> known;
  for (const Expression& expression : avatar.expressions)
    if (!expression.empty() || expression.name == face_name(Face::neutral))
      known.push_back(expression.name);
  if (line.expression.empty() || std::ranges::contains(known, line.expression)) return {};
  return fail(
      avatar.name + " has no expression called \"" + printable(line.expression, '?') + "\".",
      suggest(line.expression, known));
}

/// One that ends as the next begins adds up with it to exactly 1.
float Conversation::Turn::presence(double time_s, float ease_s) const {
  return ramp(0, ease_s, static_cast<float>(time_s - start_s)) -
         ramp(0, ease_s, static_cast<float>(time_s - end_s));
}

double Conversation::say(int speaker, std::shared_ptr<const SpokenLine> line, double start_s) {
  assert(line);
  if (!turns_.empty()) {
    start_s = std::max(start_s, turns_.back().start_s);
    turns_.back().end_s = std::min(turns_.back().end_s, start_s);
  }
  const double end_s = start_s + line->duration_s();
  turns_.push_back({speaker, std::move(line), start_s, end_s + dialogue::linger_s});
  return end_s;
}

double Conversation::end_s() const {
  return turns_.empty() ? 0 : turns_.back().start_s + turns_.back().line->duration_s();
}

std::span<const Conversation::Turn> Conversation::turns_at(double time_s) const {
  return {std::ranges::lower_bound(turns_, time_s - dialogue::step_ease_s, {}, &Turn::end_s),
          std::ranges::upper_bound(turns_, time_s, {}, &Turn::start_s)};
}

void Conversation::apply(int speaker, Actor& actor, double time_s) {
  using namespace dialogue;
  const Avatar& avatar = actor.avatar();
  std::vector<float> wanted(avatar.expressions.size());
  for (const Turn& turn : turns_at(time_s)) {
    if (turn.speaker != speaker) continue;
    const auto since_s = static_cast<float>(time_s - turn.start_s);
    const float unbroken = 1 - ramp(0, hush_s, static_cast<float>(time_s - turn.end_s));
    const Visemes mouth = turn.line->mouth(since_s);
    for (std::size_t i = 0; i < mouth.size(); ++i)
      wanted[std::to_underlying(Face::aa) + i] += unbroken * mouth[i];
    const float talking = 1 - ramp(0, face_ease_s, since_s - turn.line->said_s());
    if (const int index = find_expression(avatar, turn.line->line().expression); index >= 0)
      feel(avatar, index, turn.presence(time_s, face_ease_s), talking, wanted);
  }

  std::vector<float>& weights = actor.controls().expressions;
  weights.resize(wanted.size());
  std::map<std::string, SavedWeight>& loans = saved_weights_[speaker];
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const std::string& name = avatar.expressions[i].name;
    // A weight that has changed since the last call is the caller's new wish.
    if (const auto loan = loans.extract(name); loan && weights[i] == loan.mapped().set)
      weights[i] = loan.mapped().own;
    if (wanted[i] > weights[i]) loans[name] = {std::exchange(weights[i], wanted[i]), wanted[i]};
  }
}

float Conversation::forward(int speaker, double time_s) const {
  float share = 0;
  for (const Turn& turn : turns_at(time_s))
    if (turn.speaker == speaker) share += turn.presence(time_s, dialogue::step_ease_s);
  return std::clamp(share, 0.f, 1.f);
}

float Conversation::behind(int speaker, double time_s) const {
  float share = 0;
  for (const Turn& turn : turns_at(time_s))
    if (turn.speaker != speaker && turn.speaker != narrator)
      share += turn.presence(time_s, dialogue::step_ease_s);
  return std::clamp(share, 0.f, 1.f);
}

BoxState Conversation::box(double time_s) const {
  BoxState state{.opacity = 0};
  for (const Turn& turn : turns_at(time_s))
    state = {turn.line, static_cast<float>(time_s - turn.start_s),
             std::min(state.opacity + turn.presence(time_s, dialogue::box_fade_s), 1.f)};
  if (state.opacity <= 0) state.line = nullptr;
  return state;
}

std::vector<SoundCue> Conversation::sounds() const {
  std::vector<SoundCue> cues;
  for (const Turn& turn : turns_)
    for (SoundCue cue : turn.line->sounds(turn.start_s)) {
      if (cue.start_s >= turn.end_s) continue;
      if (cue.end_s > turn.end_s) {
        cue.end_s = turn.end_s + dialogue::hush_s;
        cue.fade_out_s = dialogue::hush_s;
      }
      cues.push_back(std::move(cue));
    }
  return cues;
}

}  // namespace baolero
