#include <algorithm>
#include <cmath>

#include "shader_data.hpp"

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

/// The texels of a set's shadow that a box covers, with a margin.
Area texels_under(const Bounds& box, Vec3 corner, const MeshData& mesh, float margin_px) {
  const auto side_px = static_cast<float>(mesh.shadow_side_px);
  const auto texel = [&](Vec3 point, float more_px) {
    const Vec3 place = (point - corner) / mesh.shadow_side_m * side_px + more_px;
    return glm::ivec2(glm::clamp(Vec2(place.x, place.z), 0.f, side_px));
  };
  return {texel(box.low, -margin_px), texel(box.high, margin_px)};
}

}  // namespace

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

FramePlan plan_frame(const MeshData& mesh, std::span<const Mat4> skin_matrices,
                     const Camera& camera, const Backdrop& backdrop, Size size) {
  const Mat4 view_projection = mesh.has_set ? camera.view_projection(size.aspect(), 0.06f, 2000)
                                            : camera.view_projection(size.aspect());
  AreaFinder finder(view_projection, size);
  Bounds actor;
  // A skinned vertex is a weighted mean of where its joints take it, so it stays among these.
  for (const Cluster& cluster : mesh.clusters) {
    if (Mat3(skin_matrices[cluster.joint]) == Mat3(0)) continue;  // Hidden.
    for (int i = 0; i < 8; ++i) {
      const Vec3 corner = transform_point(skin_matrices[cluster.joint], cluster.bounds.corner(i));
      actor.add(corner);
      finder.add(corner);
    }
  }
  if (actor.empty()) actor.add(Vec3(0));

  // The shadow's texels keep one size and stay put on the floor, so that it does not shimmer.
  const float shadow_side_m = mesh.shadow_side_m;
  const float texel_m = shadow_side_m / mesh.shadow_side_px;
  // In a set, one actor may be far out of sight.
  const Vec3 middle = mesh.has_set ? camera.target : actor.centre();
  const Vec3 shadow_corner = glm::round((middle - shadow_side_m / 2) / texel_m) * texel_m;

  // Of a set's large map only a part is drawn, and less is shown, as the blur reads past its edge.
  const Area all{{0, 0}, glm::ivec2(mesh.shadow_side_px)};
  const Area drawn = mesh.has_set ? texels_under(actor, shadow_corner, mesh, 10) : all;
  const Area shown = mesh.has_set ? texels_under(actor, shadow_corner, mesh, 5) : all;

  FrameData data = frame_data(view_projection, camera, backdrop, size);
  data.shadow_area = {shadow_corner.x, shadow_corner.z, 1 / shadow_side_m, 1 / mesh.height_m};
  data.shadow_part = Vec4(shown.low, shown.high) / static_cast<float>(mesh.shadow_side_px);
  return {data,
          mesh.has_set ? Area{{0, 0}, {size.width, size.height}}
                       : finder.area(mesh.screen_outline * size.height),
          drawn};
}

}  // namespace baolero::gpu
