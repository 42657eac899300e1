#include "baolero/dance/live_dancer.hpp"

#include <cassert>
#include <utility>

#include "baolero/formats/moves.hpp"
#include "count_follower.hpp"
#include "grid_tracker.hpp"
#include "handover.hpp"
#include "repertoire.hpp"

namespace baolero {

using dancing::anticipation_s, dancing::bar_counts, dancing::CountFollower, dancing::Handover,
    dancing::Join, dancing::MovePass;

std::vector<Move> own_reactions() {
  constexpr const char* text =
#include "reactions.json.inc"
      ;
  return decode_moves(text, "our reactions").value();
}

/// What is foreseen is joined on the bar, as in the dance to a whole song. All else is a cue, which
/// starts a pass at once under a handover.
struct LiveDancer::State {
  enum class Doing : std::uint8_t { idle, groove, request };

  Proportions body = human_proportions();
  dancing::Repertoire repertoire;
  const Move* requested = nullptr;
  std::optional<Pulse> pulse;  ///< With the anticipation added.
  float energy = 0;

  Doing doing = Doing::idle;
  MovePass pass{};
  CountFollower place;            ///< In the pass.
  std::optional<double> anchor;   ///< The pulse's beat at the pass's start, if it keeps to one.
  std::size_t phrase_counts = 0;  ///< That are left after this pass.
  MovePass next{};
  std::optional<Join> join;
  std::optional<Handover> handover;

  PerformanceFrame before, last;
  double last_step_s = 1;
  HumanPose usual;  ///< A running mean, which an accent swings further from.

  State(std::vector<Move> moves, const ChoreographyOptions& options)
      : repertoire(std::move(moves), options) {
    const auto idle = std::ranges::find(repertoire.moves(), Role::idle, &Move::role);
    assert(idle != repertoire.moves().end());
    pass = {&*idle, false, 0, static_cast<std::size_t>(idle->beats)};
    place.beats_per_s = idle->bpm / 60;
    before = last = pass.at(0);
    usual = last.pose;
  }

  /// A phrase is two bars, or as many as its move needs.
  void begin_phrase() {
    const std::size_t bars = std::max<std::size_t>(2, (pass.counts + 3) / 4);
    phrase_counts = doing == Doing::groove ? 4 * bars - pass.counts : 0;
  }

  void cue(Doing what, const MovePass& first, std::optional<double> start) {
    doing = what;
    pass = first;
    anchor = start;
    place = pulse && start ? CountFollower{pulse->beat - *start, pulse->bpm / 60}
                           : CountFollower{0, first.move->bpm / 60};
    place.beats_per_s = std::min(place.beats_per_s, repertoire.fastest(*first.move));
    begin_phrase();
    join.reset();
    handover.emplace(before, last, last_step_s);
  }

  /// A groove is picked up where it would be had it started on this bar.
  void cue_usual() {
    if (!pulse) {
      cue(Doing::idle, repertoire.choose(last.pose, 0, pulse), std::nullopt);
      return;
    }
    const double bar = bar_counts * std::floor(pulse->beat / bar_counts);
    const auto beat = static_cast<std::size_t>(pulse->beat - bar) + 1;
    cue(Doing::groove, repertoire.choose(last.pose, beat, pulse), bar);
  }

  void cue_request(const Move& move) {
    const bool in_time = pulse && pulse->bpm / 60 <= repertoire.fastest(move);
    cue(Doing::request, {&move, false, 0, static_cast<std::size_t>(move.beats)},
        in_time ? std::optional(std::round(pulse->beat)) : std::nullopt);
  }

  /// Returns whether it is still with the pulse that it was keeping to.
  bool keep_time(double step_s) {
    constexpr double settle_s = 0.12;
    constexpr double farthest_beats = 0.7;
    const double own_speed = pass.move->bpm / 60;
    CountFollower goal{place.beat + step_s * own_speed, own_speed};
    bool kept = !anchor;
    if (pulse && anchor) {
      goal.beats_per_s = pulse->bpm / 60;
      goal.beat = place.beat + step_s * goal.beats_per_s;
      kept = std::abs(pulse->beat - *anchor - goal.beat) < farthest_beats;
      if (kept) goal.beat = pulse->beat - *anchor;
    }
    place.advance(step_s, goal, settle_s, repertoire.fastest(*pass.move));
    if (!kept) anchor.reset();
    return anchor.has_value();
  }

