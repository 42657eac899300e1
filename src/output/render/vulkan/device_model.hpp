#pragma once

#include "model.hpp"
#include "passes.hpp"
#include "textures.hpp"

namespace baolero::gpu {

/// A model's mesh and textures on the device.
struct DeviceModel {
  /// The device and the model must outlive it. `size` is that of the picture.
  DeviceModel(const Device& device, const Pipelines& pipelines, const Model& model, Size size);

  Buffer rest, deltas, paint, indices;
  Textures textures;
  vk::raii::DescriptorPool pool = nullptr;
  std::vector<vk::raii::DescriptorSet> sets;  ///< One for each primitive.
};

}  // namespace baolero::gpu
