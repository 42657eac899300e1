#include <algorithm>
#include <map>
#include <set>

#include "baolero/figure/signals.hpp"
#include "layer_names.hpp"

namespace baolero::figure {
namespace {

/// Layers of one slot are alternatives. `none` holds whole faces and whole figures.
Part slot_of(const LayerRole& role) {
  if (role.part == Part::iris) return Part::eye;
  return role.part >= Part::mouth ? role.part : Part::none;
}

bool is_plain(const LayerRole& role) { return role.mood.empty() || role.mood == "neutral"; }

/// Whether it shows only in a blink, or only in speech.
bool is_passing(const LayerRole& role) {
  if (slot_of(role) == Part::eye) return role.opening > Opening::open;
  return role.part == Part::mouth && role.opening != Opening::none && role.opening != Opening::shut;
}

struct FaceRigger {
  Cutout& cutout;
  std::vector<LayerRole>& roles;

  void bind(Signal signal, int layer, Property property, std::vector<Vec2> points) const {
    cutout.bindings.push_back({need_parameter(cutout, signal), layer, property, std::move(points)});
  }

  template <class Test>
  std::vector<int> layers_where(Test test) const {
    std::vector<int> found;
    for (int i = 0; i < std::ssize(roles); ++i)
      if (!roles[i].spare && test(roles[i])) found.push_back(i);
    return found;
  }

  /// With nothing but open mouths, the least open of them is the one at rest.
  void find_resting_mouth() const {
    using enum Opening;
    std::set<Opening> drawn;
    for (const LayerRole& role : roles) {
      if (role.part != Part::mouth || !role.leads) continue;
      if (!is_passing(role)) return;
      drawn.insert(role.opening);
    }
    if (drawn.size() < 2) return;
    constexpr std::array narrowest_first{ih, half, ou, ee, oh, open, aa};
    const Opening resting = *std::ranges::find_first_of(narrowest_first, drawn);
    for (LayerRole& role : roles)
      if (role.part == Part::mouth && role.opening == resting) role.opening = shut;
  }

  /// "happy_closed" with no open eyes of its mood is how that mood looks, and no blink.
  void settle_openings() const {
    find_resting_mouth();
    std::set<std::pair<Part, std::string>> lasting;
    for (const LayerRole& role : roles)
      if (role.leads && !is_passing(role))
        lasting.insert({{slot_of(role), ""}, {slot_of(role), role.mood}});
    for (LayerRole& role : roles)
      if (is_passing(role) && !lasting.contains({slot_of(role), is_plain(role) ? "" : role.mood}))
        role.opening = Opening::none;
  }

  /// Of layers that mean the same, those that the file shows are used, or else the first.
  void drop_spares() const {
    std::map<std::tuple<Part, std::optional<Side>, std::string, Opening>, std::vector<int>> same;
    for (const int i :
         layers_where([](const LayerRole& role) { return role.names_mood || role.names_opening; }))
      same[{roles[i].part, roles[i].side, roles[i].mood, roles[i].opening}].push_back(i);
    const auto visible = [&](int i) { return cutout.layers[i].rest.visible; };
    for (const auto& [meaning, layers] : same) {
      const bool any_visible = std::ranges::any_of(layers, visible);
      for (const int i : layers) roles[i].spare = !visible(i) && (any_visible || i != layers[0]);
    }
    for (std::size_t i = 0; i < roles.size(); ++i)
      if (const int parent = cutout.layers[i].parent; parent != no_layer)
        roles[i].spare |= roles[parent].spare;
  }

  /// Leaves one mood showing in a slot, as a folder of pictures shows all of them at once.
  void show_one_mood(Part slot) const {
    const bool has_plain = std::ranges::any_of(roles, [&](const LayerRole& role) {
      const bool counts = slot == Part::none ? role.mood == "neutral" || slot_of(role) != Part::none
                                             : slot_of(role) == slot;
      return counts && role.shows && role.leads && is_plain(role) && !is_passing(role);
    });
    std::string kept;
    for (const int i : layers_where([&](const LayerRole& role) {
           return slot_of(role) == slot && role.names_mood && !is_plain(role) && !role.forced;
         })) {
      bool& visible = cutout.layers[i].rest.visible;
      if (visible && !has_plain && kept.empty()) kept = roles[i].mood;
      visible = visible && roles[i].mood == kept;
    }
  }

