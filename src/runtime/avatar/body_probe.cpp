#include "baolero/avatar/body_probe.hpp"

#include <algorithm>

namespace baolero {
namespace {

constexpr std::size_t facets_in_a_box = 6;

bool passes_box(const Bounds& box, Vec3 from, Vec3 per_way) {
  const Vec3 a = (box.low - from) * per_way;
  const Vec3 b = (box.high - from) * per_way;
  const Vec3 in = glm::min(a, b);
  const Vec3 out = glm::max(a, b);
  return std::max({in.x, in.y, in.z, 0.f}) <= std::min({out.x, out.y, out.z});
}

/// Möller and Trumbore's test, a little generous so that no ray slips between two triangles.
std::optional<Vec4> cross_facet(const std::array<const Vertex*, 3>& corners, Vec3 from, Vec3 way) {
  constexpr float slack = -1e-4f;
  const Vec3 first = corners[1]->position - corners[0]->position;
  const Vec3 second = corners[2]->position - corners[0]->position;
  const Vec3 offset = from - corners[0]->position;
  const Vec3 p = glm::cross(way, second);
  const Vec3 q = glm::cross(offset, first);
  const Vec3 found =
      Vec3(glm::dot(offset, p), glm::dot(way, q), glm::dot(second, q)) / glm::dot(first, p);
  if (!(found.x >= slack && found.y >= slack && 1 - found.x - found.y >= slack && found.z >= 0))
    return std::nullopt;
  return Vec4(1 - found.x - found.y, found);
}

}  // namespace

Bone zone_of(Bone bone) {
  for (const Side side : both_sides) {
    if (bone == shoulder(side)) return Bone::hips;
    if (bone == toes(side)) return leg(side).end;
    if (bone >= finger_bone(side, 0, 0) && bone <= finger_bone(side, 4, 2)) return arm(side).end;
  }
  if (bone <= Bone::upper_chest) return Bone::hips;
  return bone > Bone::head && bone <= Bone::jaw ? Bone::head : bone;
}

Vec3 core_of(const Proportions& body, Bone zone, Vec3 point) {
  const auto between = [&](Bone left) {
    return (body.rest[left] + body.rest[mirror_bone(left)]) / 2.f;
  };
  Vec3 from = body.rest[zone];
  Vec3 to = zone == Bone::neck ? body.rest[Bone::head] : from;
  if (zone == Bone::hips) {
    from = between(Bone::left_upper_leg);
    to = between(Bone::left_upper_arm);
  }
  for (const Side side : both_sides) {
    for (const Limb limb : {arm(side), leg(side)}) {
      if (zone == limb.upper) to = body.rest[limb.lower];
      if (zone == limb.lower) to = body.rest[limb.end];
    }
    if (zone == arm(side).end) to = body.rest[finger_bone(side, 2, 0)];
  }
  const float length = std::max(glm::dot(to - from, to - from), 1e-12f);
  return glm::mix(from, to, std::clamp(glm::dot(point - from, to - from) / length, 0.f, 1.f));
}

float stature(const Proportions& body) { return std::max(body.rest[Bone::head].y, 0.1f) / 1.125f; }

std::vector<Bearing> find_bearings(const Avatar& avatar) {
  const Skeleton& skeleton = avatar.skeleton;
  std::vector<Bearing> bearings(skeleton.joints.size());
  std::vector<bool> humanoid(bearings.size());
  for (const SpringChain& chain : avatar.springs.chains)
    for (const SpringJoint& link : chain.joints) bearings[link.joint].swings = true;
  for (const Bone bone : all_bones) {
    if (!skeleton.has(bone)) continue;
    bearings[skeleton.humanoid[bone]] = {bone};
    humanoid[skeleton.humanoid[bone]] = true;
  }
  for (std::size_t joint = 0; joint < bearings.size(); ++joint)
    if (const int parent = skeleton.joints[joint].parent; parent != no_joint && !humanoid[joint])
      bearings[joint] = {bearings[parent].bone, bearings[joint].swings || bearings[parent].swings};
  return bearings;
}

BodyProbe::BodyProbe(const Avatar& avatar, std::size_t first_primitive)
    : bearings_(find_bearings(avatar)) {
  for (const Primitive& part : std::span(avatar.mesh.primitives).subspan(first_primitive)) {
    const auto at = [&](std::size_t i) { return &avatar.mesh.vertices[part.indices[i]]; };
    for (std::size_t i = 0; i + 2 < part.indices.size(); i += 3)
      facets_.push_back({{at(i), at(i + 1), at(i + 2)}, &part.material});
  }
  if (!facets_.empty()) split(0, facets_.size());
}

// NOLINTNEXTLINE(misc-no-recursion): each call halves the count.
void BodyProbe::split(std::size_t first, std::size_t count) {
  const auto own = std::span(facets_).subspan(first, count);
  Bounds bounds;
  for (const Facet& facet : own)
    for (const Vertex* corner : facet.corners) bounds.add(corner->position);
  const std::size_t index = boxes_.size();
  const bool leaf = count <= facets_in_a_box;
  boxes_.push_back({{bounds.low - 1e-5f, bounds.high + 1e-5f}, first, leaf ? count : 0});
  if (!leaf) {
    const Vec3 size = bounds.size();
    const int axis = std::max({0, 1, 2}, [&](int a, int b) { return size[a] < size[b]; });
    std::ranges::nth_element(own, own.begin() + count / 2, {},
                             [&](const Facet& facet) { return facet.corners[0]->position[axis]; });
    split(first, count / 2);
    split(first + count / 2, count - count / 2);
  }
  boxes_[index].next = boxes_.size();
}

Bearing BodyProbe::bearing(const Vertex& vertex) const {
  return bearings_[vertex.skin.joints[strongest(vertex.skin)]];
}

void BodyProbe::cast(Vec3 from, Vec3 way, const std::function<void(const Hit&)>& hear) const {
  const Vec3 per_way = 1.f / glm::mix(way, Vec3(1e-20f), glm::equal(way, Vec3(0)));
  for (std::size_t i = 0; i < boxes_.size();) {
    const Box& box = boxes_[i];
    if (!passes_box(box.bounds, from, per_way)) {
      i = box.next;
      continue;
    }
    for (const Facet& facet : std::span(facets_).subspan(box.first, box.count))
      if (const auto found = cross_facet(facet.corners, from, way))
        hear({found->w, facet.material, facet.corners, Vec3(*found)});
    ++i;
  }
}

std::optional<BodyProbe::Hit> BodyProbe::last_hit(Vec3 from, Vec3 way, std::span<const Bone> zones,
                                                  bool swinging_too) const {
  std::optional<Hit> last;
  cast(from, way, [&](const Hit& hit) {
    const bool wanted = std::ranges::any_of(hit.corners, [&](const Vertex* corner) {
      const auto [bone, swings] = bearing(*corner);
      return (swinging_too || !swings) && std::ranges::contains(zones, zone_of(bone));
    });
    if (wanted && (!last || hit.distance_m > last->distance_m)) last = hit;
  });
  return last;
}

int add_joint_at(Skeleton& skeleton, std::string name, int parent, const Mat4& matrix) {
  Mat4 above(1);
  for (int joint = parent; joint != no_joint; joint = skeleton.joints[joint].parent)
    above = skeleton.joints[joint].rest.matrix() * above;
  skeleton.joints.push_back({std::move(name), parent, decompose(glm::inverse(above) * matrix)});
  return static_cast<int>(skeleton.joints.size()) - 1;
}

void append_mesh(Mesh& mesh, Mesh more) {
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  mesh.vertices.insert(mesh.vertices.end(), more.vertices.begin(), more.vertices.end());
  for (Primitive& primitive : more.primitives) {
    primitive.coarser.clear();
    for (std::uint32_t& index : primitive.indices) index += first;
    mesh.primitives.push_back(std::move(primitive));
  }
  for (Morph& morph : more.morphs) {
    for (MorphDelta& delta : morph.deltas) delta.vertex += first;
    mesh.morphs.push_back(std::move(morph));
  }
}

}  // namespace baolero
