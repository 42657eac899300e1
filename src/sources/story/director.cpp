#include <algorithm>
#include <ranges>

#include "baolero/core/limits.hpp"
#include "step_player.hpp"

namespace baolero::staging {
namespace {

float haste_of(Feeling mood) {
  constexpr float weary_haste = 0.8f;  // Times the usual speed.
  constexpr float angry_haste = 1.15f;
  if (mood == Feeling::sad || mood == Feeling::tired) return weary_haste;
  return mood == Feeling::angry ? angry_haste : 1;
}

/// Takes the cast through a plan, and adds what an action takes for granted.
class Director {
 public:
  explicit Director(const Production& production)
      : production_(production), blocking_(production, timeline_) {}

  StoryTimeline direct() {
    constexpr float closing_pause_s = 0.8f;
    const auto& actions = production_.plan->actions;
    timeline_.cues.emplace_back();
    for (std::size_t i = 0; i < actions.size() && timeline_.now_s() <= limits::max_story_s; ++i) {
      const bool strolls = i + 1 < actions.size() && is_stroll(actions[i], actions[i + 1]);
      run(actions[i], strolls ? &actions[i + 1] : nullptr);
      i += strolls ? 1 : 0;
    }
    timeline_.tracks[0].wait_until(timeline_.now_s() + closing_pause_s);
    blocking_.gather();
    return std::move(timeline_);
  }

 private:
  /// A walk of two who have just begun a stroll is more of that stroll.
  bool is_stroll(const PlannedAction& first, const PlannedAction& next) const {
    const auto& who = next.who;
    return walks_to(*production_.actions.at(first.name), Aim::ahead) &&
           next.shot == ShotKind::automatic &&
           (next.mood == first.mood || next.mood == Feeling::neutral) && next.name == "walk" &&
           next.place.empty() && who.size() == 2 && std::ranges::contains(who, first.who[0]) &&
           std::ranges::contains(who, first.whom);
  }

  /// An action of ours that the plan does not name, with no words or shots.
  void insert(const std::string& name, const PlannedAction& within, PerRole<int> actors,
              int prop = -1) {
    constexpr float inserted_haste = 1.15f;
    const auto found = production_.actions.find(name);
    if (found == production_.actions.end() || any_step(*found->second, &ActionStep::perform))
      return;
    StepPlayer player(production_, timeline_, blocking_, within, *found->second, actors, prop,
                      inserted_haste);
    if (actors[1] >= 0) blocking_.bring_out(actors[1], -1);
    player.play(player.action().prepare);
    player.play(player.action().interact);
    player.finish();
  }

  void stand_up(int actor, const PlannedAction& within) {
    if (timeline_.tracks[actor].stance != Stance::stand) insert("stand", within, {actor, -1});
  }

  /// The plan's, or else one of the kind that the action usually has. Each of several has their
  /// own.
  int choose_prop(const PlannedAction& planned, const Action& action, int role, int actor,
                  bool first) {
    if (action.props[role].empty()) return -1;
    const auto named = std::ranges::find(timeline_.props, planned.prop, &PropTrack::id);
    const bool is_named = !planned.prop.empty() && named != timeline_.props.end();
    std::string kind = is_named ? named->kind : action.props[role];
    const auto swap =
        std::ranges::find(action.swaps, kind, &std::pair<std::string, std::string>::first);
    if (is_named && first) {
      const auto prop = static_cast<int>(named - timeline_.props.begin());
      if (swap == action.swaps.end()) return prop;
      fetch_prop(planned, action, actor, prop);
    }
    if (swap != action.swaps.end()) kind = swap->second;
    const int held = timeline_.tracks[actor].prop;
    return held >= 0 && timeline_.props[held].kind == kind ? held : blocking_.add_prop(kind);
  }

  void fetch_prop(const PlannedAction& planned, const Action& action, int actor, int prop) {
    constexpr float max_x_m = 1.f;
    const bool picks_up = walks_to(action, Aim::prop);
    if (const int owner = timeline_.props[prop].owner; owner >= 0 && owner != actor && !picks_up)
      blocking_.bring_out(owner, prop);
    const PropPlacement now = timeline_.props[prop].places.back();
    if (now.holder != actor && (now.shown() || picks_up)) {
      stand_up(actor, planned);
      blocking_.bring_out(actor, -1);
    }
    if (now.holder >= 0 && now.holder != actor) {
      stand_up(now.holder, planned);
      insert("give", planned, {now.holder, actor}, prop);
    }
    if (now.holding.lies && !picks_up) insert("pick-up", planned, {actor, -1}, prop);
    if (!picks_up) blocking_.bring_out(actor, prop);
    if (!picks_up || now.holding.lies) return;
    // What is to be picked up has lain there since it was last seen.
    blocking_.bring_out(actor, -1);
    PropPlacement& last = timeline_.props[prop].places.back();
    const Vec3 before = timeline_.tracks[actor].footing.place;
    last.holding.lies = {{std::clamp(0.5f * before.x, -max_x_m, max_x_m), 0, props_z_m},
                         no_rotation,
                         Vec3(last.holding.thing->scale)};
  }

