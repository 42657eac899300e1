#pragma once

#include <map>
#include <optional>

#include "baolero/formats/load.hpp"
#include "baolero/rig/clip.hpp"
#include "baolero/rig/take.hpp"

/// What an avatar's file holds that an `Avatar` does not, and that a pack carries over.
namespace baolero {

/// One of the file's own animations, on the joints and morphs of the loaded avatar.
struct AvatarAnimation {
  Clip clip;  ///< Its name, its duration and at most one track for each joint.
  std::map<int, Keys<float>> morphs;
};

/// The pose and the morphs' weights at one time. What has no keys is at rest.
TakeFrame animation_frame(const Avatar& avatar, const AvatarAnimation& animation, float time_s);

struct AvatarExtras {
  std::vector<AvatarAnimation> animations;
  std::optional<Texture> thumbnail;  ///< A VRM's picture of itself.
  /// What else the file has, which neither the avatar nor these hold, such as "its cameras".
  std::vector<std::string> left_out;
};

/// `avatar` is what `decode_avatar` made of the same bytes, with or without an outfit.
Result<AvatarExtras> decode_avatar_extras(std::string_view bytes, const std::filesystem::path& path,
                                          const Avatar& avatar);

}  // namespace baolero
