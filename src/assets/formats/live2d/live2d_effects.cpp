#include <algorithm>
#include <cmath>

#include "live2d.hpp"

namespace baolero::loading {
namespace {

/// The strand down to one of its vertices, as a single pendulum.
Swing swing_of_strand(const Field& vertices, int vertex) {
  // A strand's clock runs at 30 ticks a second times its Delay, and Mobility is the share of its
  // speed that it keeps in a frame, of which there are usually 60 a second.
  constexpr float ticks_hz = 30;
  constexpr float frames_hz = 60;
  float length = 0;
  for (int i = 1; i <= vertex; ++i)
    length += vertices.at(i)["Radius"].number_within(1, 0.01f, 1e3f);
  const Field end = vertices.at(vertex);
  const float turn_rad_s = ticks_hz * end["Delay"].number_within(1, 0.01f, 100) *
                           std::sqrt(end["Acceleration"].number_within(1, 0.01f, 100) / length);
  const float decay_hz = -frames_hz * std::log(end["Mobility"].number_within(1, 0.01f, 1));
  // An output is the bend at its vertex in radians. A strand bends most at its root.
  constexpr float widest_bend = 0.6f;
  return {.frequency_hz = std::clamp(turn_rad_s / (2 * pi), 0.2f, 8.f),
          .damping_ratio = std::clamp(decay_hz / (2 * turn_rad_s), 0.15f, 1.f),
          .gain = widest_bend / std::sqrt(static_cast<float>(vertex))};
}

/// A `Puppet` drives Live2D's standard parameters itself, however they are spelt.
bool is_standard_face_id(std::string id) {
  constexpr auto standard =
      std::to_array<std::string_view>({"parameyelopen", "parameyeropen", "parammouthopeny",
                                       "parama", "parami", "paramu", "parame", "paramo"});
  std::erase(id, '_');
  return std::ranges::contains(standard, lower_case(std::move(id)));
}

}  // namespace

void express_groups(const Live2dIds& ids, Cutout& cutout) {
  using Mix = CutoutExpression::Mix;
  const auto express = [&](Face face, std::span<const int> group, Mix mix, float share) {
    CutoutExpression expression{.name = std::string(face_name(face))};
    for (const int parameter : group)
      if (const Parameter& own = cutout.parameters[parameter]; !is_standard_face_id(own.name))
        expression.parameters.emplace_back(parameter, share * (own.most - own.initial), mix);
    if (!expression.parameters.empty()) cutout.expressions.push_back(std::move(expression));
  };
  express(Face::blink, ids.eye_blink, Mix::multiply, 0);
  for (const auto& [vowel, open] : {std::pair(Face::aa, 1.f),
                                    {Face::ih, 0.5f},
                                    {Face::ou, 0.5f},
                                    {Face::ee, 0.65f},
                                    {Face::oh, 0.85f}})
    express(vowel, ids.lip_sync, Mix::add, open);
}

std::vector<PoseGroup> read_pose3(const Field& root, const Live2dIds& ids) {
  const auto part = [&](const Field& id) { return ids.find(Live2dIds::part_prefix + id.text()); };
  std::vector<PoseGroup> groups;
  for (const Field& source : root["Groups"].items()) {
    PoseGroup group;
    for (const Field& member : source.items()) {
      const auto own = part(member["Id"]);
      if (!own) continue;
      group.push_back({*own});
      for (const Field& link : member["Link"].items())
        if (const auto linked = part(link)) group.back().push_back(*linked);
    }
    if (!group.empty()) groups.push_back(std::move(group));
  }
  return groups;
}

std::vector<Swing> read_physics3(const Field& root, const Live2dIds& ids) {
  std::vector<Swing> swings;
  for (const Field& setting : root["PhysicsSettings"].items()) {
    const Field vertices = setting["Vertices"];
    check_limit(vertices.size(), limits::max_avatar_depth, "vertices in a strand");
    for (const Field& output : setting["Output"].items()) {
      const auto parameter = ids.find(output["Destination"]["Id"].text());
      const Field vertex = output["VertexIndex"];
      if (!parameter || !vertex.is_within(vertices.size()) || vertex.count() == 0 ||
          std::ranges::contains(swings, *parameter, &Swing::parameter))
        continue;
      Swing& swing = swings.emplace_back(swing_of_strand(vertices, vertex.index(vertices.size())));
      swing.parameter = *parameter;
      swing.gain *= output["Scale"].number(1) * output["Weight"].number_within(100, 0, 100) / 100 *
                    (output["Reflect"].flag() ? -1.f : 1.f);
    }
  }
  return swings;
}

}  // namespace baolero::loading
