#include "caught_shadow.hpp"

#include "raster/cpu_skin.hpp"
#include "shadow_map.hpp"

namespace baolero::gpu {
namespace {

/// One of the shadows that an actor casts. Lengths are in heights of the actor.
struct ShadowLayer {
  float texel;
  float fading_height;  ///< What is this high above the floor darkens it by half as much.
  float darkness;
  float slant;  ///< The share of the light's own slant at which it falls.
};

/// A tight, dark patch where the body touches the floor, the shade under the whole body, and a
/// faint shadow that falls away from the light.
constexpr auto shadow_layers = std::to_array<ShadowLayer>(
    {{0.012f, 0.03f, 0.85f, 0}, {0.04f, 0.25f, 0.45f, 0}, {0.026f, 0.6f, 0.25f, 0.7f}});
constexpr int blur_margin_texels = 6;
constexpr int most_map_texels = 512;
/// The sine of the lowest angle that the light is taken to have.
constexpr float lowest_light = 0.4f;

struct FloorMap {
  Vec2 corner_m;  ///< The place of the first texel on the floor.
  float texel_m;
  glm::ivec2 sides;
  std::vector<float> darkness;

  float at(Vec2 place_m) const {
    const Vec2 texel = (place_m - corner_m) / texel_m;
    if (!(texel.x >= 0 && texel.y >= 0 && texel.x < sides.x - 1 && texel.y < sides.y - 1)) return 0;
    const glm::ivec2 low = texel;
    const Vec2 share = texel - Vec2(low);
    const float* row = &darkness[low.y * sides.x + low.x];
    return glm::mix(glm::mix(row[0], row[1], share.x),
                    glm::mix(row[sides.x], row[sides.x + 1], share.x), share.y);
  }
};

/// The texels stay put on the floor, so that the shadow does not shimmer.
FloorMap cast_layer(std::span<const Vec3> corners, float height_m, const ShadowLayer& layer,
                    Vec3 to_light) {
  const Vec2 lean = layer.slant * Vec2(to_light.x, to_light.z) / std::max(to_light.y, lowest_light);
  const float texel_m = layer.texel * height_m;
  const auto on_floor = [&](Vec3 point) {
    return Vec3((Vec2(point.x, point.z) - lean * point.y) / texel_m, point.y / height_m);
  };
  Bounds box;
  for (const Vec3 corner : corners) box.add(on_floor(corner));
  const Vec2 first = glm::floor(Vec2(box.low)) - float{blur_margin_texels};
  const glm::ivec2 sides =
      glm::min(Vec2(box.high) - first + (blur_margin_texels + 1.f), float{most_map_texels});
  std::vector<float> darkness(static_cast<std::size_t>(sides.x) * sides.y);
  for (std::size_t i = 0; i < corners.size(); i += 3) {
    const auto texel = [&](std::size_t k) { return on_floor(corners[i + k]) - Vec3(first, 0); };
    press_down({texel(0), texel(1), texel(2)}, sides, darkness, [&](float height) {
      const float high = height / layer.fading_height;
      return layer.darkness / (1 + high * high);
    });
  }
  return {first * texel_m, texel_m, sides, blur_shadow(darkness, sides)};
}

/// The pixels in which any of the maps may show.
Area area_of(std::span<const FloorMap> maps, const FrameData& frame, Size size) {
  Bounds seen;
  for (const FloorMap& map : maps)
    for (int i = 0; i < 4; ++i) {
      const Vec2 corner = map.corner_m + Vec2(map.sides * glm::ivec2(i % 2, i / 2)) * map.texel_m;
      const Vec4 clip = frame.view_projection * Vec4(corner.x, 0, corner.y, 1);
      if (clip.w <= 0) return whole(size);
      seen.add(Vec3(clip) / clip.w);
    }
  const Vec2 sides(size.width, size.height);
  const auto to_pixel = [&](Vec3 clip) {
    return glm::ivec2(glm::clamp((Vec2(clip) + 1.f) / 2.f * sides, Vec2(0), sides));
  };
  return {to_pixel(seen.low), to_pixel(seen.high)};
}

void darken_under(Pixel& pixel, float darkness) {
  const float cover = pixel.a + (255 - pixel.a) * darkness;
  if (cover < 1) return;
  // Colours are not multiplied by their alpha, and are about the square root of the light.
  const glm::u8vec4 mixed(Vec3(pixel.r, pixel.g, pixel.b) * std::sqrt(pixel.a / cover) + 0.5f,
                          cover + 0.5f);
  pixel = {mixed.r, mixed.g, mixed.b, mixed.a};
}

void lay_shadow(Image& picture, std::span<const FloorMap> maps, const FrameData& frame) {
  const Vec2 sides(picture.size.width, picture.size.height);
  const float deepest = 1 - glm::dot(Vec3(frame.shadow_tint), Vec3(1 / 3.f));
  const Area area = area_of(maps, frame, picture.size);
  for (int y = area.low.y; y < area.high.y; ++y)
    for (int x = area.low.x; x < area.high.x; ++x) {
      const Vec2 screen = (Vec2(x, y) + 0.5f) / sides * 2.f - 1.f;
      const Vec3 ray = frame.ray_middle + screen.x * frame.ray_right + screen.y * frame.ray_down;
      if (ray.y >= 0 || picture.at(x, y).a == 255) continue;
      const Vec3 point = Vec3(frame.eye) - ray * (frame.eye.y / ray.y);
      float light = 1;
      for (const FloorMap& map : maps) light *= 1 - map.at({point.x, point.z});
      // The square keeps the shadow of a thin limb, which the blur has spread, from fading away.
      if (light < 1) darken_under(picture.at(x, y), deepest * (1 - light * light));
    }
}

}  // namespace

void catch_shadows(Image& picture, const FramePlan& plan) {
  if (plan.data.eye.y <= 0) return;
  for (const InstanceGroup& group : plan.groups) {
    const MeshData& mesh = group.model->mesh;
    const InstanceData& instance = plan.instances[group.first];
    const float height_m = mesh.height_m * glm::length(Vec3(plan.joints[instance.first_joint][1]));
    if (group.model->levels || mesh.shadow.index_count == 0 || !(height_m > 0)) continue;
    const auto corners = tabulate(mesh.shadow.index_count, [&](std::size_t i) {
      const RestVertex& vertex = mesh.vertices[mesh.indices[mesh.shadow.first_index + i]];
      return Vec3(skin_vertex(plan, instance, mesh, vertex).position);
    });
    const auto maps = tabulate(shadow_layers.size(), [&](std::size_t i) {
      return cast_layer(corners, height_m, shadow_layers[i], plan.data.to_light);
    });
    lay_shadow(picture, maps, plan.data);
  }
}

}  // namespace baolero::gpu
