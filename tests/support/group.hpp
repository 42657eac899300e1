#pragma once

#include <functional>
#include <span>

#include "figure.hpp"

/// Pictures of several figures on one floor.
namespace baolero::test {

inline constexpr Size group_size{720, 480};
inline constexpr double group_fps = 15;
inline constexpr Clothes yellow_clothes{.shirt = 0xe0c040, .trousers = 0x303030};
inline constexpr Clothes green_clothes{.shirt = 0x3a9a50, .trousers = 0xb0a890};

struct GroupMember {
  Clothes clothes;
  std::function<Vec3(float time_s)> place;
  Performance motion;
  float size = 1;
};

std::vector<Image> draw_group(std::span<const GroupMember> group, float seconds);

/// Where a point of the world shows in those pictures.
Vec2 group_pixel(Vec3 point);

/// Writes them as an MP4. Throws on failure.
void film_group(const std::filesystem::path& path, std::span<const GroupMember> group,
                float seconds);

}  // namespace baolero::test
