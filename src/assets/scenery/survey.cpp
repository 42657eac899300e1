#include "survey.hpp"

#include <algorithm>

#include "baolero/core/text.hpp"
#include "triangles.hpp"

namespace baolero::scenery {
namespace {

constexpr float step_over_m = 0.08f;
constexpr float headroom_m = 2;

struct FloorLevel {
  float area_m2 = 0;
  Bounds bounds;
};

/// The surfaces that face up, by their height in centimetres.
std::map<long, FloorLevel> find_levels(std::span<const Triangle> triangles) {
  std::map<long, FloorLevel> levels;
  for (const Triangle& t : triangles) {
    if (facing_of(t).y <= 0.98f * glm::length(facing_of(t))) continue;
    FloorLevel& level = levels[std::lround(100 * middle_of(t).y)];
    level.area_m2 += facing_of(t).y / 2;
    for (const Vec3 corner : t) level.bounds.add(corner);
  }
  return levels;
}

FloorLevel widest_level(const std::map<long, FloorLevel>& levels) {
  FloorLevel widest;
  for (const auto& [height, level] : levels)
    if (level.area_m2 > widest.area_m2) widest = level;
  return widest;
}

/// The lowest wide level, as a flat roof is as wide as the floor.
Bounds find_floor(const Mesh& mesh) {
  std::vector<Triangle> all;
  visit_triangles(mesh, [&](const Triangle& t, const Vertex&) { all.push_back(t); });
  const auto levels = find_levels(all);
  const float enough_m2 = std::max(4.f, widest_level(levels).area_m2 / 2);
  for (const auto& [height, level] : levels)
    if (level.area_m2 >= enough_m2) return level.bounds;
  return {};
}

Bounds box_round(std::span<const Triangle> triangles) {
  Bounds box;
  for (const Triangle& t : triangles)
    for (const Vec3 corner : t) box.add(corner);
  return box;
}

/// A mesh round the middle of the stage is walls, or many things in one, so it gets many boxes.
void add_obstacles(std::vector<Triangle> triangles, std::vector<Bounds>& furniture) {
  std::erase_if(triangles, [](const Triangle& t) {
    const Bounds box = box_round({&t, 1});
    return box.high.y < step_over_m || box.low.y > headroom_m;
  });
  const Bounds box = box_round(triangles);
  const bool whole = std::max({box.low.x, box.low.z, -box.high.x, -box.high.z}) > 0;
  std::map<std::array<int, 3>, Bounds> cells;
  for (const Triangle& t : triangles) {
    const glm::ivec3 cell = glm::floor(middle_of(t));
    const int across = std::abs(facing_of(t).x) > std::abs(facing_of(t).z) ? 1 : 0;
    for (const Vec3 corner : t)
      cells[whole ? std::array{0, 0, 0} : std::array{cell.x, cell.z, across}].add(corner);
  }
  for (const auto& [key, cell] : cells) furniture.push_back(cell);
}

/// "Door" and "place_Tree" name places. Other nodes give nothing.
std::string place_name(const std::string& node) {
  const std::string name = lower_case(std::string(trimmed(node)));
  constexpr std::string_view prefix = "place";
  if (name.starts_with(prefix) && name.find_first_of(" _-:.") == prefix.size())
    return name.substr(prefix.size() + 1);
  return name == "door" || name == "seat" || name == "seat2" ? name : "";
}

/// An empty node is the place itself. A seat's mesh is sat on, and any other is stood before.
Place place_of(const std::string& name, const Mat4& node, std::span<const Triangle> triangles) {
  const Vec3 ahead = direction_or(flatten(node[2]), z_axis);
  const float heading = std::atan2(ahead.x, ahead.z);
  const bool seat = name.starts_with("seat");
  if (triangles.empty()) return {seat ? Vec3(node[3]) : flatten(node[3]), heading, node[3]};
  Bounds box = box_round(triangles);
  const auto edge = [&](Vec3 way) {
    return box.centre() + way * glm::dot(glm::abs(way), box.size()) / 2.f;
  };
  if (seat) {
    if (const FloorLevel top = widest_level(find_levels(triangles)); top.area_m2 > 0)
      box = top.bounds;
    return {flatten(edge(ahead)) + y_axis * box.high.y, heading, box.centre()};
  }
  const Vec3 inward = direction_or(-flatten(box.centre()), z_axis);
  return {flatten(edge(inward)) + 0.5f * inward, std::atan2(-inward.x, -inward.z), box.centre()};
}

}  // namespace

Survey survey_model(Avatar& model) {
  Survey survey{.floor = find_floor(model.mesh)};
  const float ground_m = survey.floor.empty() ? rest_bounds(model.mesh).low.y : survey.floor.high.y;
  for (Vertex& vertex : model.mesh.vertices) vertex.position.y -= ground_m;
  auto& joints = model.skeleton.joints;
  joints[0].rest.translation.y -= ground_m;
  survey.floor.low.y = survey.floor.high.y = 0;
  survey.roofed = crossings(model.mesh, Vec3(0), y_axis).value_or(Vec2(0)).y > headroom_m;

  std::vector<std::string> names(joints.size());
  std::vector<int> owners(joints.size(), no_joint);  // The place that each node is a part of.
  for (std::size_t i = 1; i < joints.size(); ++i) {
    names[i] = place_name(joints[i].name);
    owners[i] = names[i].empty() ? owners[joints[i].parent] : static_cast<int>(i);
  }
  std::map<int, std::vector<Triangle>> meshes;
  visit_triangles(model.mesh, [&](const Triangle& t, const Vertex& vertex) {
    const int joint = vertex.skin.joints[0];
    meshes[owners[joint] == no_joint ? joint : owners[joint]].push_back(t);
  });
  for (const auto& [joint, triangles] : meshes) add_obstacles(triangles, survey.furniture);
  const std::vector<Mat4> nodes = rest_matrices(model.skeleton);
  for (std::size_t i = 1; i < joints.size(); ++i)
    if (!names[i].empty()) survey.places.emplace(names[i], place_of(names[i], nodes[i], meshes[i]));
  return survey;
}

}  // namespace baolero::scenery