  void plan_join() {
    next = pass;
    next.counts = std::min<std::size_t>(phrase_counts, pass.move->beats);
    if (phrase_counts == 0)
      next = repertoire.choose(pass.at(pass.counts).pose, 0,
                               doing == Doing::groove ? pulse : std::nullopt);
    join.emplace(pass, next);
  }

  PerformanceFrame play() {
    if (doing == Doing::request) return pass.at(place.beat);
    for (;;) {
      const auto share = static_cast<float>(place.beat - pass.counts + 1);
      if (share <= 0) return pass.at(place.beat);
      if (!join) plan_join();
      if (join && share < 1) return join->lead(pass.at(place.beat), share);
      place.beat -= pass.counts;
      if (anchor) *anchor += pass.counts;
      pass = next;
      join.reset();
      if (phrase_counts == 0)
        begin_phrase();
      else
        phrase_counts -= pass.counts;
    }
  }

  /// Downbeats are strong, and in heavy music so is the middle of the bar.
  void add_accent(PerformanceFrame& frame) const {
    constexpr float swell = 0.15f;
    if (doing != Doing::groove || !anchor) return;
    const double beat = *anchor + place.beat - anticipation_s * place.beats_per_s;
    const auto near = [&](double count) {
      return ramp(0.135f, 0.025f,
                  std::abs(std::remainder(beat - count, bar_counts)) / place.beats_per_s);
    };
    frame.accent = near(0) * ramp(0.2f, 0.35f, energy) + near(2) * ramp(0.7f, 0.85f, energy);
    using enum Bone;
    for (const Bone bone :
         {spine, chest, upper_chest, neck, head, left_upper_arm, right_upper_arm}) {
      Quat& rotation = frame.pose.rotations[bone];
      rotation =
          scale_rotation(rotation * glm::conjugate(usual.rotations[bone]), swell * frame.accent) *
          rotation;
    }
  }

  PerformanceFrame update(double step_s) {
    const bool in_time = keep_time(step_s);
    const bool over = (doing == Doing::request && place.beat >= pass.counts) ||
                      (doing == Doing::groove && !in_time) || (doing == Doing::idle && pulse);
    if (const Move* move = std::exchange(requested, nullptr))
      cue_request(*move);
    else if (over)
      cue_usual();

    PerformanceFrame frame = play();
    if (pulse) energy = std::lerp(energy, pulse->energy, catch_up(step_s, 0.2));
    usual = blend(usual, frame.pose, static_cast<float>(catch_up(step_s, 0.3)));
    add_accent(frame);
    if (handover) {
      frame = handover->next(step_s, frame);
      if (handover->done()) handover.reset();
    }
    dancing::clear_floor(body, frame.pose);
    // A shorter step would give the next handover more rounding than speed.
    if (step_s > 1e-4) {
      before = std::exchange(last, frame);
      last_step_s = step_s;
    }
    return frame;
  }
};

LiveDancer::LiveDancer(std::vector<Move> moves, const ChoreographyOptions& options)
    : state_(std::make_unique<State>(std::move(moves), options)) {}
LiveDancer::LiveDancer(LiveDancer&&) noexcept = default;
LiveDancer& LiveDancer::operator=(LiveDancer&&) noexcept = default;
LiveDancer::~LiveDancer() = default;

bool LiveDancer::request(std::string_view move_name) {
  State& state = *state_;
  const auto& moves = state.repertoire.moves();
  const auto move = std::ranges::find(moves, move_name, &Move::name);
  if (move == moves.end()) return false;
  const bool playing = state.doing == State::Doing::request && state.pass.move == &*move;
  state.requested = playing ? nullptr : &*move;
  return true;
}

PerformanceFrame LiveDancer::update(double step_s, std::optional<Pulse> pulse) {
  constexpr double longest_step_s = 2;
  if (pulse && !(std::abs(pulse->beat) < 1e12 && pulse->bpm > 0)) pulse.reset();
  if (pulse) {
    pulse->bpm = std::clamp(pulse->bpm, 20.f, 300.f);
    pulse->energy = pulse->energy > 0 ? std::min(pulse->energy, 1.f) : 0;
    pulse->beat += anticipation_s * pulse->bpm / 60;
  }
  state_->pulse = pulse;
  return state_->update(step_s > 0 ? std::min(step_s, longest_step_s) : 0);
}

bool LiveDancer::busy() const {
  return state_->doing != State::Doing::idle || state_->requested || state_->handover;
}

const Move& LiveDancer::move() const { return *state_->pass.move; }

}  // namespace baolero
