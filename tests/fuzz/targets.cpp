#include "targets.hpp"

#include <algorithm>
#include <set>

#include "baolero/avatar/actor.hpp"
#include "baolero/cast/sculpt.hpp"
#include "baolero/dance/routine.hpp"
#include "baolero/formats/gltf.hpp"
#include "support/glb.hpp"
#include "support/swatches.hpp"

namespace baolero::fuzz {

std::vector<Target> all_targets() {
  std::vector<Target> all;
  for (const auto group : {avatar_targets, figure_targets, motion_targets, settings_targets,
                           story_targets, packet_targets, job_targets})
    std::ranges::copy(group(), std::back_inserter(all));
  return all;
}

void require(bool holds, std::string_view promise) {
  if (!holds) throw std::logic_error("broken promise: " + std::string(promise));
}

std::string& last_refusal() {
  static std::string message;
  return message;
}

void require_finite(std::span<const Transform> pose) {
  for (const Transform& joint : pose) {
    const Vec3 sum = joint.translation + joint.scale + glm::length(joint.rotation);
    require(std::isfinite(sum.x + sum.y + sum.z), "every joint is finite");
  }
}

void require_finite(const PerformanceFrame& frame) {
  const Vec3 vectors = frame.pose.travel + frame.hand_gap + Vec3(frame.gaze, 0);
  float sum = vectors.x + vectors.y + vectors.z + frame.accent + frame.hands_meet;
  for (const Quat rotation : frame.pose.rotations.values) sum += glm::length(rotation);
  for (const float weight : frame.face.values) sum += weight;
  require(std::isfinite(sum), "every value of a frame is finite");
}

void require_finite(const Mesh& mesh) {
  for (const Vertex& vertex : mesh.vertices) {
    const Vec3 sum = vertex.position + vertex.normal;
    require(std::isfinite(sum.x + sum.y + sum.z), "every vertex is finite");
  }
}

Take require_performs(const std::shared_ptr<const Avatar>& avatar) {
  Take take = perform(avatar, brief_dance(), brief_dance().fps);
  require_finite(avatar->mesh);
  for (const TakeFrame& frame : take.frames) {
    require_finite(frame.pose);
    for (const float weight : frame.morph_weights)
      require(std::isfinite(weight), "every morph's weight is finite");
  }
  return take;
}

void require_playable(const Performance& motion) {
  require(!motion.frames.empty(), "a motion has a frame");
  require_finite(motion.frames.front());
  require_finite(motion.frames.back());
  require_finite(perform(doll(), trim(motion, 0, 0.3), 10).frames.back().pose);
}

Avatar make_doll(int variant) {
  static const Avatar swatches = test::make_swatches();
  Avatar avatar = swatches;
  avatar.mesh = {.morphs = {{"swell", {{0, y_axis / 100.f}}}}};
  for (Texture& texture : avatar.textures) texture = {Image({2, 2}, {200, 90, 60, 128})};
  for (int i = 4 * variant;
       const Bone bone : {Bone::head, Bone::hips, Bone::left_hand, Bone::right_foot}) {
    const std::vector<SkinStop> stops{{avatar.skeleton.humanoid[bone], 0}};
    add_shape(avatar.mesh, ellipsoid(avatar.proportions.rest[bone], Vec3(0.08f), 4),
              swatches.mesh.primitives[i++].material, [&](Vec3) { return skin_along(stops, 0); });
  }
  return avatar;
}

const std::shared_ptr<const Avatar>& doll() {
  static const auto avatar = std::make_shared<const Avatar>(make_doll());
  return avatar;
}

const Performance& brief_dance() {
  static const Performance dance = [] {
    Performance part = trim(demo_routine(10), 2, 2.3);
    part.frames.back().face[Face::happy] = part.frames.back().face[Face::blink] = 1;
    part.frames.back().gaze = {0.2f, 0.1f};
    return part;
  }();
  return dance;
}

const test::Scratch& workspace() {
  static const test::Scratch folder;
  [[maybe_unused]] static const bool filled = [] {
    test::write_file(folder / "red.png", released_file("figure/red.png"));
    test::write_file(folder / "doll.glb", encode_glb(*doll()));
    test::write_file(folder / "doll body.bin", test::Glb(encode_glb(*doll())).binary);
    return true;
  }();
  return folder;
}

std::filesystem::path write_input(const std::string& name, std::string_view bytes) {
  std::filesystem::path path = workspace() / name;
  // Some file systems flush a file that is written over, which is slow.
  std::filesystem::remove(path);
  test::write_file(path, std::string(bytes));
  return path;
}

std::string released_file(const std::string& name) {
  return test::read_file(SOURCE_DIR "/tests/released/0.1.0/" + name);
}

Seeds source_files(const std::string& folder) {
  const std::set<std::filesystem::path> paths(
      std::filesystem::directory_iterator(SOURCE_DIR "/" + folder), {});
  Seeds files(paths.size());
  std::ranges::transform(paths, files.begin(), test::read_file);
  return files;
}

Seeds split_list(std::string_view document, const std::string& key) {
  nlohmann::json part = nlohmann::json::parse(document, nullptr, true, true);
  const nlohmann::json items = part[key];
  Seeds parts;
  for (const nlohmann::json& item : items) {
    part[key] = nlohmann::json::array({item});
    parts.push_back(part.dump());
  }
  return parts;
}

}  // namespace baolero::fuzz
