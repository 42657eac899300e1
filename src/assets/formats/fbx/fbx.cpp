#include <algorithm>
#include <map>
#include <set>

#include "baolero/core/filter.hpp"
#include "baolero/formats/motion.hpp"
#include "fbx_mesh.hpp"

namespace baolero {
namespace fbx {
namespace {

constexpr double ticks_per_s = 46'186'158'000;

std::int64_t ticks_at(const Take& take, std::size_t frame) {
  return std::llround(frame * ticks_per_s / take.fps);
}

/// FBX's plain order turns about X first, and Z last.
Vec3 to_degrees(Quat rotation, Vec3 previous) {
  const Vec3 angles = to_euler(rotation, {z_axis, y_axis, x_axis},
                               Vec3(previous.z, previous.y, previous.x) * degree);
  return Vec3(angles.z, angles.y, angles.x) / degree;
}

/// The joints keep their axes, but lose their scales, which programs inherit in different ways.
std::vector<Mat4> plain_binds(const Skeleton& skeleton) {
  std::vector<Mat4> binds = rest_matrices(skeleton);
  for (Mat4& bind : binds)
    bind = Transform{Vec3(bind[3]) * units_per_m, rotation_of(bind)}.matrix();
  return binds;
}

Transform local_of(const Skeleton& skeleton, std::span<const Mat4> matrices, std::size_t joint) {
  const int parent = skeleton.joints[joint].parent;
  return decompose(parent == no_joint ? matrices[joint]
                                      : glm::inverse(matrices[parent]) * matrices[joint]);
}

std::vector<std::int64_t> add_joints(Scene& scene, const Skeleton& skeleton,
                                     std::span<const Mat4> binds) {
  std::vector<std::int64_t> ids;
  std::set<std::string> names;
  for (const Joint& joint : skeleton.joints) {
    std::string name = joint.name.empty() ? "joint" : joint.name;
    while (!names.insert(name).second) name += "_" + std::to_string(ids.size());
    const Transform rest = local_of(skeleton, binds, ids.size());
    Node& model = scene.add("Model", name, "Model", "LimbNode");
    model.add("Version", 232);
    model.add("Properties70")
        .property("InheritType", "enum", "", 1)
        .property("DefaultAttributeIndex", "int", "", 0)
        .vector("Lcl Translation", "Lcl Translation", rest.translation)
        .vector("Lcl Rotation", "Lcl Rotation", to_degrees(rest.rotation, Vec3(0)))
        .vector("Lcl Scaling", "Lcl Scaling", Vec3(1));
    ids.push_back(scene.last_id);
    scene.link(ids.back(), joint.parent == no_joint ? 0 : ids[joint.parent]);
    scene.add("NodeAttribute", name, "NodeAttribute", "LimbNode").add("TypeFlags", "Skeleton");
    scene.link(scene.last_id, ids.back());
  }
  return ids;
}

class CurveWriter {
 public:
  CurveWriter(Scene& scene, const Take& take)
      : scene_(&scene),
        ticks_(tabulate(take.frames.size(), [&](std::size_t t) { return ticks_at(take, t); })) {
    scene.add("AnimationStack", "performance", "AnimStack")
        .add("Properties70")
        .property("LocalStop", "KTime", "", ticks_.back())
        .property("ReferenceStop", "KTime", "", ticks_.back());
    scene.add("AnimationLayer", "performance", "AnimLayer");
    scene.link(layer_ = scene.last_id, scene.last_id - 1);
  }

  /// One curve for each name, from the parts of the values in turn.
  void add(std::int64_t owner, const char* property, const char* label,
           std::initializer_list<const char*> names, const std::vector<Vec3>& values) {
    constexpr std::int32_t linear_keys = 0x6104;
    Node& defaults = scene_->add("AnimationCurveNode", label, "AnimCurveNode").add("Properties70");
    const std::int64_t group = scene_->last_id;
    scene_->link(group, layer_);
    scene_->link(group, owner, property);
    for (int part = 0; const char* name : names) {
      const double first = values[0][part];
      defaults.property(name, "Number", "A", first);
      Node& curve = scene_->add("AnimationCurve", "", "AnimCurve");
      curve.add("Default", first);
      curve.add("KeyVer", 4008);
      curve.add("KeyTime", ticks_);
      curve.add("KeyValueFloat",
                tabulate(values.size(), [&](std::size_t t) { return values[t][part]; }));
      curve.add("KeyAttrFlags", std::vector{linear_keys});
      curve.add("KeyAttrDataFloat", std::vector<float>(4));
      curve.add("KeyAttrRefCount", std::vector{static_cast<std::int32_t>(values.size())});
      scene_->link(scene_->last_id, group, name);
      ++part;
    }
  }