  CutoutExpression expression_for(const std::string& mood) const {
    CutoutExpression expression{.name = mood};
    std::set<std::pair<Part, bool>> drawn;
    for (const int i :
         layers_where([&](const LayerRole& role) { return role.names_mood && role.mood == mood; }))
      drawn.emplace(slot_of(roles[i]), is_passing(roles[i]));
    for (const int i : layers_where([](const LayerRole& role) { return !role.forced; })) {
      const LayerRole& role = roles[i];
      const bool is_default =
          mood != "neutral" && is_plain(role) && role.leads && slot_of(role) != Part::none;
      if ((role.names_mood || is_default) && drawn.contains({slot_of(role), is_passing(role)}))
        expression.layers.push_back({i, Property::visible, role.mood == mood ? 1.f : 0.f});
    }
    return expression;
  }

  void rig_moods() const {
    for (const Part slot : {Part::none, Part::mouth, Part::eye, Part::brow}) show_one_mood(slot);
    for (const int i : layers_where([](const LayerRole& role) { return role.names_mood; }))
      if (!std::ranges::contains(cutout.expressions, roles[i].mood, &CutoutExpression::name))
        cutout.expressions.push_back(expression_for(roles[i].mood));
  }

  /// Brows that have no picture for anger or sorrow are tilted.
  void rig_brows() const {
    if (is_rigged(cutout, "brow")) return;
    const auto brows =
        layers_where([](const LayerRole& role) { return role.part == Part::brow && role.leads; });
    int slant = -1;
    for (const int i : brows) {
      const auto side = roles[i].side;
      const float rise_px = (side ? 0.16f : 0.06f) * roles[i].box.size().x;
      if (!roles[i].box.empty()) bind(Signal::brow, i, Property::y, {{0, 0}, {1, -rise_px}});
      if (!side || !is_plain(roles[i])) continue;
      slant = need_parameter(cutout, {"brow_slant"});
      cutout.bindings.push_back(
          {slant, i, Property::rotation, {{0, 0}, {1, 20 * degree * outward(*side)}}});
    }
    for (const auto& [mood, value] : {std::pair("angry", -1.f), {"sad", 1.f}}) {
      if (slant < 0) break;
      auto found = std::ranges::find(cutout.expressions, mood, &CutoutExpression::name);
      if (found == cutout.expressions.end())
        found = cutout.expressions.insert(found, {.name = mood});
      found->parameters.push_back({slant, value, CutoutExpression::Mix::add});
    }
  }

  /// The openings that could show in a layer's place.
  std::set<Opening> openings_beside(const LayerRole& own) const {
    std::array<std::set<Opening>, 2> found;
    for (const LayerRole& role : roles)
      if (role.leads && !role.spare && is_passing(role) && slot_of(role) == slot_of(own)) {
        if (role.mood == own.mood) found[0].insert(role.opening);
        if (is_plain(role)) found[1].insert(role.opening);
      }
    return found[found[0].empty() ? 1 : 0];
  }

  /// From here on it is the bindings that hide them.
  void show_openings(Part slot) const {
    for (const int i : layers_where([&](const LayerRole& role) {
           return slot_of(role) == slot && role.names_opening && role.opening != Opening::none &&
                  (!role.names_mood || is_plain(role));
         }))
      cutout.layers[i].rest.visible = true;
  }

  void rig_eye(int layer) const {
    constexpr float shut_from = 0.72f;
    constexpr float half_from = 0.35f;
    const LayerRole& role = roles[layer];
    const Signal blink = role.side == Side::right ? Signal::blink_right : Signal::blink_left;
    const auto others = openings_beside(role);
    const bool can_shut = others.contains(Opening::shut);
    const auto show = [&](float from, bool beyond) {
      bind(blink, layer, Property::visible, step_at(from, beyond ? 0 : 1, beyond ? 1 : 0));
    };
    const bool is_shut = role.opening == Opening::shut;
    const bool has_half = others.contains(Opening::half);
    if (can_shut) show(shut_from, is_shut);
    if (has_half && !is_shut) show(half_from, role.opening == Opening::half);
    if (has_half || is_shut) return;
    // The lid comes down towards a line low in the eye.
    const Bounds eye = box_where(roles, [&](const LayerRole& other) {
      return slot_of(other) == Part::eye && other.side == role.side && !is_passing(other);
    });
    if (eye.empty()) return;
    const float least = can_shut ? 0.3f : 0.1f;
    const float line_px = std::lerp(eye.low.y, eye.high.y, 0.7f);
    bind(blink, layer, Property::scale_y, {{0, 1}, {1, least}});
    bind(blink, layer, Property::y,
         {{0, 0}, {1, (line_px - cutout.layers[layer].pivot_px.y) * (1 - least)}});
  }

