#include <algorithm>
#include <map>

#include "baolero/figure/signals.hpp"
#include "layer_names.hpp"

namespace baolero::figure {
namespace {

/// The segments from the body out to one.
using Chain = std::vector<Segment>;

Chain chain_to(Segment segment) {
  Chain chain{segment};
  while (chain[0] != Segment::body) chain.insert(chain.begin(), parent_of(chain[0]));
  return chain;
}

/// The middle of the end of a shape that is nearest to a point.
Vec2 near_end(std::span<const Vec2> points, Vec2 from) {
  const Vec2 tip =
      std::ranges::min(points, {}, [&](Vec2 point) { return glm::distance(point, from); });
  const float reach_px = 0.22f * glm::distance(tip, farthest(points, tip));
  Vec3 sum(0);
  for (const Vec2 point : points)
    if (glm::distance(point, tip) <= reach_px) sum += Vec3(point, 1);
  return Vec2(sum) / sum.z;
}

/// Hangs each layer from groups that turn at the joints. The groups go in wherever the file has
/// its layers, so its own groups still hide and tint what they hold.
class JointRigger {
 public:
  JointRigger(Cutout& cutout, std::span<const LayerRole> roles, bool loose_head)
      : cutout_(&cutout), roles_(roles), segments_(roles.size()), loose_head_(loose_head) {}

  void rig() {
    for (std::size_t i = 0; i < roles_.size(); ++i)
      if (cutout_->layers[i].image) segments_[i] = segment_of(roles_[i]);
    for (const Side side : both_sides)
      for (const auto limb : {arm_segment, leg_segment})
        close_gaps({limb(side, 0), limb(side, 1), limb(side, 2)});
    for (const Segment segment : all_segments) find_joint(segment);
    joints_[Segment::body] =
        has_legs() ? (joints_[Segment::thigh_left] + joints_[Segment::thigh_right]) / 2.f
                   : cutout_->origin_px;
    insert_groups();
    for (const auto& [layer, segment] : groups_) bind_group(layer, segment);
  }

 private:
  struct Levels {
    float low = std::numeric_limits<float>::max();
    float high = std::numeric_limits<float>::lowest();
  };

  bool has(Segment segment) const { return drawn_[segment]; }
  bool has_legs() const { return has(Segment::thigh_left) && has(Segment::thigh_right); }

  std::optional<Segment> segment_of(const LayerRole& role) const {
    const auto link = [&](Part first) {
      return static_cast<int>(role.part) - static_cast<int>(first);
    };
    if (role.part == Part::backdrop) return std::nullopt;
    if (role.part >= Part::head) return loose_head_ ? Segment::head : Segment::body;
    if (role.part >= Part::thigh && role.side)
      return role.part >= Part::arm ? arm_segment(*role.side, link(Part::arm))
                                    : leg_segment(*role.side, link(Part::thigh));
    if (role.part != Part::none || !loose_head_ || role.box.empty()) return Segment::body;
    const Bounds head =
        box_where(roles_, [](const LayerRole& other) { return other.part == Part::head; });
    return role.box.centre().y < head.high.y - 0.1f * head.size().y ? Segment::head : Segment::body;
  }

  /// A hand with no arm is the whole arm, and one with no forearm is part of its arm.
  void close_gaps(const std::array<Segment, 3>& limb) {
    for (const int link : {1, 2})
      if (!std::ranges::contains(segments_, limb[0]))
        std::ranges::replace(segments_, limb[link], limb[0]);
    if (!std::ranges::contains(segments_, limb[1]))
      std::ranges::replace(segments_, limb[2], limb[0]);
  }

