#pragma once

#include "pipelines.hpp"
#include "resolve.hpp"

/// The steps of a frame.
namespace baolero::gpu {

using Commands = vk::raii::CommandBuffer;
using BufferUse = vk::BufferUsageFlagBits;

inline std::size_t pixel_count(Size size) {
  return static_cast<std::size_t>(size.width) * size.height;
}

struct Pass {
  const Target* colour;
  Size size;
  Area area = whole(size);
  bool clear = false;
  const Target* depth = nullptr;
  bool keep_depth = false;
};

void run_pass(const Commands& commands, const Pass& pass, const std::function<void()>& record);
void draw_plain(const Commands& commands, vk::Pipeline pipeline, std::uint32_t vertices,
                std::uint32_t instances = 1);
void copy_out(const Commands& commands, const Target& target, Area area, const Buffer& buffer,
              vk::ImageAspectFlags aspect = vk::ImageAspectFlagBits::eColor);

/// A picture that is drawn and read back.
struct ReadbackTarget {
  ReadbackTarget(const Device& device, Size its_size);

  std::span<const Pixel> pixels() const {
    return {static_cast<const Pixel*>(read_back.mapped), pixel_count(size)};
  }

  Size size;
  Target target;
  Buffer read_back;
};

}  // namespace baolero::gpu
