#pragma once

#include <map>

#include "baolero/avatar/avatar.hpp"
#include "gpu.hpp"

namespace baolero::gpu {

/// An avatar's textures and samplers on the device. Each is made when it is first asked for.
class Textures {
 public:
  /// A texture is halved until it is no larger than `max_side_px`.
  Textures(const Device& device, const Avatar& avatar, int max_side_px)
      : device_(&device), avatar_(&avatar), max_side_px_(max_side_px) {}

  /// White for one that is not used.
  vk::DescriptorImageInfo get(const TextureUse& use, Slot slot);

 private:
  const Device* device_;
  const Avatar* avatar_;
  int max_side_px_;
  std::map<std::pair<int, bool>, Target> images_;
  std::map<Sampler, vk::raii::Sampler> samplers_;
};

}  // namespace baolero::gpu
