#pragma once

#define VULKAN_HPP_NO_CONSTRUCTORS
#define VULKAN_HPP_NO_SETTERS
#define VULKAN_HPP_NO_STRUCT_COMPARE
#define VULKAN_HPP_NO_TO_STRING
#define VULKAN_HPP_NO_SMART_HANDLE
#define VULKAN_HPP_ENABLE_DYNAMIC_LOADER_TOOL 0
#include <vk_mem_alloc.h>

#include <cstring>
#include <functional>
#include <memory>
#include <span>
#include <vulkan/vulkan_raii.hpp>

#include "baolero/core/image.hpp"

/// Everything here throws on failure, as Vulkan-Hpp does. `Renderer` turns that into a `Result`.
namespace baolero::gpu {

using Allocation = std::unique_ptr<VmaAllocation_T, std::function<void(VmaAllocation)>>;

struct Buffer {
  Allocation memory;
  vk::Buffer handle;
  void* mapped = nullptr;
  std::size_t bytes = 0;

  /// The GPU sees the bytes with no flush.
  template <class T>
  void write(std::span<const T> values) const {
    if (!values.empty()) std::memcpy(mapped, values.data(), values.size_bytes());
  }
};

/// An image that is drawn into or sampled. It stays in the general layout.
struct Target {
  Allocation memory;
  vk::Image image;
  vk::raii::ImageView view = nullptr;
};

enum class HostAccess : std::uint8_t { none, write, read };

/// A Vulkan 1.3 device with one queue.
class Device {
 public:
  /// It takes the best GPU, or with none a driver that runs on the CPU.
  Device();

  const vk::raii::Device& get() const { return device_; }
  std::string name() const;

  Buffer make_buffer(std::size_t bytes, vk::BufferUsageFlags usage, HostAccess access) const;
  /// With mipmaps it is a texture, to be copied into.
  Target make_target(Size size, vk::Format format, std::uint32_t mipmaps = 0) const;

  template <class T>
  Buffer upload(const std::vector<T>& values, vk::BufferUsageFlags usage) const {
    Buffer buffer =
        make_buffer(std::max<std::size_t>(values.size(), 1) * sizeof(T), usage, HostAccess::write);
    buffer.write(std::span(values));
    return buffer;
  }

  /// Records commands, runs them, and waits until the host can read what they wrote.
  void run(const std::function<void(const vk::raii::CommandBuffer&)>& record) const;

 private:
  void choose_adapter();

  vk::raii::Context context_{vkGetInstanceProcAddr};
  vk::raii::Instance instance_ = nullptr;
  vk::raii::PhysicalDevice adapter_ = nullptr;
  vk::raii::Device device_ = nullptr;
  vk::raii::Queue queue_ = nullptr;
  vk::raii::CommandPool pool_ = nullptr;
  vk::raii::CommandBuffer commands_ = nullptr;
  std::unique_ptr<VmaAllocator_T, void (*)(VmaAllocator)> allocator_{nullptr, vmaDestroyAllocator};
};

/// Makes all that was written so far visible to all that follows.
void barrier(const vk::raii::CommandBuffer& commands);

}  // namespace baolero::gpu