  void find_joint(Segment segment) {
    std::array<std::vector<Vec2>, 2> found;
    std::optional<Vec2> given;
    for (std::size_t i = 0; i < roles_.size(); ++i) {
      if (segments_[i] != segment) continue;
      const CutoutLayer& layer = cutout_->layers[i];
      levels_[segment] = {std::min(levels_[segment].low, layer.rest.z),
                          std::max(levels_[segment].high, layer.rest.z)};
      drawn_[segment] = true;
      if (segment == Segment::head && roles_[i].part != Part::head) continue;
      auto& points = found[roles_[i].shows ? 0 : 1];
      points.insert(points.end(), roles_[i].points.begin(), roles_[i].points.end());
      if (!given && has_pivot(layer)) given = layer.pivot_px;
    }
    const auto& points = found[found[0].empty() ? 1 : 0];
    const Bounds box = box_of(points);
    Vec2& joint = joints_[segment];
    if (segment == Segment::body)
      joint = points.empty() ? Vec2(cutout_->origin_px.x, 0) : Vec2(box.centre().x, box.low.y);
    else if (given || points.empty())
      joint = given.value_or(joints_[parent_of(segment)]);
    else if (segment == Segment::head)
      joint = {box.centre().x, box.high.y - 0.08f * box.size().y};
    else if (parent_of(segment) != Segment::body)
      joint = near_end(points, joints_[parent_of(segment)]);
    else if (segment >= Segment::thigh_left)
      joint = near_end(points, {box.centre().x, box.low.y - 3 * box.size().y});
    else
      joint = near_end(points, joints_[has(Segment::head) ? Segment::head : Segment::body]);
  }

  /// What each layer must hang from: for a group, what all in it share.
  std::vector<std::optional<Chain>> find_chains() const {
    std::vector<std::optional<Chain>> chains(roles_.size());
    for (auto i = std::ssize(roles_) - 1; i >= 0; --i) {
      const CutoutLayer& layer = cutout_->layers[i];
      auto& own = chains[i];
      if (layer.image) own = segments_[i].transform(chain_to).value_or(Chain());
      if (!own || layer.parent == no_layer) continue;
      auto& above = chains[layer.parent];
      if (!above) above = own;
      above->erase(std::ranges::mismatch(*above, *own).in1, above->end());
    }
    return chains;
  }

  void insert_groups() {
    const auto chains = find_chains();
    std::vector<CutoutLayer> layers;
    std::vector<int> moved;
    std::vector<Chain> held;
    std::map<std::pair<int, Segment>, int> made;
    PerSegment<int> counts;
    for (CutoutLayer& layer : cutout_->layers) {
      const Chain wanted = chains[moved.size()].value_or(Chain());
      Chain& chain =
          held.emplace_back(layer.parent == no_layer ? Chain() : Chain(held[layer.parent]));
      int parent = layer.parent == no_layer ? no_layer : moved[layer.parent];
      while (chain.size() < wanted.size() &&
             std::equal(chain.begin(), chain.end(), wanted.begin())) {
        const Segment segment = chain.emplace_back(wanted[chain.size()]);
        const auto [place, is_new] = made.try_emplace({parent, segment}, layers.size());
        if (is_new) {
          const int count = ++counts[segment];
          layers.push_back(
              {.name = "@" + turn_name(segment) + (count > 1 ? " " + std::to_string(count) : ""),
               .parent = parent,
               .pivot_px = joints_[segment]});
          groups_.emplace_back(place->second, segment);
        }
        parent = place->second;
      }
      layer.parent = parent;
      moved.push_back(static_cast<int>(layers.size()));
      layers.push_back(std::move(layer));
    }
    cutout_->layers = std::move(layers);
    renumber(moved);
  }

  void renumber(std::span<const int> moved) const {
    const auto follow = [&](int& layer) { layer = layer == no_layer ? no_layer : moved[layer]; };
    for (CutoutLayer& layer : cutout_->layers) follow(layer.clip);
    for (Binding& binding : cutout_->bindings) follow(binding.layer);
    for (Swing& swing : cutout_->swings) follow(swing.layer);
    for (CutoutExpression& expression : cutout_->expressions)
      for (auto& setting : expression.layers) follow(setting.layer);
  }

  template <class Driver>
  void bind(const Driver& driver, int layer, Property property, std::vector<Vec2> points) const {
    cutout_->bindings.push_back(
        {need_parameter(*cutout_, driver), layer, property, std::move(points)});
  }

