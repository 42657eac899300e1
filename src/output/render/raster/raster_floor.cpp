#include "raster_shading.hpp"

/// The shaders of the shadow, its blur and the backdrop.
namespace baolero::gpu::raster {
namespace {

/// Of each corner, x and y count texels from the area's first, and z is its height.
void press_down(const std::array<Vec3, 3>& corners, glm::ivec2 sides, std::span<float> darkness) {
  const auto& [a, b, c] = corners;
  const auto turn = [](Vec2 from, Vec2 to) { return from.x * to.y - from.y * to.x; };
  const float area = turn(b - a, c - a);
  if (!std::isnormal(area)) return;
  const Vec2 limit = sides;
  const glm::ivec2 low = glm::clamp(glm::ceil(Vec2(glm::min(glm::min(a, b), c))), Vec2(0), limit);
  const glm::ivec2 high = glm::clamp(Vec2(glm::max(glm::max(a, b), c)) + 1.f, Vec2(0), limit);
  for (int y = low.y; y < high.y; ++y)
    for (int x = low.x; x < high.x; ++x) {
      const Vec3 at(x, y, 0);
      const Vec3 weights =
          Vec3(turn(b - at, c - at), turn(c - at, a - at), turn(a - at, b - at)) / area;
      if (std::min({weights.x, weights.y, weights.z}) < 0) continue;
      const float height = std::max(glm::dot(weights, Vec3(a.z, b.z, c.z)), 0.f);
      float& texel = darkness[y * sides.x + x];
      texel = std::max(texel, 0.25f + 0.75f / (1 + 9 * height));
    }
}

/// Blurs each row, and makes it a column.
std::vector<float> blur_and_turn(std::span<const float> from, int width, int height) {
  constexpr std::array<float, 9> taps{4, 14, 34, 58, 70, 58, 34, 14, 4};
  std::vector<float> to(from.size());
  std::vector<float> row(width + taps.size() - 1);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < std::ssize(row); ++x)
      row[x] = from[y * width + std::clamp(x - 4, 0, width - 1)];
    for (int x = 0; x < width; ++x) {
      float sum = 0;
      for (std::size_t i = 0; i < taps.size(); ++i) sum += taps[i] * row[x + i];
      to[x * height + y] = sum / 290;
    }
  }
  return to;
}

BAOLERO_WIDE void paint_row(const FrameData& frame, const Map& shadow, int y, Image& backdrop) {
  const auto [width, height] = backdrop.size;
  const Three tint = to_srgb(three(frame.shadow_tint));
  const Vec4& area = frame.shadow_area;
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
      const Uv cell{(on_floor.u + on_floor.v) * all(1.5f * area.w),
                    (on_floor.u - on_floor.v) * all(1.5f * area.w)};
      const Uv off{cell.u - floor_of(cell.u) - 0.5f, cell.v - floor_of(cell.v) - 0.5f};
      const Three floor = mix(three(frame.floor_colour), three(frame.dot_colour),
                              saturate(5.5f - 100 * (off.u * off.u + off.v * off.v)));
      light = mix(light, floor, near * near * (3 - 2 * near) * (0.3f + 0.7f * glow));
    }
    Three colour = to_srgb(light);

    const Uv place{(on_floor.u - all(area.x)) * all(area.z),
                   (on_floor.v - all(area.y)) * all(area.z)};
    const EightInts under =
        (least(place.u, place.v) > Eight{}) & (most(place.u, place.v) < all(1)) & (ray.y < Eight{});
    if (any(under)) colour = colour * mix(white(), shadow_at(shadow, place, tint), -floats(under));
    const EightInts pixels = pack(colour);
    if (x + 8 <= width)
      std::memcpy(&backdrop.at(x, y), &pixels, sizeof pixels);
    else
      std::memcpy(&backdrop.at(x, y), &pixels, (width - x) * sizeof(Pixel));
  }
}

}  // namespace

void cast_shadow(const RasterInput& scene, const MeshData& mesh, Area area, Image& shadow) {
  if (area.empty()) return;
  const glm::ivec2 sides = area.high - area.low;
  const Vec4& floor = scene.frame.shadow_area;
  std::vector<float> darkness(static_cast<std::size_t>(sides.x) * sides.y);
  for (std::uint32_t i = 0; i < mesh.shadow.index_count; i += 3) {
    std::array<Vec3, 3> corners{};
    for (int k = 0; k < 3; ++k) {
      const Vec4& point = scene.posed[mesh.indices[mesh.shadow.first_index + i + k]].position;
      const Vec2 texel = (Vec2(point.x, point.z) - Vec2(floor)) * (floor.z * mesh.shadow_side_px);
      corners[k] = {texel - Vec2(area.low) - 0.5f, point.y * floor.w};
    }
    press_down(corners, sides, darkness);
  }
  darkness = blur_and_turn(blur_and_turn(darkness, sides.x, sides.y), sides.y, sides.x);
  for (int y = 0; y < sides.y; ++y)
    for (int x = 0; x < sides.x; ++x)
      shadow.at(area.low.x + x, area.low.y + y).r = 255 * darkness[y * sides.x + x];
}

void paint_backdrop(const FrameData& frame, const Map& shadow, int y, Image& backdrop) {
  paint_row(frame, shadow, y, backdrop);
}

}  // namespace baolero::gpu::raster
