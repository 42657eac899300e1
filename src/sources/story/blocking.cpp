#include "blocking.hpp"

#include <algorithm>

#include "meeting.hpp"

namespace baolero::staging {
namespace {

constexpr float max_inward_deg = 30;

/// Towards the middle of the stage, and a little to the audience.
float inward_heading(Vec3 place) {
  return -std::clamp(place.x, -1.f, 1.f) * max_inward_deg * degree;
}

/// The hips of one who sits are so far above what they sit on.
float seat_depth_m(const Physique& body) {
  constexpr float thigh_girths = 1.1f;
  const auto& rest = body.walker().rest;
  if (body.avatar().soft_body) return rest[Bone::hips].y - body.extent().low.y;
  return rest[Bone::hips].y - rest[Bone::left_upper_leg].y +
         thigh_girths * body.girth_m(Bone::left_upper_leg);
}

/// From a seat's edge to the feet of one who stands with their back to it.
float seat_room_m(const Physique& body, const Place& seat) {
  constexpr float knee_room_legs = 0.22f;
  constexpr float body_room_m = 0.02f;
  const bool clears = body.extent().low.y > seat.position.y;
  return clears ? knee_room_legs * body.leg_m() : body_room_m - body.extent().low.z;
}

}  // namespace

Blocking::Blocking(const Production& production, StoryTimeline& timeline)
    : production_(production), timeline_(timeline), random_(production.plan->seed) {
  constexpr float opening_pause_s = 0.4f;
  place_cast();
  place_props();
  for (Track& track : timeline_.tracks) {
    track.add(0, track.suited(standing()));
    track.wait_until(opening_pause_s);
  }
}

float Blocking::vary() { return static_cast<float>(random_() % 2001) / 1000 - 1; }

void Blocking::place_cast() {
  constexpr float front_x_m = 0.62f;
  constexpr float back_x_m = 1.75f;
  constexpr float varied_share = 0.15f;
  constexpr float back_row_m = 0.3f;  // How far upstage the third and fourth stand.
  const auto& cast = production_.plan->cast;
  // The first waits on the right or the left, and the second is across from them.
  const float side = production_.plan->seed % 2 == 0 ? 1 : -1;
  for (std::size_t i = 0; i < cast.size(); ++i) {
    const auto actor = static_cast<int>(i);
    const float out =
        cast.size() == 1 ? 0 : side * std::array{front_x_m, -front_x_m, back_x_m, -back_x_m}.at(i);
    const Vec3 home(out * (1 + varied_share * vary()), 0, i < 2 ? actors_z_m : -back_row_m);
    timeline_.tracks.push_back(
        {.body = &production_.bodies[i], .footing = {home, inward_heading(2.f * home)}});
    const auto seat =
        cast[i].place.starts_with("seat") ? seat_for(actor, cast[i].place) : std::nullopt;
    Footing& footing = timeline_.tracks[i].footing;
    if (seat)
      footing = *seat;
    else if (!cast[i].place.empty())
      footing = goal_for(actor, cast[i].place);
    else
      footing.place = clear_place(actor, home);
    if (timeline_.tracks[i].offstage()) footing.heading = heading_along(-footing.place);
    if (cast[i].place.starts_with("seat")) take_stance(actor, Stance::seat);
  }
}

void Blocking::place_props() {
  constexpr float spacing_m = 0.45f;
  int lying = 0;
  for (const PlannedProp& planned : production_.plan->props) {
    const int prop = add_prop(planned.kind);
    timeline_.props[prop].id = planned.id;
    PropPlacement& first = timeline_.props[prop].places[0];
    const int holder = production_.actor(planned.holder);
    timeline_.props[prop].owner = holder;
    if (holder >= 0 && timeline_.tracks[holder].prop < 0) hand_to(holder, prop, false);
    if (holder >= 0) continue;
    const Vec3 place(spacing_m * ((lying + 1) >> 1) * (lying % 2 == 0 ? -1 : 1), 0, props_z_m);
    first.holding.lies = {place, no_rotation, Vec3(first.holding.thing->scale)};
    ++lying;
  }
}

void Blocking::gather(std::span<const int> actors) {
  float time_s = actors.empty() ? timeline_.now_s() : 0;
  for (const int actor : actors) time_s = std::max(time_s, timeline_.tracks[actor].now_s());
  for (int actor = 0; actor < std::ssize(timeline_.tracks); ++actor)
    if (actors.empty() || std::ranges::contains(actors, actor))
      timeline_.tracks[actor].wait_until(time_s);
}

void Blocking::walk(int actor, const Footing& goal, const Gait& gait) {
  constexpr float prop_radius_m = 0.03f;
  std::vector<Bounds> obstacles =
      production_.set ? production_.set->furniture : std::vector<Bounds>();
  std::erase_if(obstacles, [&](const Bounds& box) {
    return box.low.y > timeline_.tracks[actor].body->height_m();
  });
  const auto add = [&](Vec3 place, float radius_m) {
    obstacles.push_back({place - radius_m, place + radius_m});
  };
  for (const Track& other : timeline_.tracks)
    if (&other != &timeline_.tracks[actor] && !gait.pose) {
      add(other.footing.place, other.radius_m());
      if (other.stance != Stance::stand)
        add(other.footing.ahead(other.seat.hips.z * other.body->leg_m()), other.radius_m());
    }
  for (const PropTrack& prop : timeline_.props)
    if (const auto& lies = prop.places.back().holding.lies) add(lies->translation, prop_radius_m);
  go_to(timeline_.tracks[actor], goal, obstacles, gait);
}

bool Blocking::is_clear(Vec3 place, float radius_m, std::span<const int> except) const {
  constexpr float gap_m = 0.1f;
  for (int other = 0; other < std::ssize(timeline_.tracks); ++other)
    if (const Track& track = timeline_.tracks[other];
        !std::ranges::contains(except, other) &&
        glm::distance(track.footing.place, place) < radius_m + track.radius_m() + gap_m)
      return false;
  return true;
}

Vec3 Blocking::clear_place(int actor, Vec3 place) const {
  constexpr float search_step_m = 0.15f;
  constexpr float wings_x_m = 3;
  for (int tries = 0;; ++tries) {
    // Beside is better than in front, where one would hide the other.
    const float aside_m = search_step_m * ((tries + 1) >> 1) * (tries % 2 == 0 ? -1 : 1);
    const bool offstage = std::abs(place.x) > wings_x_m;
    const Vec3 tried = place + (offstage ? z_axis * (search_step_m * tries) : x_axis * aside_m);
    if (is_clear(tried, timeline_.tracks[actor].radius_m(), std::array{actor})) return tried;
  }
}

void Blocking::enter(int actor) {
  constexpr float alone_x_m = 0.3f;
  constexpr float joining_x_m = 0.9f;
  const Track& track = timeline_.tracks[actor];
  if (!track.offstage()) return;
  const bool alone = std::ranges::all_of(timeline_.tracks, &Track::offstage);
  const Vec3 place = clear_place(
      actor,
      {std::copysign(alone ? alone_x_m : joining_x_m, track.footing.place.x), 0, actors_z_m});
  walk(actor, {place, inward_heading(2.f * place)});
}

void Blocking::turn_to(int actor, Vec3 point) {
  constexpr float max_cheats = 1.5f;    // How far one may turn to the audience, times `cheat_rad`.
  constexpr float least_turn_deg = 18;  // A smaller turn is not worth a step.
  const Track& track = timeline_.tracks[actor];
  const float straight = heading_along(point - track.footing.place);
  const float heading =
      straight - std::clamp(straight, -max_cheats * cheat_rad, max_cheats * cheat_rad);
  if (track.stance == Stance::stand &&
      std::abs(wrap_angle(heading - track.footing.heading)) > least_turn_deg * degree)
    walk(actor, {track.footing.place, heading});
}

PerRole<Footing> Blocking::pair_up(PerRole<int> actors, float gap, bool beside) const {
  constexpr float entry_x_m = 0.5f;
  constexpr float max_x_m = 1.6f;
  constexpr float middle_z_m = 0.3f;
  constexpr float max_from_middle_m = 0.8f;
  constexpr float search_step_m = 0.2f;
  constexpr float beside_turn_deg = 6;
  const Track& a = timeline_.tracks[actors[0]];
  const Track& b = timeline_.tracks[actors[1]];
  const auto reach_m = [&](const Track& track) {
    return track.body->extent().high[beside ? 0 : 2];
  };
  const float apart_m =
      reach_m(a) + reach_m(b) + gap * std::max(a.body->height_m(), b.body->height_m());
  const float side = a.footing.place.x < b.footing.place.x ? -1 : 1;
  if (b.stance == Stance::floor)
    return {{{b.footing.ahead(apart_m), b.footing.heading + pi}, b.footing}};

  Vec3 there = b.footing.place;
  // One who talks to a sitter stands to the side, and hides them from nobody.
  const Vec3 way = b.stance == Stance::seat ? Vec3(side * 0.93f, 0, 0.37f) : x_axis * side;
  if (b.stance == Stance::stand) {
    there = {b.offstage() ? -side * entry_x_m : std::clamp(there.x, -max_x_m, max_x_m), 0,
             std::abs(there.z - middle_z_m) < max_from_middle_m ? there.z : actors_z_m};
    while (!is_clear(there, b.radius_m(), actors) ||
           !is_clear(there + way * apart_m, a.radius_m(), actors))
      there.z += search_step_m;
  }
  const float facing = beside ? beside_turn_deg * degree : pi / 2 - cheat_rad;
  return {{{there + way * apart_m, -side * facing}, {there, side * facing}}};
}

Footing Blocking::goal_for(int actor, const std::string& place) {
  constexpr float across_x_m = 1.3f;
  constexpr float varied_m = 0.2f;
  constexpr float min_z_m = -0.3f;
  constexpr float max_z_m = 0.9f;
  constexpr float before_seat_m = 0.45f;
  const Footing& now = timeline_.tracks[actor].footing;
  const float side = now.place.x > 0 ? 1 : -1;
  const Vec3 across(-side * (across_x_m + varied_m * vary()), 0,
                    std::clamp(now.place.z, min_z_m, max_z_m));
  Place goal = production_.place(place).value_or(Place{across, inward_heading(across)});
  if (place == "offstage") goal = {goal.position * Vec3(side, 1, 1), side * pi / 2};
  if (goal.position.y > 0)
    goal.position = Footing{flatten(goal.position), goal.heading}.ahead(before_seat_m);
  return {clear_place(actor, goal.position), goal.heading};
}

std::vector<Place> Blocking::seats() const {
  std::vector<Place> found;
  if (production_.set && production_.set->places.contains("seat"))
    for (const auto& [name, place] : production_.set->places)
      if (name.starts_with("seat") && place.position.y > 0) found.push_back(place);
  return found;
}

std::optional<Footing> Blocking::seat_for(int actor, const std::string& place) const {
  const Track& track = timeline_.tracks[actor];
  const Vec3 wanted = place == "seat"
                          ? track.footing.place
                          : production_.place(place).value_or(Place{track.footing.place}).position;
  // A place that is no seat is sat at on the floor.
  std::vector<Place> near =
      place.empty() || place.starts_with("seat") ? seats() : std::vector<Place>();
  std::ranges::stable_sort(near, {},
                           [&](const Place& seat) { return glm::distance(seat.position, wanted); });
  for (const Place& seat : near) {
    const Vec3 before =
        Footing{flatten(seat.position), seat.heading}.ahead(seat_room_m(*track.body, seat));
    if (!track.body->avatar().four_legged && is_clear(before, 0, std::array{actor}))
      return Footing{before, seat.heading};
  }
  return std::nullopt;
}

void Blocking::take_stance(int actor, Stance stance) {
  constexpr float at_seat_m = 0.01f;        // How near one must be to where a sitter stands.
  constexpr float floor_back_legs = 0.84f;  // How far behind the feet one sits on the floor.
  constexpr float soft_lean_share = 0.4f;
  constexpr float soft_back_share = 0.35f;  // Of a soft body's depth, behind the seat's edge.
  constexpr float seat_back_legs = 0.3f;
  constexpr float dangling_drop_legs = 0.38f;
  Track& track = timeline_.tracks[actor];
  const Physique& body = *track.body;
  const float leg_m = body.leg_m();
  const std::vector<Place> all = seats();
  const auto seat = std::ranges::find_if(all, [&](const Place& each) {
    return glm::distance(track.footing.ahead(-seat_room_m(body, each)), flatten(each.position)) <
           at_seat_m;
  });
  track.stance = stance == Stance::seat && seat == all.end() ? Stance::floor : stance;
  if (stance == Stance::stand) return;

  const float drop =
      (seat_depth_m(body) - body.walker().rest[Bone::hips].y) / leg_m - unbend_legs.y;
  KeyPose& key = track.seat = standing();
  if (track.stance == Stance::floor) {
    const float lean = body.avatar().soft_body ? soft_lean_share : 1;
    key.hips = {0, drop, -floor_back_legs};
    key.pelvis.x = -24 * degree * lean;
    key.spine.x = 22 * degree * lean;
    key.arms.values.fill(Vec4(-58, -30, -30, 18) * degree);
    key.wrists.values.fill(Vec3(45, 0, 0) * degree);
    return;
  }
  const float back_m =
      body.avatar().soft_body ? soft_back_share * body.extent().size().z : seat_back_legs * leg_m;
  key.hips = {0, drop + seat->position.y / leg_m, -(seat_room_m(body, *seat) + back_m) / leg_m};
  key.spine.x = 4 * degree;
  key.arms.values.fill(Vec4(-62, 55, 5, 42) * degree);
  key.wrists.values.fill(Vec3(10, -45, 0) * degree);
  // Legs that do not reach the floor hang over the edge.
  if (key.hips.y > -dangling_drop_legs)
    key.feet.values.fill({0.15f, key.hips.y + 0.46f, key.hips.z + 0.62f, 0});
}

int Blocking::add_prop(const std::string& kind) {
  const SizedProp* thing = &production_.things.at(kind);
  timeline_.props.push_back({"", kind, thing, {{.time_s = -1, .holding = {thing}}}});
  return static_cast<int>(timeline_.props.size()) - 1;
}

void Blocking::hand_to(int actor, int prop, bool turned_round) {
  constexpr float grip_curl = 0.6f;
  constexpr float open_radius_heights = 0.065f;  // A thicker prop is held in a flat hand.
  constexpr float closed_radius_heights = -0.01f;
  Track& track = timeline_.tracks[actor];
  const Holding holding{timeline_.props[prop].thing, turned_round};
  timeline_.props[prop].places.push_back({track.keys.empty() ? -1 : track.now_s(), actor, holding});
  timeline_.props[prop].owner = actor;
  track.prop = prop;
  track.turned_round = turned_round;

  Participant participant{track.body, {}, standing(), holding};
  participant.key.arms[Side::right] = Vec4(-66, 22, 14, 72) * degree;
  solve_meeting({&participant, 1}, {});
  track.carry = participant.key;
  const float thickness = holding.used().radius_m * holding.thing->scale / track.body->height_m();
  track.carry.fingers[Side::right] =
      Vec4(grip_curl * ramp(open_radius_heights, closed_radius_heights, thickness));
}

void Blocking::put_away(int actor) {
  Track& track = timeline_.tracks[actor];
  if (track.prop < 0) return;
  PropTrack& prop = timeline_.props[std::exchange(track.prop, -1)];
  if (prop.places.back().holder == actor) prop.places.push_back({track.now_s(), -1, {prop.thing}});
}

void Blocking::bring_out(int actor, int prop) {
  constexpr float reach_s = 0.35f;
  constexpr float swap_s = 0.15f;
  Track& track = timeline_.tracks[actor];
  if (track.prop == prop) return;
  KeyPose behind = standing();
  behind.arms[Side::right] = Vec4(-60, -55, -70, 50) * degree;
  behind.spine.y = -10 * degree;
  track.add(reach_s, track.suited(behind, false));
  put_away(actor);
  if (prop >= 0) hand_to(actor, prop, false);
  track.wait_until(track.now_s() + swap_s);
  track.add(reach_s, track.suited(standing()));
}

}  // namespace baolero::staging
