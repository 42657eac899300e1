#include <algorithm>
#include <unordered_map>

#include "steps.hpp"

namespace baolero::packing {
namespace {

/// Each index of a joint that gives the avatar a behaviour.
std::vector<int*> find_joint_roles(Avatar& avatar) {
  std::vector<int*> roles;
  const auto add = [&](int& joint) {
    if (joint != no_joint) roles.push_back(&joint);
  };
  std::ranges::for_each(avatar.skeleton.humanoid.values, add);
  std::ranges::for_each(avatar.springs.colliders, add, &Collider::joint);
  std::ranges::for_each(avatar.springs.chains, add, &SpringChain::centre);
  for (SpringChain& chain : avatar.springs.chains)
    std::ranges::for_each(chain.joints, add, &SpringJoint::joint);
  std::ranges::for_each(avatar.constraints, add, &Constraint::joint);
  std::ranges::for_each(avatar.constraints, add, &Constraint::source);
  if (avatar.soft_body) std::ranges::for_each(avatar.soft_body->flesh, add);
  return roles;
}

template <class Bind>
void rebind(std::vector<Bind>& binds, std::span<const std::size_t> sources) {
  for (Bind bind : std::exchange(binds, {}))
    for (const std::size_t source = bind.material; const std::size_t& own : sources) {
      bind.material = static_cast<int>(&own - sources.data());
      if (own == source) binds.push_back(bind);
    }
}

/// Without what its material does not show, which would keep it from its twins.
Vertex as_shown(Vertex vertex, const Material& material) {
  if (material.shading == Shading::mtoon) vertex.colour = Vec4(1);
  for (int set = 0; set < 2; ++set)
    if (std::ranges::none_of(material.textures.values, [&](const TextureUse& use) {
          return use.used() && use.uv_set == set;
        }))
      vertex.uvs[set] = Vec2(0);
  for (int i = 0; i < 4; ++i)
    if (vertex.skin.weights[i] == 0) vertex.skin.joints[i] = 0;
  return vertex;
}

void append_bytes(std::string& key, const auto& value) {
  key.append(reinterpret_cast<const char*>(&value), sizeof value);
}

struct VertexDelta {
  std::uint32_t morph = 0;
  Vec3 position, normal;
};

}  // namespace

void replace_primitives(Avatar& avatar, std::vector<Primitive> primitives,
                        std::span<const std::size_t> sources) {
  avatar.mesh.primitives = std::move(primitives);
  for (Expression& expression : avatar.expressions) {
    rebind(expression.colours, sources);
    rebind(expression.uvs, sources);
  }
}

bool is_bound(const Avatar& avatar, std::size_t part) {
  const auto index = static_cast<int>(part);
  return std::ranges::any_of(avatar.expressions, [&](const Expression& expression) {
    return std::ranges::contains(expression.colours, index, &ColourBind::material) ||
           std::ranges::contains(expression.uvs, index, &UvBind::material);
  });
}

void rebuild_vertices(Avatar& avatar) {
  Mesh& mesh = avatar.mesh;
  const std::vector<Vertex> old = std::exchange(mesh.vertices, {});
  std::vector<std::vector<VertexDelta>> moves(old.size());
  for (std::uint32_t morph = 0; morph < mesh.morphs.size(); ++morph)
    for (const MorphDelta& delta : std::exchange(mesh.morphs[morph].deltas, {}))
      if (delta.position != Vec3(0) || delta.normal != Vec3(0))
        moves[delta.vertex].push_back({morph, delta.position, delta.normal});

  std::vector<Primitive> kept;
  std::vector<std::size_t> sources;
  for (std::size_t part = 0; part < mesh.primitives.size(); ++part) {
    Primitive& primitive = mesh.primitives[part];
    if (primitive.indices.empty()) continue;
    std::unordered_map<std::string, std::uint32_t> places;
    for (std::uint32_t& index : primitive.indices) {
      const Vertex vertex = as_shown(old[index], primitive.material);
      std::string key;
      append_bytes(key, vertex);
      for (const VertexDelta& move : moves[index]) append_bytes(key, move);
      const auto [place, fresh] = places.try_emplace(std::move(key), mesh.vertices.size());
      if (fresh) {
        mesh.vertices.push_back(vertex);
        for (const auto& [morph, position, normal] : moves[index])
          mesh.morphs[morph].deltas.push_back({place->second, position, normal});
      }
      index = place->second;
    }
    primitive.coarser.clear();
    kept.push_back(std::move(primitive));
    sources.push_back(part);
  }
  replace_primitives(avatar, std::move(kept), sources);
}

void drop_unused_morphs(Avatar& avatar, bool keep_unbound, std::span<AvatarAnimation> animations) {
  std::vector<Morph> old = std::exchange(avatar.mesh.morphs, {});
  std::vector<bool> wanted(old.size(), keep_unbound);
  for (const Expression& expression : avatar.expressions)
    for (const MorphBind& bind : expression.morphs) wanted[bind.morph] = true;
  for (const AvatarAnimation& animation : animations)
    for (const auto& [morph, keys] : animation.morphs)
      if (std::ranges::any_of(keys.values, [](float weight) { return weight != 0; }))
        wanted[morph] = true;
  std::vector<int> places(old.size(), -1);
  for (std::size_t i = 0; i < old.size(); ++i) {
    if (old[i].deltas.empty() || (!wanted[i] && old[i].rest_weight == 0)) continue;
    places[i] = static_cast<int>(avatar.mesh.morphs.size());
    avatar.mesh.morphs.push_back(std::move(old[i]));
  }
  for (Expression& expression : avatar.expressions) {
    for (MorphBind& bind : expression.morphs) bind.morph = places[bind.morph];
    std::erase_if(expression.morphs, [](const MorphBind& bind) { return bind.morph < 0; });
  }
  for (AvatarAnimation& animation : animations)
    for (auto& [morph, keys] : std::exchange(animation.morphs, {}))
      if (places[morph] >= 0) animation.morphs[places[morph]] = std::move(keys);
}

void drop_unused_joints(Avatar& avatar, std::span<AvatarAnimation> animations) {
  std::vector<Joint> old = std::exchange(avatar.skeleton.joints, {});
  std::vector<bool> wanted(old.size());
  const std::vector<int*> roles = find_joint_roles(avatar);
  for (const int* joint : roles) wanted[*joint] = true;
  for (const Vertex& vertex : avatar.mesh.vertices)
    for (const std::uint16_t joint : vertex.skin.joints) wanted[joint] = true;
  for (std::size_t joint = old.size(); joint-- > 0;)
    if (wanted[joint] && old[joint].parent != no_joint) wanted[old[joint].parent] = true;

  std::vector<int> places(old.size(), no_joint);
  for (std::size_t joint = 0; joint < old.size(); ++joint) {
    if (!wanted[joint]) continue;
    places[joint] = static_cast<int>(avatar.skeleton.joints.size());
    if (int& parent = old[joint].parent; parent != no_joint) parent = places[parent];
    avatar.skeleton.joints.push_back(std::move(old[joint]));
  }
  for (int* joint : roles) *joint = places[*joint];
  for (Vertex& vertex : avatar.mesh.vertices)
    for (std::uint16_t& joint : vertex.skin.joints) joint = places[joint];
  for (AvatarAnimation& animation : animations) {
    for (JointTrack& track : animation.clip.tracks) track.joint = places[track.joint];
    std::erase_if(animation.clip.tracks,
                  [](const JointTrack& track) { return track.joint == no_joint; });
  }
}

}  // namespace baolero::packing
