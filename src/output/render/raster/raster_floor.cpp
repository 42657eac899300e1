#include "raster_shading.hpp"
#include "shadow_map.hpp"

/// The shaders of the shadow and the backdrop.
namespace baolero::gpu::raster {
namespace {

BAOLERO_WIDE void paint_row(const FrameData& frame, const Map& shadow, int y, Image& backdrop) {
  const auto [width, height] = backdrop.size;
  const Three tint = to_srgb(three(frame.shadow_tint));
  const Vec4& area = frame.shadow_area;
  const Vec4& part = frame.shadow_part;
  const float down = (2.f * y + 1) / height - 1;
  for (int x = 0; x < width; x += 8) {
    const Eight across = (lanes + all(x + 0.5f)) * all(2.f / width) - 1;
    const Three ray =
        three(frame.ray_middle + down * frame.ray_down) + three(frame.ray_right) * across;
    const Eight aside = across * all(frame.glow.x);
    const Eight glow = 1 / (aside * aside + all(1 + down * down * frame.glow.y * frame.glow.y));
    Three light = mix(three(frame.wall_colour), three(frame.glow_colour), glow * glow);

    const Eight reach = all(frame.eye.y) / most(-ray.y, all(1e-3f));
    const Uv on_floor{all(frame.eye.x) + ray.x * reach, all(frame.eye.z) + ray.z * reach};
    const Eight near = saturate((-ray.y - 0.03f) * (1 / 0.21f));
    if (any(near > Eight{})) {
      const Uv cell{(on_floor.u + on_floor.v) * all(frame.glow.z),
                    (on_floor.u - on_floor.v) * all(frame.glow.z)};
      const Uv off{cell.u - floor_of(cell.u) - 0.5f, cell.v - floor_of(cell.v) - 0.5f};
      const Three floor = mix(three(frame.floor_colour), three(frame.dot_colour),
                              saturate(5.5f - 100 * (off.u * off.u + off.v * off.v)));
      light = mix(light, floor, near * near * (3 - 2 * near) * (0.3f + 0.7f * glow));
    }
    Three colour = to_srgb(light);

    const Uv place{(on_floor.u - all(area.x)) * all(area.z),
                   (on_floor.v - all(area.y)) * all(area.z)};
    const EightInts under = (place.u > all(part.x)) & (place.v > all(part.y)) &
                            (place.u < all(part.z)) & (place.v < all(part.w)) & (ray.y < Eight{});
    if (any(under)) colour = colour * mix(white(), shadow_at(shadow, place, tint), -floats(under));
    const EightInts pixels = pack(colour);
    if (x + 8 <= width)
      std::memcpy(&backdrop.at(x, y), &pixels, sizeof pixels);
    else
      std::memcpy(&backdrop.at(x, y), &pixels, (width - x) * sizeof(Pixel));
  }
}

}  // namespace

void cast_shadow(const RasterInput& scene, Image& shadow) {
  const Area area = scene.plan.shadow_area;
  if (area.empty()) return;
  const glm::ivec2 sides = area.high - area.low;
  const Vec4& floor = scene.frame.shadow_area;
  std::vector<float> darkness(static_cast<std::size_t>(sides.x) * sides.y);
  for (const InstanceGroup& group : scene.plan.groups) {
    if (group.model->levels) continue;
    const MeshData& mesh = group.model->mesh;
    const auto posed = scene.posed.subspan(scene.plan.instances[group.first].first_posed);
    for (std::uint32_t i = 0; i < mesh.shadow.index_count; i += 3) {
      std::array<Vec3, 3> corners{};
      for (int k = 0; k < 3; ++k) {
        const Vec4& point = posed[mesh.indices[mesh.shadow.first_index + i + k]].position;
        const Vec2 texel = (Vec2(point.x, point.z) - Vec2(floor)) * (floor.z * shadow_side_px);
        corners[k] = {texel - Vec2(area.low) - 0.5f, point.y * floor.w};
      }
      press_down(corners, sides, darkness, soft_darkness);
    }
  }
  darkness = blur_shadow(darkness, sides);
  for (int y = 0; y < sides.y; ++y)
    for (int x = 0; x < sides.x; ++x)
      shadow.at(area.low.x + x, area.low.y + y).r = 255 * darkness[y * sides.x + x];
}

void paint_backdrop(const FrameData& frame, const Map& shadow, int y, Image& backdrop) {
  paint_row(frame, shadow, y, backdrop);
}

void paint_blob(const FrameData& frame, const BlobShadow& blob, Image& backdrop) {
  const Vec2 sides(backdrop.size.width, backdrop.size.height);
  Bounds seen;
  for (int i = 0; i < 4; ++i) {
    const Vec4 clip = frame.view_projection *
                      (blob.centre + blob.radius_m * Vec4(i % 2 * 2 - 1, 0, i / 2 * 2 - 1, 0));
    if (clip.w <= 0) return;
    seen.add(Vec3(clip) / clip.w);
  }
  const auto to_pixel = [&](Vec3 clip) {
    return glm::ivec2(glm::clamp((Vec2(clip) + 1.f) / 2.f * sides + 0.5f, Vec2(0), sides));
  };
  const glm::ivec2 low = to_pixel(seen.low);
  const glm::ivec2 high = to_pixel(seen.high);
  const Vec3 loss = blob.darkness * (1.f - glm::convertLinearToSRGB(Vec3(frame.shadow_tint)));
  for (int y = low.y; y < high.y; ++y)
    for (int x = low.x; x < high.x; ++x) {
      const Vec2 screen = (Vec2(x, y) + 0.5f) / sides * 2.f - 1.f;
      const Vec3 ray = frame.ray_middle + screen.x * frame.ray_right + screen.y * frame.ray_down;
      const Vec3 off =
          (Vec3(frame.eye - blob.centre) - ray * (frame.eye.y / ray.y)) / blob.radius_m;
      const float within = 1 - glm::dot(off, off);
      if (!(within > 0)) continue;
      Pixel& pixel = backdrop.at(x, y);
      const glm::u8vec3 dark =
          Vec3(pixel.r, pixel.g, pixel.b) * (1.f - loss * within * within) + 0.5f;
      pixel = {dark.r, dark.g, dark.b, pixel.a};
    }
}

}  // namespace baolero::gpu::raster