  void bind_group(int layer, Segment segment) const {
    const std::string name = turn_name(segment);
    const float most = segment > Segment::head ? 180 : 30;
    const Parameter turn{name, 0, -most, most};
    if (segment == Segment::body && !has_legs())
      // It rocks on its base, and only a little.
      bind(turn, layer, Property::rotation,
           {{-90, -9 * degree}, {-20, -5 * degree}, {20, 5 * degree}, {90, 9 * degree}});
    else
      bind(turn, layer, Property::rotation, {{0, 0}, {1, turn_unit(segment)}});
    const bool is_end = parent_of(parent_of(segment)) != Segment::body;
    if (segment != Segment::head && !is_end)
      need_parameter(*cutout_, {name + "_stretch", 1, 0.4f, 1});
    if (segment == Segment::body) bind_trunk(layer);
    if (segment > Segment::head) bind_limb(layer, segment, is_end);
  }

  void bind_trunk(int layer) const {
    bind(Signal::breath, layer, Property::scale_y, {{0, 1}, {1, 1.007f}});
    if (!std::ranges::contains(roles_, Part::mouth, &LayerRole::part))
      bind(Signal::mouth_open, layer, Property::scale_y, {{0, 1}, {1, 1.025f}});
    if (std::ranges::count(drawn_.values, true) == 1)
      bind(Signal::facing, layer, Property::scale_x, {{-1, -1}, {1, 1}});
  }

  void bind_limb(int layer, Segment segment, bool is_end) const {
    const bool is_arm = segment < Segment::thigh_left;
    const Parameter depth{turn_name(segment) + "_depth"};
    if (parent_of(segment) == Segment::body) {
      // In a turn both sides draw in, the nearer one most.
      const float out_px = joints_[segment].x - joints_[Segment::body].x;
      const float uneven_px = is_arm ? 0.15f * std::abs(out_px) : 0;
      bind(Signal::body_turn, layer, Property::x,
           {{-30, -0.25f * out_px - uneven_px}, {0, 0}, {30, -0.25f * out_px + uneven_px}});
      if (is_arm) bind(depth, layer, Property::z, step_at(-0.15f, behind_trunk(segment), 0));
    } else if (is_arm && !is_end) {
      const float front = std::max(levels_[Segment::head].high, levels_[Segment::body].high);
      bind(depth, layer, Property::z,
           step_at(0.2f, 0, std::max(front + 1 - levels_[segment].low, 0.f)));
    } else if (is_end && !is_arm) {
      bind(Signal::body_turn, layer, Property::skew, {{0, 0}, {30, 0.55f}});
    }
  }

  /// The change of z that takes an arm behind the trunk, unless long hair would then hide it.
  float behind_trunk(Segment upper) const {
    const float trunk = levels_[Segment::body].low;
    float nearest = levels_[upper].high;
    for (const Segment link : all_segments)
      if (chain_to(link).size() > 1 && chain_to(link)[1] == upper)
        nearest = std::max(nearest, levels_[link].high);
    const float change = std::min(trunk - 1 - nearest, 0.f);
    const float hair = levels_[Segment::head].low;
    return has(Segment::body) && (hair > trunk || hair < levels_[upper].low + change) ? change : 0;
  }

  Cutout* cutout_;
  std::span<const LayerRole> roles_;
  std::vector<std::optional<Segment>> segments_;
  bool loose_head_;
  PerSegment<bool> drawn_;
  PerSegment<Vec2> joints_;
  PerSegment<Levels> levels_;
  std::vector<std::pair<int, Segment>> groups_;
};

}  // namespace

void rig_joints(Cutout& cutout, std::span<const LayerRole> roles, bool loose_head) {
  if (std::ranges::none_of(all_segments,
                           [&](Segment segment) { return is_rigged(cutout, turn_name(segment)); }))
    JointRigger(cutout, roles, loose_head).rig();
}

}  // namespace baolero::figure