  void rig_eyes() const {
    const auto eyes = layers_where(
        [](const LayerRole& role) { return slot_of(role) == Part::eye && role.leads; });
    const bool blinks = is_rigged(cutout, "blink_left") || is_rigged(cutout, "blink_right");
    const bool looks = is_rigged(cutout, "gaze_x");
    if (!blinks) show_openings(Part::eye);
    for (const int i : eyes) {
      const CutoutLayer& layer = cutout.layers[i];
      const bool carried = layer.parent != no_layer && cutout.layers[layer.parent].image &&
                           roles[layer.parent].part == Part::eye;
      if (!blinks && !carried) rig_eye(i);
      if (looks || roles[i].part != Part::iris || roles[i].box.empty()) continue;
      const Vec3 size = roles[i].box.size();
      const float reach_px = (layer.clip == no_layer ? 0.1f : 0.22f) * std::min(size.x, size.y);
      bind(Signal::gaze_x, i, Property::x, {{0, 0}, {1, reach_px}});
      bind(Signal::gaze_y, i, Property::y, {{0, 0}, {1, -0.7f * reach_px}});
    }
  }

  void rig_mouth(int layer) const {
    using enum Opening;
    // For each viseme, what stands in for it, the best first.
    constexpr auto stand_ins =
        std::to_array<std::array<Opening, 7>>({{aa, open, oh, ee, half, ih, ou},
                                               {ih, half, ee, open, aa, ou, oh},
                                               {ou, half, oh, open, aa, ih, ee},
                                               {ee, ih, open, aa, half, oh, ou},
                                               {oh, ou, open, aa, half, ee, ih}});
    const LayerRole& role = roles[layer];
    const auto others = openings_beside(role);
    if (others.empty()) {
      bind(Signal::mouth_open, layer, Property::scale_y, {{0, 1}, {1, 1.9f}});
      return;
    }
    std::vector<Vec2> points{{0, is_passing(role) ? 0 : 1}};
    for (const auto& choices : stand_ins)
      points.emplace_back(points.size(),
                          *std::ranges::find_first_of(choices, others) == role.opening);
    bind(Signal::viseme, layer, Property::visible, std::move(points));
    if (is_passing(role))
      bind(Signal::mouth_open, layer, Property::scale_y, {{0, 0.6f}, {0.6f, 1}, {1, 1}});
  }

  void rig_mouths() const {
    if (is_rigged(cutout, "viseme") || is_rigged(cutout, "mouth_open")) return;
    show_openings(Part::mouth);
    for (const int i :
         layers_where([](const LayerRole& role) { return role.part == Part::mouth && role.leads; }))
      rig_mouth(i);
  }
};

}  // namespace

void rig_face(Cutout& cutout, std::vector<LayerRole>& roles) {
  for (std::size_t i = 0; i < roles.size(); ++i) {
    CutoutLayer& layer = cutout.layers[i];
    layer.rest.visible |= roles[i].forced;
    const bool at_rest = layer.rest.scale == Vec2(1) && layer.rest.rotation == 0;
    if (roles[i].part >= Part::mouth && !roles[i].box.empty() && !has_pivot(layer) && at_rest)
      layer.pivot_px = roles[i].box.centre();
  }
  const FaceRigger rigger{cutout, roles};
  rigger.settle_openings();
  rigger.drop_spares();
  rigger.rig_moods();
  rigger.rig_brows();
  rigger.rig_eyes();
  rigger.rig_mouths();
}

}  // namespace baolero::figure