 private:
  Scene* scene_;
  std::vector<std::int64_t> ticks_;
  std::int64_t layer_;
};

void animate_joints(CurveWriter& curves, const Skeleton& skeleton, const Take& take,
                    std::span<const std::int64_t> ids, std::span<const Mat4> binds) {
  Skinner skinner(skeleton);
  std::vector<Mat4> matrices(ids.size());
  std::vector<std::array<std::vector<Vec3>, 3>> paths(ids.size());
  for (const TakeFrame& frame : take.frames) {
    const auto moves = skinner.matrices(frame.pose);
    for (std::size_t i = 0; i < ids.size(); ++i) {
      Mat4 move = moves[i];
      move[3] *= Vec4(Vec3(units_per_m), 1);
      matrices[i] = move * binds[i];
      if (std::cmp_not_equal(i, skeleton.humanoid[Bone::hips]) && paths[i][0].empty() &&
          std::ranges::all_of(
              take.frames, [&](auto& other) { return other.pose[i] == skeleton.joints[i].rest; }))
        continue;
      const Transform local = local_of(skeleton, matrices, i);
      auto& [places, turns, scales] = paths[i];
      places.push_back(local.translation);
      turns.push_back(to_degrees(local.rotation, turns.empty() ? Vec3(0) : turns.back()));
      scales.push_back(local.scale);
    }
  }
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const auto& [places, turns, scales] = paths[i];
    if (places.empty()) continue;
    const auto changes = [&](Vec3 Transform::* part) {
      return std::ranges::any_of(take.frames, [&](auto& frame) {
        return frame.pose[i].*part != skeleton.joints[i].rest.*part;
      });
    };
    const auto axes = {"d|X", "d|Y", "d|Z"};
    if (changes(&Transform::translation)) curves.add(ids[i], "Lcl Translation", "T", axes, places);
    curves.add(ids[i], "Lcl Rotation", "R", axes, turns);
    if (changes(&Transform::scale)) curves.add(ids[i], "Lcl Scaling", "S", axes, scales);
  }
}

void add_settings(Node& file, const Take& take) {
  constexpr std::int32_t custom_rate = 14;
  Node& settings = file.add("GlobalSettings");
  settings.add("Version", 1000);
  Node& values = settings.add("Properties70");
  for (const auto& [name, value] : {std::pair("UpAxis", 1),
                                    {"UpAxisSign", 1},
                                    {"FrontAxis", 2},
                                    {"FrontAxisSign", 1},
                                    {"CoordAxis", 0},
                                    {"CoordAxisSign", 1}})
    values.add("P", name, "int", "Integer", "", value);
  values.add("P", "UnitScaleFactor", "double", "Number", "", 1.);
  values.add("P", "CustomFrameRate", "double", "Number", "", take.fps);
  values.property("TimeMode", "enum", "", custom_rate)
      .property("TimeSpanStop", "KTime", "", ticks_at(take, take.frames.size() - 1));
  Node& documents = file.add("Documents");
  documents.add("Count", 1);
  documents.add("Document", std::int64_t{1}, "Scene", "Scene").add("RootNode", std::int64_t{0});
  file.add("References");
}

void count_objects(Node& definitions, const Scene& scene) {
  std::map<std::string, std::int32_t> counts{{"GlobalSettings", 1}};
  for (const std::string& kind : scene.kinds) ++counts[kind];
  definitions.add("Version", 100);
  definitions.add("Count", static_cast<std::int32_t>(scene.kinds.size() + 1));
  for (const auto& [kind, count] : counts) definitions.add("ObjectType", kind).add("Count", count);
}

}  // namespace
}  // namespace fbx

std::string encode_fbx(const Avatar& avatar, const Take& take) {
  fbx::Node file;
  fbx::add_settings(file, take);
  fbx::Node& definitions = file.add("Definitions");
  fbx::Scene scene{&file.add("Objects"), &file.add("Connections")};
  const std::vector<Mat4> binds = fbx::plain_binds(avatar.skeleton);
  const auto joints = fbx::add_joints(scene, avatar.skeleton, binds);
  const auto channels = fbx::add_mesh(scene, avatar, joints, binds);

  fbx::CurveWriter curves(scene, take);
  fbx::animate_joints(curves, avatar.skeleton, take, joints, binds);
  for (std::size_t i = 0; i < channels.size(); ++i) {
    const auto percents = tabulate(take.frames.size(), [&](std::size_t t) {
      return Vec3(100 * take.frames[t].morph_weights[i]);
    });
    if (channels[i] != 0 && std::ranges::count(percents, Vec3(0)) < std::ssize(percents))
      curves.add(channels[i], "DeformPercent", "DeformPercent", {"d|DeformPercent"}, percents);
  }
  fbx::count_objects(definitions, scene);
  return file.encode_file();
}

}  // namespace baolero
