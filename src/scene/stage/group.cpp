#include "baolero/stage/group.hpp"

#include <algorithm>
#include <utility>

#include <ranges>

#include "baolero/core/filter.hpp"
#include "skin_points.hpp"

namespace baolero {
namespace {

/// Between members. It also covers the skin between the points that are looked at.
constexpr float elbow_room_m = 0.1f;

void add_member(Avatar& group, const Avatar& member, Vec3 place, const std::string& prefix) {
  const auto joints = static_cast<int>(group.skeleton.joints.size());
  const auto vertices = static_cast<std::uint32_t>(group.mesh.vertices.size());
  const auto materials = static_cast<int>(group.mesh.primitives.size());
  const auto morphs = static_cast<int>(group.mesh.morphs.size());
  for (Joint joint : member.skeleton.joints) {
    joint.name.insert(0, prefix);
    if (joint.parent == no_joint)
      joint.rest.translation += place;
    else
      joint.parent += joints;
    group.skeleton.joints.push_back(std::move(joint));
  }
  for (Vertex vertex : member.mesh.vertices) {
    vertex.position += place;
    for (std::uint16_t& joint : vertex.skin.joints) joint += joints;
    group.mesh.vertices.push_back(vertex);
  }
  for (Primitive primitive : member.mesh.primitives) {
    for (std::uint32_t& index : primitive.indices) index += vertices;
    for (std::uint32_t& index : primitive.coarser | std::views::join) index += vertices;
    for (TextureUse& use : primitive.material.textures.values)
      if (use.used()) use.texture += static_cast<int>(group.textures.size());
    group.mesh.primitives.push_back(std::move(primitive));
  }
  for (Morph morph : member.mesh.morphs) {
    morph.name.insert(0, prefix);
    for (MorphDelta& delta : morph.deltas) delta.vertex += vertices;
    group.mesh.morphs.push_back(std::move(morph));
  }
  for (Expression expression : member.expressions) {
    expression.name.insert(0, prefix);
    for (MorphBind& bind : expression.morphs) bind.morph += morphs;
    for (ColourBind& bind : expression.colours) bind.material += materials;
    for (UvBind& bind : expression.uvs) bind.material += materials;
    group.expressions.push_back(std::move(expression));
  }
  for (const auto& [cutout, joint] : member.cutouts)
    group.cutouts.emplace_back(cutout, joint + joints);
  group.textures.insert(group.textures.end(), member.textures.begin(), member.textures.end());
}

/// How far apart along an axis two paths of boxes must be for the second never to meet the first.
float needed_gap_m(const std::vector<Bounds>& first, const std::vector<Bounds>& second, int axis) {
  float gap_m = 0;
  for (std::size_t t = 0; t < first.size(); ++t)
    gap_m = std::max(gap_m, first[t].high[axis] - second[t].low[axis]);
  return gap_m + elbow_room_m;
}

}  // namespace

Avatar make_group(std::span<const std::shared_ptr<const Avatar>> members) {
  Avatar group{.expressions = {}};
  group.skeleton.humanoid = members[0]->skeleton.humanoid;
  group.proportions = members[0]->proportions;
  float x = 0;
  for (std::size_t i = 0; i < members.size(); ++i) {
    const std::string prefix = i == 0 ? "" : std::to_string(i + 1) + ":";
    group.name += (i == 0 ? "" : "; ") + credit_line(*members[i]);
    if (has_scenery(members[i]->mesh)) {
      add_member(group, *members[i], Vec3(0), prefix);
      continue;
    }
    const Bounds bounds = rest_bounds(members[i]->mesh);
    const float half_m = std::max({bounds.size().x, bounds.size().z}) / 2 + 2 * elbow_room_m;
    x += i == 0 ? 0 : half_m;
    add_member(group, *members[i], x_axis * x, prefix);
    x += half_m;
  }
  return group;
}

std::vector<Vec3> space_out(std::span<const std::shared_ptr<const Avatar>> members,
                            std::span<const Take> takes) {
  const auto boxes = tabulate(members.size(), [&](std::size_t i) {
    std::vector<Bounds> path(takes[i].frames.size());
    visit_skin(*members[i], takes[i], {0, takes[i].frames.size()},
               spread_points(members[i]->mesh.vertices, 1500),
               [&](std::size_t t, Vec3 point, const Vertex&) { path[t].add(point); });
    return path;
  });
  const std::size_t rows = members.size() > 5 ? 2 : 1;
  std::vector<Vec3> places(members.size());
  float depth_m = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    std::size_t last = row;
    for (std::size_t i = row + rows; i < members.size(); last = std::exchange(i, i + rows))
      places[i].x = places[last].x + needed_gap_m(boxes[last], boxes[i], 0);
    // The back row looks between the heads of the front one.
    const float shift_m =
        places[last].x / 2 - (row == 1 && members.size() % 2 == 0 ? places[2 + row].x / 2 : 0);
    for (std::size_t i = row; i < members.size(); i += rows) places[i].x -= shift_m;
  }
  for (std::size_t back = 1; rows == 2 && back < members.size(); back += 2)
    for (std::size_t front = 0; front < members.size(); front += 2)
      depth_m = std::max(depth_m, needed_gap_m(boxes[back], boxes[front], 2));
  for (std::size_t back = 1; back < members.size(); back += 2) places[back].z = -depth_m;
  return places;
}

Take join_takes(std::span<const std::shared_ptr<const Avatar>> members, std::span<const Take> takes,
                std::span<const Vec3> places) {
  return {takes[0].fps, tabulate(takes[0].frames.size(), [&](std::size_t t) {
            TakeFrame whole{.time_s = takes[0].frames[t].time_s};
            const auto append = [](auto& list, const auto& more) {
              list.insert(list.end(), more.begin(), more.end());
            };
            for (std::size_t i = 0; i < members.size(); ++i) {
              TakeFrame own = takes[i].frames[t];
              for (std::size_t joint = 0; joint < own.pose.size(); ++joint)
                if (members[i]->skeleton.joints[joint].parent == no_joint)
                  own.pose[joint].translation += places[i];
              own.expression_weights.resize(members[i]->expressions.size());
              append(whole.pose, own.pose);
              append(whole.cutouts, own.cutouts);
              append(whole.morph_weights, own.morph_weights);
              append(whole.expression_weights, own.expression_weights);
            }
            return whole;
          })};
}

}  // namespace baolero
