#include <algorithm>
#include <format>
#include <map>
#include <set>

#include "baolero/core/filter.hpp"
#include "baolero/core/limits.hpp"
#include "baolero/formats/motion.hpp"
#include "exported_model.hpp"
#include "fbx_mesh.hpp"

namespace baolero {
namespace fbx {
namespace {

constexpr double ticks_per_s = 46'186'158'000;

std::int64_t ticks_at(const TakeView& take, std::size_t frame) {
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

std::vector<std::int64_t> add_joints(Scene& scene, const ExportedModel& exported, std::int64_t top,
                                     std::span<const Mat4> binds) {
  const Skeleton& skeleton = exported.avatar().skeleton;
  std::vector<std::int64_t> ids;
  std::set<std::string> names;
  for (const Joint& joint : skeleton.joints) {
    std::string name = exported.prefix + (joint.name.empty() ? "joint" : joint.name);
    while (!names.insert(name).second) name += "_" + std::to_string(ids.size());
    Transform rest = local_of(skeleton, binds, ids.size());
    rest.translation +=
        units_per_m * (exported.standing[ids.size()].translation - joint.rest.translation);
    rest.scale = exported.standing[ids.size()].scale / joint.rest.scale;
    Node& model = scene.add("Model", name, "Model", "LimbNode");
    model.add("Version", 232);
    model.add("Properties70")
        .property("InheritType", "enum", "", 1)
        .property("DefaultAttributeIndex", "int", "", 0)
        .vector("Lcl Translation", "Lcl Translation", rest.translation)
        .vector("Lcl Rotation", "Lcl Rotation", to_degrees(rest.rotation, Vec3(0)))
        .vector("Lcl Scaling", "Lcl Scaling", rest.scale);
    ids.push_back(scene.last_id);
    scene.link(ids.back(), joint.parent == no_joint ? top : ids[joint.parent]);
    scene.add("NodeAttribute", name, "NodeAttribute", "LimbNode").add("TypeFlags", "Skeleton");
    scene.link(scene.last_id, ids.back());
  }
  return ids;
}

class CurveWriter {
 public:
  CurveWriter(Scene& scene, const TakeView& take)
      : scene_(&scene),
        ticks_(tabulate(take.frames, [&](std::size_t t) { return ticks_at(take, t); })) {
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

/// Adds one model with its curves.
void add_model(Scene& scene, CurveWriter& curves, std::span<const AnimatedModel> models,
               std::size_t index) {
  ExportedModel model(models, index);
  const std::size_t frames = models[index].take.frames;
  const Skeleton& skeleton = model.avatar().skeleton;
  const std::vector<Mat4> binds = plain_binds(skeleton);
  // Blender makes one armature of all the joints that have no node of their own above them.
  std::int64_t top = 0;
  if (models.size() > 1) {
    scene.add("Model", model.prefix + model.avatar().name, "Model", "Null").add("Version", 232);
    scene.link(top = scene.last_id, 0);
  }
  const std::vector<std::int64_t> ids = add_joints(scene, model, top, binds);
  const std::vector<std::int64_t> channels = add_mesh(scene, model.avatar(), ids, binds);
  scene.textures += std::ssize(model.avatar().textures);

  Skinner skinner(skeleton);
  std::vector<Mat4> matrices(ids.size());
  std::vector<std::array<std::vector<Vec3>, 3>> paths(ids.size());
  std::vector<std::vector<Vec3>> percents(channels.size());
  for (std::size_t t = 0; t < frames; ++t) {
    const TakeFrame& frame = model.at(t);
    const auto moves = skinner.matrices(frame.pose);
    for (std::size_t i = 0; i < ids.size(); ++i) {
      Mat4 move = moves[i];
      move[3] *= Vec4(Vec3(units_per_m), 1);
      matrices[i] = move * binds[i];
      const auto [shifts, rotates, grows] = model.moves[i];
      if (!shifts && !rotates && !grows) continue;
      const Transform local = local_of(skeleton, matrices, i);
      auto& [places, turns, scales] = paths[i];
      if (shifts) places.push_back(local.translation);
      turns.push_back(to_degrees(local.rotation, turns.empty() ? Vec3(0) : turns.back()));
      if (grows) scales.push_back(local.scale);
    }
    for (std::size_t i = 0; i < channels.size(); ++i)
      percents[i].emplace_back(100 * frame.morph_weights[i]);
  }
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const auto [places, turns, scales] = std::move(paths[i]);
    const auto axes = {"d|X", "d|Y", "d|Z"};
    if (!places.empty()) curves.add(ids[i], "Lcl Translation", "T", axes, places);
    if (!turns.empty()) curves.add(ids[i], "Lcl Rotation", "R", axes, turns);
    if (!scales.empty()) curves.add(ids[i], "Lcl Scaling", "S", axes, scales);
  }
  for (std::size_t i = 0; i < channels.size(); ++i)
    if (channels[i] != 0 && std::ranges::count(percents[i], Vec3(0)) < std::ssize(percents[i]))
      curves.add(channels[i], "DeformPercent", "DeformPercent", {"d|DeformPercent"}, percents[i]);
}

/// An FBX is put together in memory, and copies of an avatar share nothing.
Result<> check_size(std::span<const AnimatedModel> models) {
  std::size_t vertices = 0;
  std::size_t poses = 0;
  for (const auto& [model, take, place] : models) {
    vertices += model->mesh.vertices.size();
    poses += model->skeleton.joints.size() * take.frames;
  }
  if (vertices <= limits::max_fbx_vertices && poses <= limits::max_motion_poses)
    return check_joint_count(models);
  return fail(std::format("the scene is over the limit of {} vertices, or {} joints times frames.",
                          limits::max_fbx_vertices, limits::max_motion_poses),
              "Write a .glb, or put {n} in the name for a file of each performer.");
}

void add_settings(Node& file, const TakeView& take) {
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
      .property("TimeSpanStop", "KTime", "", ticks_at(take, take.frames - 1));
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

Result<std::string> encode_fbx(std::span<const AnimatedModel> models) {
  if (const Result<> fits = fbx::check_size(models); !fits) return std::unexpected(fits.error());
  const TakeView& timing = models[0].take;
  fbx::Node file;
  fbx::add_settings(file, timing);
  fbx::Node& definitions = file.add("Definitions");
  fbx::Scene scene{&file.add("Objects"), &file.add("Connections")};
  fbx::CurveWriter curves(scene, timing);
  for (std::size_t i = 0; i < models.size(); ++i) fbx::add_model(scene, curves, models, i);
  fbx::count_objects(definitions, scene);
  return file.encode_file();
}

std::string encode_fbx(const Avatar& avatar, const Take& take) {
  return encode_fbx(alone(avatar, take)).value();
}

}  // namespace baolero
