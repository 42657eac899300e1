#include "baolero/figure/rig_by_names.hpp"

#include <algorithm>

#include "baolero/figure/signals.hpp"
#include "layer_names.hpp"

namespace baolero {
namespace figure {
namespace {

bool is_skull(const LayerRole& role) { return role.part == Part::head && role.mood.empty(); }

/// A head can turn on its neck only if the body's picture has no head of its own behind it.
bool has_loose_head(std::span<const LayerRole> roles) {
  const Bounds head = box_where(roles, is_skull);
  const auto is_behind_face = [&](Vec2 point) {
    return glm::length((point - Vec2(head.centre())) / Vec2(head.size())) < 0.15f;
  };
  const auto is_trunk = [](const LayerRole& role) { return role.part == Part::body && role.shows; };
  return !head.empty() && std::ranges::none_of(roles, [&](const LayerRole& role) {
    return (is_trunk(role) || (role.part == Part::none && role.shows && !role.box.empty() &&
                               role.box.high.y > head.high.y + head.size().y / 2 &&
                               std::ranges::none_of(roles, is_trunk))) &&
           std::ranges::any_of(role.points, is_behind_face);
  });
}

/// How far in front of the head's outline a part is, in widths of the head.
float standing_out(const LayerRole& role) {
  if (role.part == Part::hair)
    return std::array{0.f, 0.05f, 0.025f, -0.025f}[static_cast<int>(role.row)];
  if (role.part == Part::nose) return 0.135f;
  if (role.part == Part::ear) return -0.02f;
  return role.part >= Part::expressions ? 0.11f : 0;
}

void rig_parallax(Cutout& cutout, std::span<const LayerRole> roles, bool loose_head) {
  const Bounds head = box_where(roles, [&](const LayerRole& role) {
    return loose_head ? is_skull(role) : role.part >= Part::expressions;
  });
  if (head.empty() || is_rigged(cutout, "head_turn")) return;
  // Features on a head that is painted into the body have little room to move.
  const float width_px = head.size().x * (loose_head ? 1 : 0.3f);
  for (int i = 0; i < std::ssize(roles); ++i) {
    const LayerRole& role = roles[i];
    const int parent = cutout.layers[i].parent;
    const bool carried = parent != no_layer && cutout.layers[parent].image;
    const float shift_px =
        width_px * (standing_out(role) - (carried ? standing_out(roles[parent]) : 0));
    if (!role.leads || shift_px == 0 || (!loose_head && role.part < Part::expressions)) continue;
    // What goes round the far side moves less.
    const float round_px =
        role.side && role.part >= Part::expressions ? 0.25f * shift_px * outward(*role.side) : 0;
    cutout.bindings.push_back({need_parameter(cutout, Signal::head_turn),
                               i,
                               Property::x,
                               {{-30, -shift_px - round_px}, {0, 0}, {30, shift_px - round_px}}});
    cutout.bindings.push_back({need_parameter(cutout, Signal::head_nod),
                               i,
                               Property::y,
                               {{0, 0}, {30, -0.6f * shift_px}}});
  }
}

struct SwingPreset {
  const char* name;
  Part part;
  Row row;
  float frequency_hz;
  float bend;
};

constexpr auto swingers =
    std::to_array<SwingPreset>({{"hair", Part::hair, Row::none, 1.6f, 0.06f},
                                {"hair_front", Part::hair, Row::front, 2.2f, 0.09f},
                                {"hair_side", Part::hair, Row::side, 1.7f, 0.2f},
                                {"hair_back", Part::hair, Row::back, 1.25f, 0.2f},
                                {"skirt", Part::skirt, Row::none, 1.9f, 0.22f},
                                {"tail", Part::tail, Row::none, 1.4f, 0.3f}});

void rig_swing(Cutout& cutout, std::span<const LayerRole> roles, const SwingPreset& kind) {
  const auto belongs = [&](const LayerRole& role) {
    return role.part == kind.part && (role.part != Part::hair || role.row == kind.row);
  };
  const Bounds all = box_where(roles, belongs);
  const std::string name = std::string("swing_") + kind.name;
  for (int i = 0; i < std::ssize(roles); ++i) {
    CutoutLayer& layer = cutout.layers[i];
    if (!roles[i].leads || roles[i].box.empty() || !belongs(roles[i])) continue;
    if (find_parameter(cutout, name) < 0)
      cutout.swings.push_back({need_parameter(cutout, {name}),
                               kind.part == Part::hair ? no_layer : i, kind.frequency_hz});
    float bend = kind.bend;
    if (!has_pivot(layer)) {
      // Lines, colours and shading on layers of their own bend as one.
      layer.pivot_px = {all.centre().x, all.low.y};
      bend *= (layer.corner_px.y + layer.size_px.y - all.low.y) / std::max(all.size().y, 1.f);
    }
    cutout.bindings.push_back(
        {find_parameter(cutout, name), i, Property::bend, {{0, 0}, {1, bend}}});
  }
}

}  // namespace
}  // namespace figure

void rig_by_names(Cutout& cutout) {
  using namespace figure;
  if (cutout.backend || cutout.layers.empty()) return;
  std::vector<LayerRole> roles = read_roles(cutout);
  const bool loose_head = has_loose_head(roles);
  rig_face(cutout, roles);
  rig_parallax(cutout, roles, loose_head);
  if (cutout.swings.empty())
    for (const SwingPreset& kind : swingers) rig_swing(cutout, roles, kind);
  rig_joints(cutout, roles, loose_head);
  need_parameter(cutout, {"idle", 1, 0, 1});
}

}  // namespace baolero
