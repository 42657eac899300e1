#include "step_player.hpp"

#include <algorithm>

namespace baolero::staging {
namespace {

bool same_spots(const IkGoal& a, const IkGoal& b) { return a.from == b.from && a.to == b.to; }

void mirror_step(ActionStep& step) {
  for (auto& pose : step.poses)
    if (pose) pose = mirror(*pose);
  if (!step.reaches) return;
  for (IkGoal& reach : *step.reaches)
    for (SpotOf* end : {&reach.from, &reach.to})
      if (end->spot < Spot::head_top) end->side = opposite(end->side);
}

/// What needs a partner or a prop that is not there is left out.
void drop_impossible(std::vector<IkGoal>& reaches, const Action& action, int roles) {
  const auto is_absent = [&](const SpotOf& end) {
    return end.role >= roles || (end.on_prop() && action.props[end.role].empty());
  };
  std::erase_if(reaches,
                [&](const IkGoal& reach) { return is_absent(reach.from) || is_absent(reach.to); });
}

}  // namespace

StepPlayer::StepPlayer(const Production& production, StoryTimeline& timeline, Blocking& blocking,
                       const PlannedAction& planned, Action action, PerRole<int> actors, int prop,
                       float haste)
    : production_(production),
      timeline_(timeline),
      blocking_(blocking),
      planned_(planned),
      action_(std::move(action)),
      actors_(actors),
      prop_(prop),
      haste_(haste) {
  const bool mirrored =
      action_.mirrors && roles() == 2 && track(0).footing.place.x > track(1).footing.place.x;
  for (auto* phase : {&action_.prepare, &action_.interact, &action_.finish})
    for (ActionStep& step : *phase) {
      if (mirrored) mirror_step(step);
      if (step.reaches) drop_impossible(*step.reaches, action_, roles());
    }
  for (int role = 0; role < roles(); ++role) look(role, Aim::partner);
}

bool StepPlayer::needs_hand(int role) const {
  const SpotOf hand{role, Spot::palm, Side::right};
  return any_step(action_, [&](const ActionStep& step) {
    const auto uses = [&](const IkGoal& reach) { return reach.from == hand || reach.to == hand; };
    return (step.perform && role == 0) ||
           (step.reaches && std::ranges::any_of(*step.reaches, uses));
  });
}

Holding StepPlayer::holding(int role) const {
  const bool lies = role == 0 && prop_ >= 0 && timeline_.props[prop_].places.back().holding.lies;
  return lies ? timeline_.props[prop_].places.back().holding : timeline_.holding(actors_[role]);
}

/// What the plan's place, or else the partner, is seen at.
Vec3 StepPlayer::sight() const {
  constexpr float face_heights = 0.8f;
  constexpr float far_x_m = 5;
  constexpr float far_y_m = 1.6f;
  constexpr float far_z_m = 1;
  if (const auto place = production_.place(planned_.place)) return place->sight;
  if (roles() == 2)
    return track(1).footing.place + y_axis * (face_heights * track(1).body->height_m());
  return {track(0).footing.place.x > 0 ? -far_x_m : far_x_m, far_y_m, far_z_m};
}

void StepPlayer::look(int role, Aim aim) {
  constexpr float audience_y_m = 1.1f;
  constexpr float audience_z_m = 5;
  GazeKey next{track(role).now_s()};
  if (aim == Aim::partner && roles() == 2) next.actor = actors_[1 - role];
  if (aim == Aim::prop) next.prop = prop_;
  if (aim == Aim::place) next.point = sight();
  if (aim == Aim::audience)
    next.point = Vec3(track(role).footing.place.x, audience_y_m, audience_z_m);
  track(role).gaze_keys.push_back(next);
}

void StepPlayer::cue(Focus focus) {
  if (focus == Focus::none || planned_.shot != ShotKind::automatic) return;
  Cue next{track(0).now_s(), ShotKind::two_shot, {present().begin(), present().end()}};
  if (focus == Focus::contact) next.kind = ShotKind::close;
  if (focus >= Focus::doer)
    next = {
        next.time_s, ShotKind::reaction, {focus == Focus::doer ? actors_[0] : present().back()}};
  if (planned_.who.size() == 1) timeline_.cues.push_back(next);
}

StepPlayer::Solved StepPlayer::wish_for(const PerRole<KeyPose>& wishes,
                                        std::span<const IkGoal> reaches) const {
  Solved wish;
  for (int role = 0; role < roles(); ++role) {
    const bool uses_prop = std::ranges::any_of(reaches, [&](const IkGoal& reach) {
      return std::ranges::any_of(std::array{reach.from, reach.to}, [&](const SpotOf& end) {
        return end.role == role && (end.on_prop() || end == SpotOf{role});
      });
    });
    const Track& own = track(role);
    wish.participants.push_back({own.body, own.footing, own.suited(wishes[role], !uses_prop),
                                 holding(role), false, false, own.stance != Stance::stand});
    wish.participants.back().unwilling = role == 1 && action_.unwilling;
  }
  for (const IkGoal& reach : reaches) {
    const auto known = std::ranges::find_if(
        last_.links, [&](const Link& link) { return same_spots(link.reach, reach); });
    const auto end = [&](const SpotOf& name) {
      return find_end(name, *track(name.role).body, holding(name.role));
    };
    const bool lacks_prop = (reach.from.on_prop() && !holding(reach.from.role).thing) ||
                            (reach.to.on_prop() && !holding(reach.to.role).thing);
    if (!lacks_prop)
      wish.links.push_back(
          {reach,
           known == last_.links.end() ? std::array{end(reach.from), end(reach.to)} : known->ends,
           known != last_.links.end()});
  }
  return wish;
}

const StepPlayer::Solved& StepPlayer::solve(const ActionStep& step) {
  if (!step.reaches && !step.poses[0] && !step.poses[1] && !last_.participants.empty())
    return last_;
  const auto [known, fresh] = solved_.try_emplace(step.id, wish_for(wishes_, reaches_));
  if (fresh)
    solve_meeting(known->second.participants, known->second.links,
                  touching_.empty() ? std::span<const Participant>() : last_.participants);
  return last_ = known->second;
}

/// Touches that go on are lengthened, the others end, and new ones begin.
void StepPlayer::note_touches(const std::vector<Link>& links, float begin_s, float end_s) {
  constexpr float head_lag_s = 0.07f;
  std::vector<std::size_t> now;
  for (const std::size_t touch : touching_) timeline_.touches[touch].end_s = end_s;
  for (const Link& link : links) {
    if (!is_touch(link.reach)) continue;
    const auto old = std::ranges::find_if(touching_, [&](std::size_t i) {
      const Link& before = timeline_.touches[i].link;
      return same_spots(before.reach, link.reach) &&
             before.ends[1].skin.position == link.ends[1].skin.position;
    });
    now.push_back(old == touching_.end() ? timeline_.touches.size() : *old);
    if (old == touching_.end()) {
      // A head trails its body, and no arm makes up for that.
      const float late_s = link.reach.from.spot == Spot::mouth ? head_lag_s : 0;
      Touch& touch = timeline_.touches.emplace_back(
          Touch{.action = &planned_, .link = link, .begin_s = begin_s, .from_s = end_s + late_s});
      for (const int end : {0, 1}) {
        const int role = link.ends[end].name.role;
        touch.actors[end] = actors_[role];
        touch.holdings[end] = holding(role);
        if (link.ends[end].name.on_prop()) touch.props[end] = role == 0 ? prop_ : track(role).prop;
      }
    }
    timeline_.touches[now.back()].to_s = end_s;
  }
  touching_ = now;
}

void StepPlayer::pose(const ActionStep& step) {
  constexpr float stoop_s = 1.3f;  // For a stoop of one leg length.
  constexpr float free_stoop_legs = 0.05f;
  constexpr float high_seat_legs = 0.1f;
  constexpr float hop_m = 0.12f;
  const float begin_s = track(0).now_s();
  float duration_s = step.duration_s / haste_;
  for (int role = 0; role < roles(); ++role)
    if (const auto stance = step.stances[role];
        stance && (track(role).stance == Stance::stand || stance == Stance::stand))
      blocking_.take_stance(actors_[role], *stance);
  Solved now = reaches_.empty() ? wish_for(wishes_, {}) : solve(step);
  if (reaches_.empty() && roles() == 2 && overlap_m(now.participants, false) > max_overlap_m)
    solve_meeting(now.participants, {});
  // A stoop that the action did not foresee takes longer.
  for (int role = 0; role < roles(); ++role) {
    const float foreseen = std::abs(wishes_[role].hips.y - standing().hips.y);
    const float change =
        std::abs(now.participants[role].key.hips.y - track(role).keys.back().hips.y);
    if (!step.stances[role])
      duration_s = std::max(
          duration_s, stoop_s * std::sqrt(std::max(change - foreseen - free_stoop_legs, 0.f)));
  }
  for (int role = 0; role < roles(); ++role) {
    Track& own = track(role);
    KeyPose key = now.participants[role].key;
    if (own.prop >= 0) key.fingers[Side::right] = own.carry.fingers[Side::right];
    // One whose feet leave or reach the floor from a high seat hops.
    const float rise = std::max(key.hips.y, own.keys.back().hips.y);
    if (step.stances[role] && rise > high_seat_legs && own.seat.hips.y > high_seat_legs) {
      KeyPose top = standing();
      top.hips = {0, rise + hop_m / own.body->leg_m(), own.seat.hips.z / 2};
      top.feet.values.fill({0.15f, top.hips.y + 0.2f, top.hips.z + 0.2f, 0});
      top.arms = key.arms;
      own.add(duration_s / 2, top);
    }
    own.add(begin_s + duration_s - own.now_s(), key);
  }
  note_touches(now.links, begin_s, begin_s + duration_s);
  for (const std::size_t i : touching_)
    if (Touch& touch = timeline_.touches[i]; step.shakes > 0)
      std::tie(touch.shakes, touch.shake_from_s, touch.shake_to_s) =
          std::tuple(step.shakes, begin_s, begin_s + duration_s);
}

/// A prop goes at once to the one who grasps it.
void StepPlayer::pass_props(const ActionStep& step) {
  constexpr float release_s = 0.5f;
  if (step.grasp == PerRole<bool>() && step.release == PerRole<bool>()) return;
  for (int role = 0; role < roles(); ++role)
    if (const Holding from = holding(0);
        step.grasp[role] && from.thing && prop_ >= 0 && track(role).prop < 0)
      blocking_.hand_to(actors_[role], prop_, !from.lies && !from.turned_round);
  for (int role = 0; role < roles(); ++role)
    if (step.release[role]) blocking_.put_away(actors_[role]);
  // What was solved for the prop where it was no longer holds.
  for (const std::size_t touch : std::exchange(touching_, {}))
    timeline_.touches[touch].end_s = track(0).now_s() + release_s;
  reaches_.clear();
  solved_.clear();
  last_ = {};
}

void StepPlayer::play(const ActionStep& step) {
  cue(step.focus);
  for (int role = 0; role < roles(); ++role) {
    if (const std::optional<Aim> aim = step.look[role]) look(role, *aim);
    wishes_[role] = step.poses[role].value_or(wishes_[role]);
  }
  if (std::ranges::any_of(step.walk_to, [](Aim aim) { return aim != Aim::none; })) solved_.clear();
  walk(step);
  reaches_ = step.reaches.value_or(reaches_);
  if (step.duration_s > 0) pose(step);
  pass_props(step);
  if (step.perform) perform();
  blocking_.gather(present());
}

void StepPlayer::play(std::span<const ActionStep> steps) {
  for (const ActionStep& step : steps) play(step);
}

void StepPlayer::finish() {
  constexpr float settle_s = 0.55f;
  play(action_.finish);
  const bool posed = std::ranges::any_of(
      action_.interact, [](const ActionStep& step) { return step.duration_s > 0; });
  if (!reaches_.empty() || (posed && action_.finish.empty()))
    play(ActionStep{.duration_s = settle_s,
                    .poses = {standing(), standing()},
                    .reaches = std::vector<IkGoal>()});
}

}  // namespace baolero::staging