  StepPlayer cast_action(const PlannedAction& planned, const Action& action, PerRole<int> actors,
                         bool first, float haste) {
    // One who is to be helped up must be down.
    const auto rises = [&](int role) {
      return std::ranges::any_of(action.interact, [&](const ActionStep& step) {
        return step.stances[role] == Stance::stand;
      });
    };
    PerRole<int> props{-1, -1};
    for (int role = 0; role < 2 && actors[role] >= 0; ++role) {
      const int actor = actors[role];
      const Stance stance = timeline_.tracks[actor].stance;
      const bool stays = role == 1 && !action.for_two;
      if (role == 1 && rises(role) && stance != Stance::floor) {
        stand_up(actor, planned);
        insert("fall", planned, {actor, -1});
      } else if (!rises(role) && !stays &&
                 (!action.seated || (walks_to(action, Aim::seat) && !planned.place.empty()))) {
        stand_up(actor, planned);
      }
      props[role] = choose_prop(planned, action, role, actor, first && role == 0);
      if (props[role] >= 0) fetch_prop(planned, action, actor, props[role]);
    }
    StepPlayer player(production_, timeline_, blocking_, planned, action, actors, props[0], haste);
    for (int role = 0; role < 2 && actors[role] >= 0; ++role)
      if (props[role] < 0 && player.needs_hand(role)) blocking_.bring_out(actors[role], -1);
    blocking_.gather(std::span(actors).first(actors[1] < 0 ? 1 : 2));
    return player;
  }

  void speak(const PlannedAction& planned, float time_s) {
    time_s = std::max(time_s, spoken_s_);
    for (Utterance utterance : production_.speeches.at(&planned)) {
      utterance.start_s += time_s;
      spoken_s_ = utterance.start_s + utterance.duration_s;
      timeline_.captions.push_back(utterance);
      if (!planned.narrated)
        timeline_.tracks[production_.actor(planned.who[0])].lines.push_back(utterance);
    }
  }

  void run(const PlannedAction& planned, const PlannedAction* stroll) {
    constexpr float varied_haste = 0.06f;
    constexpr float long_stroll_m = 2;
    constexpr float short_stroll_m = 1;
    constexpr float least_loop_s = 0.7f;  // A loop repeats while more speech than this is left.
    const Action& action = *production_.actions.at(planned.name);
    const Feeling mood = planned.mood != Feeling::neutral
                             ? planned.mood
                             : find_feeling(action.mood).value_or(Feeling::neutral);
    const float start_s = timeline_.now_s();
    const int whom = production_.actor(planned.whom);
    std::vector<int> all;
    all.reserve(planned.who.size() + 1);
    for (const std::string& id : planned.who) all.push_back(production_.actor(id));
    const std::size_t doers = all.size();
    if (whom >= 0) all.push_back(whom);
    for (int actor = 0; actor < std::ssize(timeline_.tracks); ++actor) {
      Track& track = timeline_.tracks[actor];
      const bool in = std::ranges::contains(all, actor);
      const bool glad = mood == Feeling::happy || mood == Feeling::loving;
      track.moods.emplace_back(
          start_s, in && (actor != whom || action.for_two || glad) ? mood : Feeling::neutral);
      if (!in) track.gaze_keys.push_back({start_s, all[0]});
    }
    if (planned.shot != ShotKind::automatic)
      timeline_.cues.push_back(
          {start_s, planned.shot,
           planned.shot == ShotKind::reaction ? std::vector{all.back()} : all});
    else if (&planned != production_.plan->actions.data())
      timeline_.cues.push_back({start_s, ShotKind::two_shot, all});
    if (planned.narrated) speak(planned, start_s);

    // Those who do it together are a little apart in time, as people are.
    std::vector<StepPlayer> players;
    for (std::size_t i = 0; i < doers; ++i) {
      const float haste = haste_of(mood) * (1 + varied_haste * blocking_.vary());
      players.push_back(cast_action(planned, action, {all[i], i == 0 ? whom : -1}, i == 0, haste));
      players.back().stroll_m = stroll ? long_stroll_m : short_stroll_m;
      players.back().play(players.back().action().prepare);
    }
    blocking_.gather(all);
    const float begin_s = timeline_.tracks[all[0]].now_s();
    if (planned.shot == ShotKind::automatic && !walks_to(action, Aim::place))
      timeline_.cues.push_back({begin_s, ShotKind::two_shot, all});
    if (!planned.narrated) speak(planned, begin_s);
    if (stroll) speak(*stroll, begin_s);
    for (std::size_t i = 0; i < doers; ++i) {
      const Track& track = timeline_.tracks[all[i]];
      for (float before_s = -1;
           before_s < 0 || (action.loops && track.now_s() < spoken_s_ - least_loop_s &&
                            track.now_s() > before_s);) {
        before_s = track.now_s();
        players[i].play(players[i].action().interact);
      }
      players[i].finish();
    }
    timeline_.tracks[all[0]].wait_until(spoken_s_);
    blocking_.gather();
  }

  const Production& production_;
  StoryTimeline timeline_;
  Blocking blocking_;
  float spoken_s_ = 0;
};

}  // namespace

float StoryTimeline::now_s() const {
  return std::ranges::max(tracks | std::views::transform(&Track::now_s));
}

Holding StoryTimeline::holding(int actor) const {
  const Track& track = tracks[actor];
  return track.prop < 0 ? Holding() : Holding{props[track.prop].thing, track.turned_round};
}

StoryTimeline direct(const Production& production) { return Director(production).direct(); }

}  // namespace baolero::staging
