
#include "baolero/core/viterbi.hpp"
#include "steps.hpp"

namespace baolero::capture {
namespace {

/// What it costs to overrule the model for a second, against the squared metres of the jumps that
/// this saves. Only a short swap pays, so a real turn, which never jumps back, is left alone.
constexpr float overrule_cost_per_s = 0.22f;
/// A jump counts for no more than this, so that a cut cannot pay for a swap.
constexpr float max_jump_m2 = 0.12f;
/// The model turns a body over between two frames. Anything more gradual is a real spin.
constexpr float least_flip = 80 * degree;

struct Group {
  Mark first, last;          ///< The landmarks that swap together.
  std::array<Mark, 2> keys;  ///< The pairs that show it.
  bool may_turn_over;
};

/// The states of a frame. When the model takes front for back, depth is mirrored too.
constexpr int as_given = 0;
constexpr int turned_over = 2;

Landmark corrected(const Landmarks& marks, Mark mark, int state) {
  if (state == as_given) return marks[mark];
  Landmark result = marks[mirror_mark(mark)];
  if (state == turned_over) result.world.z = -result.world.z;
  return result;
}

void fix_group(const std::vector<Sighting*>& found, const Group& group) {
  const auto marks_at = [&](std::size_t t) -> Landmarks& { return found[t]->marks.operator*(); };
  const auto place = [&](std::size_t t, int state, Mark mark) {
    return corrected(marks_at(t), mark, state).world * Vec3(1, 1, 0.6f);
  };
  const auto shoulders = [&](std::size_t t) {
    return marks_at(t)[Mark::left_shoulder].world - marks_at(t)[Mark::right_shoulder].world;
  };
  const auto states = cheapest_path<3>(found.size(), [&](std::size_t t, int from, int to) {
    if (to == turned_over && !group.may_turn_over) return std::numeric_limits<float>::infinity();
    const std::size_t before = t > 0 ? t - 1 : t;
    const auto step_s = static_cast<float>(found[t]->time_s - found[before]->time_s);
    // A swap at either end of the track saves one jump only, and could as well be the truth.
    float cost = to == as_given ? 0 : overrule_cost_per_s * (t > 0 ? step_s : 0.05f);
    if (step_s > 0.25f) return cost;
    if (group.may_turn_over && from != to &&
        angle_between(shoulders(before), shoulders(t)) < least_flip)
      return std::numeric_limits<float>::infinity();
    for (const Mark key : group.keys) {
      for (const Mark mark : {key, mirror_mark(key)}) {
        const Vec3 jump = place(t, to, mark) - place(before, from, mark);
        cost += std::min(glm::dot(jump, jump), max_jump_m2);
      }
    }
    return cost;
  });

  for (std::size_t t = 0; t < found.size(); ++t) {
    if (states[t] == as_given) continue;
    const Landmarks original = marks_at(t);
    for (const Mark mark : all_marks) {
      if (mark < group.first || mark > group.last) continue;
      marks_at(t)[mark] = corrected(original, mark, states[t]);
      marks_at(t)[mark].visibility *= 0.8f;  // The model was confused here.
    }
  }
}

}  // namespace

LandmarkTrack fix_swaps(LandmarkTrack track) {
  using enum Mark;
  std::vector<Sighting*> found;
  for (Sighting& sighting : track.sightings)
    if (sighting.marks) found.push_back(&sighting);
  fix_group(found, {nose, right_toe, {left_shoulder, left_hip}, true});
  fix_group(found, {left_knee, right_toe, {left_knee, left_ankle}, false});
  fix_group(found, {left_elbow, right_thumb, {left_elbow, left_wrist}, false});
  return track;
}

}  // namespace baolero::capture
