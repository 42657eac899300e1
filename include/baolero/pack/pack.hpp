#pragma once

#include <optional>
#include <span>
#include <string>

#include "baolero/avatar/avatar.hpp"
#include "baolero/core/monitor.hpp"
#include "baolero/formats/avatar_extras.hpp"
#include "baolero/formats/packed.hpp"
#include "baolero/formats/profile.hpp"
#include "baolero/rig/performance.hpp"

/// Makes an avatar small and cheap for a platform. docs/internals/packing.md lists the steps.
namespace baolero {

struct NamedMotion {
  std::string name;
  Performance performance;
};

struct AvatarCost {
  FileCost file;
  std::size_t triangles = 0;
  std::size_t morphs = 0;
  std::size_t textures = 0;
  std::size_t texture_side_px = 0;  ///< The longest side of any texture.
  std::size_t texture_memory = 0;   ///< Bytes on a GPU, with mipmaps.
};

/// An avatar's cost as Baolero draws it, with one draw per material and one skin. `bytes` is 0.
AvatarCost cost_of(const Avatar& avatar);

struct PackReport {
  struct Level {
    std::size_t triangles = 0;
    float error_m = 0;
  };
  struct Motion {
    std::string name;
    std::size_t frames = 0;
    std::size_t keys = 0;
    float error_m = 0;  ///< The largest error on the skin.
  };

  std::string profile;
  AvatarCost before, after;
  float mesh_error_m = 0;
  /// The PSNR of the texture that encoding degraded most. Unset if none changed.
  std::optional<float> texture_psnr_db;
  std::vector<Level> levels;
  std::vector<Motion> motions;
  /// A sentence for each budget that was not met, with the nearest result.
  std::vector<std::string> unmet;
};

struct Pack {
  std::string bytes;  ///< A binary glTF that is also a VRM 1.0.
  PackReport report;
};

/// Fails if it is cancelled, an encoder does, or an animation is over a limit. The avatar must have
/// triangles. The animations of `extras` come first in the pack, and then the motions.
Result<Pack> pack_avatar(Avatar avatar, const Profile& profile,
                         std::span<const NamedMotion> motions = {}, const Monitor& monitor = {},
                         AvatarExtras extras = {});

/// Formats a report as readable text or as JSON.
std::string describe_pack(const PackReport& report, bool as_json);

}  // namespace baolero
