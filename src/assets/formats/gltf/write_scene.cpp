#include <glm/gtc/type_ptr.hpp>
#include <map>

#include "baolero/formats/gltf.hpp"
#include "exported_model.hpp"
#include "glb_builder.hpp"

/// A GLB of models in motion. The keys are the bulk of it, so their places in the file are worked
/// out first, and they are then written there a block of frames at a time.
namespace baolero {
namespace {

constexpr std::size_t block_frames = 1024;

/// The keys of one property of one node.
struct KeyChannel {
  enum class Path : std::uint8_t { translation, rotation, scale, weights };

  Path path;
  std::size_t joint;
  std::size_t offset = 0;  ///< Of the next key to write, in bytes from the first key of all.
  Quat last = no_rotation;

  std::span<const float> key_of(const TakeFrame& frame, Vec4& scratch) {
    const Transform& local = frame.pose[joint];
    if (path == Path::weights) return frame.morph_weights;
    if (path != Path::rotation)
      return {glm::value_ptr(path == Path::scale ? local.scale : local.translation), 3};
    // Of a rotation's two quaternions, the one nearer to the last interpolates the short way.
    last = glm::normalize(glm::dot(local.rotation, last) < 0 ? -local.rotation : local.rotation);
    scratch = {last.x, last.y, last.z, last.w};
    return {glm::value_ptr(scratch), 4};
  }
};

struct ModelInGlb {
  ExportedModel model;
  int first_joint = 0;
  int morphing_node = 0;
  std::vector<KeyChannel> channels;
};

/// Adds each model's joints, skin and nodes. Copies of one avatar share its meshes.
std::vector<ModelInGlb> add_models(GlbBuilder& glb, std::span<const AnimatedModel> models) {
  std::vector<ModelInGlb> added;
  std::map<const Avatar*, std::vector<Json>> mesh_nodes;
  Json& nodes = glb.document()["nodes"];
  Json& roots = glb.document()["scenes"][0]["nodes"];
  const auto add_root = [&](Json node) {
    roots.push_back(nodes.size());
    nodes.push_back(std::move(node));
  };
  for (const AnimatedModel& each : models) {
    const Avatar& avatar = *each.model;
    const std::size_t skin = added.size();
    ModelInGlb& own = added.emplace_back(ExportedModel(models, skin));
    const std::size_t roots_before = roots.size();
    own.first_joint = add_joints(glb, avatar.skeleton, own.model.standing, own.model.prefix);
    add_skin(glb, avatar.skeleton, own.first_joint);
    // Blender makes one armature of all the joints that have no node of their own above them.
    if (models.size() > 1) {
      const Json::array_t tops(roots.begin() + roots_before, roots.end());
      roots.erase(roots.begin() + roots_before, roots.end());
      add_root({{"name", own.model.prefix + avatar.name}, {"children", tops}});
    }
    own.morphing_node = static_cast<int>(nodes.size());
    for (Json node : mesh_nodes[&avatar]) {
      node["skin"] = skin;
      add_root(std::move(node));
    }
    if (!mesh_nodes[&avatar].empty()) continue;
    add_meshes(glb, avatar, skin);
    mesh_nodes[&avatar].assign(nodes.begin() + own.morphing_node, nodes.end());
  }
  return added;
}

/// Adds the animation, with room for its keys, and returns their size in bytes.
std::size_t add_channels(GlbBuilder& glb, std::span<ModelInGlb> models, const TakeView& timing) {
  using enum KeyChannel::Path;
  constexpr std::array paths{"translation", "rotation", "scale", "weights"};
  constexpr std::array types{"VEC3", "VEC4", "VEC3", "SCALAR"};
  AnimationWriter animation(glb, timing);
  std::size_t all_bytes = 0;
  for (ModelInGlb& own : models) {
    const auto add = [&](KeyChannel::Path path, std::size_t joint, std::size_t floats) {
      const std::size_t bytes = sizeof(float) * floats * timing.frames;
      const std::size_t count = timing.frames * (path == weights ? floats : 1);
      animation.add(path == weights ? own.morphing_node : own.first_joint + static_cast<int>(joint),
                    paths[std::to_underlying(path)],
                    glb.reserve(types[std::to_underlying(path)], count, bytes));
      own.channels.emplace_back(path, joint, std::exchange(all_bytes, all_bytes + bytes));
    };
    for (std::size_t j = 0; j < own.model.moves.size(); ++j) {
      if (own.model.moves[j].translation) add(translation, j, 3);
      if (own.model.moves[j].scale) add(scale, j, 3);
      if (own.model.moves[j].rotation) add(rotation, j, 4);
    }
    if (const std::size_t morphs = own.model.avatar().mesh.morphs.size(); morphs > 0)
      add(weights, 0, morphs);
  }
  return all_bytes;
}

void write_keys(ModelInGlb& own, std::size_t frames, std::size_t keys_offset,
                const ByteWriter& write) {
  std::vector<std::string> blocks(own.channels.size());
  Vec4 scratch;
  for (std::size_t t = 0; t < frames; ++t) {
    const TakeFrame& frame = own.model.at(t);
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      KeyChannel& channel = own.channels[i];
      const std::span<const float> key = channel.key_of(frame, scratch);
      blocks[i].append(reinterpret_cast<const char*>(key.data()), key.size_bytes());
      if ((t + 1) % block_frames != 0 && t + 1 < frames) continue;
      write(keys_offset + channel.offset, blocks[i]);
      channel.offset += blocks[i].size();
      blocks[i].clear();
    }
  }
}

}  // namespace

Result<> write_glb(std::span<const AnimatedModel> models, const ByteWriter& write) {
  if (auto few = check_joint_count(models); !few) return few;
  GlbBuilder glb;
  add_credits(glb, *models[0].model);
  // The first one's licence does not cover the others, so each is named with its own.
  if (const std::string all = credit_line(models); all != credit_line(*models[0].model)) {
    glb.document()["asset"]["copyright"] = all;
    glb.document()["asset"]["extras"]["avatar"] = {{"name", all}};
  }
  std::vector<ModelInGlb> added = add_models(glb, models);
  const std::size_t key_bytes = add_channels(glb, added, models[0].take);
  const std::string head = glb.encode();
  if (head.size() + key_bytes > UINT32_MAX)
    return fail("it would be over the 4 GiB that a GLB can hold.",
                "Export a shorter part, or put {n} in the name for a file of each performer.");
  write(0, head);
  for (ModelInGlb& own : added) write_keys(own, models[0].take.frames, head.size(), write);
  return {};
}

std::string encode_glb(const Avatar& avatar, const Take& take) {
  std::string file;
  write_glb(alone(avatar, take), [&](std::size_t offset, std::string_view bytes) {
    file.resize(std::max(file.size(), offset + bytes.size()));
    file.replace(offset, bytes.size(), bytes);
  }).value();
  return file;
}

}  // namespace baolero
