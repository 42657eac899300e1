#include <algorithm>
#include <cmath>

#include "frame_plan.hpp"

namespace baolero::gpu {
namespace {

/// Gathers the pixels that points cover.
class AreaFinder {
 public:
  AreaFinder(const Mat4& view_projection, Size size)
      : view_projection_(view_projection), sides_(size.width, size.height) {}

  void add(Vec3 point) {
    const Vec4 clip = view_projection_ * Vec4(point, 1);
    if (clip.w > 0) {
      seen_.add(Vec3(clip) / clip.w);
    } else {  // Behind the camera, so its edges may cross any pixel.
      seen_.add(Vec3(-1));
      seen_.add(Vec3(1));
    }
  }

  Area area(float margin_px) const {
    const auto to_pixels = [&](Vec3 clip, float more) {
      return glm::clamp((Vec2(clip) + 1.f) / 2.f * sides_ + more, Vec2(0), sides_);
    };
    return {glm::floor(to_pixels(seen_.low, -margin_px)),
            glm::ceil(to_pixels(seen_.high, margin_px))};
  }

 private:
  Mat4 view_projection_;
  Vec2 sides_;
  Bounds seen_;
};

/// The texels of the shadow map that a box covers, with a margin.
Area texels_under(const Bounds& box, Vec3 corner, float side_m, float margin_px) {
  constexpr float side_px = shadow_side_px;
  const auto texel = [&](Vec3 point, float more_px) {
    const Vec3 place = (point - corner) / side_m * side_px + more_px;
    return glm::ivec2(glm::clamp(Vec2(place.x, place.z), 0.f, side_px));
  };
  return {texel(box.low, -margin_px), texel(box.high, margin_px)};
}

FrameData frame_data(const Mat4& view_projection, const Camera& camera, const Backdrop& backdrop,
                     Size size) {
  const Vec2 half_view = Vec2(size.aspect(), 1) * std::tan(camera.fov_y / 2);
  const Quat turn = camera.rotation();
  const auto padded = [](Vec3 value) { return Vec4(value, 0); };
  return {.view_projection = view_projection,
          .eye = padded(camera.eye),
          .ray_middle = padded(turn * -z_axis),
          .ray_right = padded(turn * x_axis * half_view.x),
          .ray_down = padded(turn * y_axis * -half_view.y),
          .to_light = padded(backdrop.to_light),
          .light_colour = padded(backdrop.light_colour),
          .ambient = padded((backdrop.sky_colour + backdrop.ground_colour) / 2.f),
          .ambient_slope = padded((backdrop.sky_colour - backdrop.ground_colour) / 2.f),
          .environment = padded(backdrop.environment_colour),
          .wall_colour = padded(backdrop.wall_colour),
          .glow_colour = padded(backdrop.glow_colour),
          .floor_colour = padded(backdrop.floor_colour),
          .dot_colour = padded(backdrop.dot_colour),
          .shadow_tint = padded(backdrop.shadow_tint),
          .glow = {1.1f * glm::normalize(half_view), 0, 0}};
}

/// Lays the shadow map over the floor. Its texels keep one size and stay put, so that it does not
/// shimmer.
void place_shadow_map(const Bounds& casters, float texel_m, Vec3 target, FramePlan& plan) {
  // In a set, actors may be at opposite ends of it, and one may be far out of sight.
  constexpr float in_set_m = 14;
  const bool in_set = plan.ground == FramePlan::Ground::set;
  float side_m = in_set ? in_set_m : texel_m * shadow_side_px;
  const float reach_m = std::min(std::max(casters.size().x, casters.size().z), 1e4f);
  while (!in_set && 0.9f * side_m < reach_m) side_m *= 2;
  texel_m = side_m / shadow_side_px;
  const Vec3 corner =
      glm::round(((in_set ? target : casters.centre()) - side_m / 2) / texel_m) * texel_m;
  // Less is shown than is drawn, as the blur reads past the edge.
  plan.shadow_area = texels_under(casters, corner, side_m, 10);
  const Area shown = texels_under(casters, corner, side_m, 5);
  plan.data.shadow_area = {corner.x, corner.z, 1 / side_m, plan.data.shadow_area.w};
  plan.data.shadow_part = Vec4(shown.low, shown.high) / float{shadow_side_px};
}

}  // namespace

void plan_view(const SceneFrame& scene, Size size, FramePlan& plan) {
  const auto any_model = [&](auto is) {
    return std::ranges::any_of(plan.groups,
                               [&](const InstanceGroup& group) { return is(*group.model); });
  };
  const bool has_set = any_model([](const Model& model) { return model.mesh.has_set; });
  const bool deep =
      has_set || any_model([](const Model& model) { return model.levels != nullptr; });
  const bool has_3d = any_model([](const Model& model) { return !model.strokes.empty(); });
  plan.keeps_depth =
      has_3d && any_model([](const Model& model) { return !model.painters.empty(); });
  plan.ground = has_set ? FramePlan::Ground::set : FramePlan::Ground::backdrop;
  if (!scene.backdrop.visible) plan.ground = FramePlan::Ground::none;
  // A set's shadows have a deeper tint, and the blobs under one body lie over each other.
  for (BlobShadow& blob : plan.blobs) blob.darkness *= has_set ? 0.6f : 1;
  const Mat4 view_projection = deep || stands_in_footage(scene)
                                   ? deep_projection(scene.camera, size)
                                   : scene.camera.view_projection(size.aspect());
  plan.data = frame_data(view_projection, scene.camera, scene.backdrop, size);

  AreaFinder finder(view_projection, size);
  Bounds casters;
  float height_m = 0.1f;
  float texel_m = 0;
  float screen_outline = 0;
  for (const InstanceGroup& group : plan.groups) {
    const MeshData& mesh = group.model->mesh;
    if (mesh.clusters.empty()) continue;
    height_m = std::max(height_m, mesh.height_m);
    if (group.model->levels) continue;
    texel_m = std::max(texel_m, mesh.shadow_texel_m);
    screen_outline = std::max(screen_outline, mesh.screen_outline);
    // A skinned vertex is a weighted mean of where its joints take it, so it stays among these.
    for (const Cluster& cluster : mesh.clusters) {
      const Mat4& matrix = plan.joints[plan.instances[group.first].first_joint + cluster.joint];
      if (Mat3(matrix) == Mat3(0)) continue;  // Hidden.
      for (int i = 0; i < 8; ++i) {
        const Vec3 corner = transform_point(matrix, cluster.bounds.corner(i));
        casters.add(corner);
        finder.add(corner);
      }
    }
  }
  if (!any_model([](const Model& model) { return model.avatar->skeleton.has(Bone::hips); }))
    height_m = std::max(height_m, 1.f);
  const float dots_m = scene.backdrop.dot_scale_m;
  plan.data.glow.z = 1.5f / (dots_m > 0 ? dots_m : height_m);
  plan.data.shadow_area = {0, 0, 1, 1 / height_m};
  plan.shadow_area = plan.actor_area = {};
  if (!casters.empty() && scene.backdrop.visible)
    place_shadow_map(casters, texel_m, scene.camera.target, plan);
  if (has_3d)
    plan.actor_area =
        deep || plan.keeps_depth ? whole(size) : finder.area(screen_outline * size.height);
}

}  // namespace baolero::gpu
