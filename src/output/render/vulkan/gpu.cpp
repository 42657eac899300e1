#include "gpu.hpp"

#include <optional>
#include <stdexcept>

#include "baolero/platform/paths.hpp"
#include "baolero/platform/shared_library.hpp"
#include "drawer.hpp"

namespace baolero::gpu {
namespace {

constexpr std::uint32_t api_version = VK_API_VERSION_1_3;

void check(VkResult result) {
  if (result != VK_SUCCESS) throw std::runtime_error("the device is out of memory");
}

std::optional<std::uint32_t> drawing_queue(const vk::raii::PhysicalDevice& adapter) {
  const auto needed = vk::QueueFlagBits::eGraphics | vk::QueueFlagBits::eCompute;
  const auto families = adapter.getQueueFamilyProperties();
  for (std::uint32_t i = 0; i < families.size(); ++i)
    if ((families[i].queueFlags & needed) == needed) return i;
  return std::nullopt;
}

constexpr int unusable = 0;
constexpr int software = 1;

int rank(const vk::raii::PhysicalDevice& adapter) {
  if (!*adapter || adapter.getProperties().apiVersion < api_version ||
      adapter.getFeatures().shaderCullDistance == vk::False || !drawing_queue(adapter))
    return unusable;
  const vk::PhysicalDeviceType type = adapter.getProperties().deviceType;
  if (type == vk::PhysicalDeviceType::eCpu) return software;
  return software + (type == vk::PhysicalDeviceType::eDiscreteGpu ? 2 : 1);
}

/// The entry point of the lavapipe that came with the build, or null. It is never unloaded.
vk::PFN_GetInstanceProcAddrLUNARG own_lavapipe() {
  static const auto& library = *new Result<SharedLibrary>(
      SharedLibrary::open(find_installed("lib/libvulkan_lvp.so", BAOLERO_LAVAPIPE)));
  using EntryPoint = std::remove_pointer_t<vk::PFN_GetInstanceProcAddrLUNARG>;
  return library ? library->find<EntryPoint>("vk_icdGetInstanceProcAddr") : nullptr;
}

/// An instance over the system's drivers, or over one driver alone.
vk::raii::Instance make_instance(const vk::raii::Context& context,
                                 vk::PFN_GetInstanceProcAddrLUNARG only_driver) {
  const vk::ApplicationInfo application{.pApplicationName = "Baolero", .apiVersion = api_version};
  const vk::DirectDriverLoadingInfoLUNARG driver{.pfnGetInstanceProcAddr = only_driver};
  const vk::DirectDriverLoadingListLUNARG drivers{
      .mode = vk::DirectDriverLoadingModeLUNARG::eExclusive, .driverCount = 1, .pDrivers = &driver};
  const char* extension = VK_LUNARG_DIRECT_DRIVER_LOADING_EXTENSION_NAME;
  return {context, vk::InstanceCreateInfo{.pNext = only_driver ? &drivers : nullptr,
                                          .pApplicationInfo = &application,
                                          .enabledExtensionCount = only_driver ? 1u : 0u,
                                          .ppEnabledExtensionNames = &extension}};
}

vk::raii::PhysicalDevice best_adapter(const vk::raii::Instance& instance) {
  vk::raii::PhysicalDevice best = nullptr;
  for (const auto& adapter : instance.enumeratePhysicalDevices())
    if (rank(adapter) > rank(best)) best = adapter;
  return best;
}

}  // namespace

bool has_real_gpu() {
  static const bool found = [] {
    try {
      const vk::raii::Context context(vkGetInstanceProcAddr);
      return rank(best_adapter(make_instance(context, nullptr))) > software;
    } catch (const std::runtime_error&) {
      return false;  // The loader has no driver.
    }
  }();
  return found;
}

void Device::choose_adapter() {
  try {
    instance_ = make_instance(context_, has_real_gpu() ? nullptr : own_lavapipe());
    adapter_ = best_adapter(instance_);
  } catch (const vk::SystemError&) {
    adapter_ = nullptr;  // This is how the loader says that it found no driver.
  }
  if (rank(adapter_) == unusable) throw std::runtime_error("there is no Vulkan 1.3 device");
}

Device::Device() {
  choose_adapter();
  const std::uint32_t family = drawing_queue(adapter_).value_or(0);
  const float priority = 1;
  const vk::DeviceQueueCreateInfo queue{
      .queueFamilyIndex = family, .queueCount = 1, .pQueuePriorities = &priority};
  const vk::PhysicalDeviceFeatures basics{.shaderCullDistance = vk::True};
  const vk::PhysicalDeviceVulkan13Features features{.dynamicRendering = vk::True};
  device_ = adapter_.createDevice({.pNext = &features,
                                   .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queue,
                                   .pEnabledFeatures = &basics});
  queue_ = device_.getQueue(family, 0);
  pool_ = device_.createCommandPool(
      {.flags = vk::CommandPoolCreateFlagBits::eResetCommandBuffer, .queueFamilyIndex = family});
  commands_ = std::move(
      device_.allocateCommandBuffers({.commandPool = pool_, .commandBufferCount = 1}).front());

  const VmaAllocatorCreateInfo info{.physicalDevice = *adapter_,
                                    .device = *device_,
                                    .preferredLargeHeapBlockSize = std::size_t{16} << 20,
                                    .instance = *instance_,
                                    .vulkanApiVersion = api_version};
  VmaAllocator allocator = nullptr;
  check(vmaCreateAllocator(&info, &allocator));
  allocator_.reset(allocator);
}

std::string Device::name() const { return adapter_.getProperties().deviceName; }

Buffer Device::make_buffer(std::size_t bytes, vk::BufferUsageFlags usage, HostAccess access) const {
  VmaAllocationCreateInfo where{.usage = VMA_MEMORY_USAGE_AUTO};
  if (access != HostAccess::none) {
    where.requiredFlags = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    where.flags =
        VMA_ALLOCATION_CREATE_MAPPED_BIT |
        (access == HostAccess::read ? VMA_ALLOCATION_CREATE_HOST_ACCESS_RANDOM_BIT
                                    : VMA_ALLOCATION_CREATE_HOST_ACCESS_SEQUENTIAL_WRITE_BIT);
  }
  const VkBufferCreateInfo info = vk::BufferCreateInfo{.size = bytes, .usage = usage};
  VmaAllocator allocator = allocator_.get();
  VkBuffer buffer = nullptr;
  VmaAllocation memory = nullptr;
  VmaAllocationInfo placed{};
  check(vmaCreateBuffer(allocator, &info, &where, &buffer, &memory, &placed));
  return {Allocation(memory, [=](VmaAllocation own) { vmaDestroyBuffer(allocator, buffer, own); }),
          buffer, placed.pMappedData, bytes};
}

Target Device::make_target(Size size, vk::Format format, std::uint32_t mipmaps) const {
  using Usage = vk::ImageUsageFlagBits;
  const bool depth = format == vk::Format::eD32Sfloat;
  const std::uint32_t levels = std::max(mipmaps, 1u);
  const auto use =
      mipmaps > 0 ? Usage::eTransferDst : Usage::eColorAttachment | Usage::eTransferSrc;
  const VkImageCreateInfo info =
      vk::ImageCreateInfo{.imageType = vk::ImageType::e2D,
                          .format = format,
                          .extent = {static_cast<std::uint32_t>(size.width),
                                     static_cast<std::uint32_t>(size.height), 1},
                          .mipLevels = levels,
                          .arrayLayers = 1,

                          .usage = depth ? Usage::eDepthStencilAttachment | Usage::eTransferSrc
                                         : use | Usage::eSampled};
  const VmaAllocationCreateInfo where{.usage = VMA_MEMORY_USAGE_AUTO};
  VmaAllocator allocator = allocator_.get();
  VkImage image = nullptr;
  VmaAllocation memory = nullptr;
  check(vmaCreateImage(allocator, &info, &where, &image, &memory, nullptr));
  Target target{
      Allocation(memory, [=](VmaAllocation own) { vmaDestroyImage(allocator, image, own); }),
      image};

  const vk::ImageSubresourceRange whole{
      depth ? vk::ImageAspectFlagBits::eDepth : vk::ImageAspectFlagBits::eColor, 0, levels, 0, 1};
  target.view = device_.createImageView({.image = image,
                                         .viewType = vk::ImageViewType::e2D,
                                         .format = format,
                                         .subresourceRange = whole});
  run([&](const vk::raii::CommandBuffer& commands) {
    const auto all = vk::PipelineStageFlagBits::eAllCommands;
    commands.pipelineBarrier(
        all, all, {}, {}, {},
        vk::ImageMemoryBarrier{.dstAccessMask = vk::AccessFlagBits::eMemoryWrite,
                               .newLayout = vk::ImageLayout::eGeneral,
                               .image = image,
                               .subresourceRange = whole});
  });
  return target;
}

void Device::run(const std::function<void(const vk::raii::CommandBuffer&)>& record) const {
  commands_.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
  record(commands_);
  barrier(commands_);
  commands_.end();
  queue_.submit(vk::SubmitInfo{.commandBufferCount = 1, .pCommandBuffers = &*commands_});
  queue_.waitIdle();
}

void barrier(const vk::raii::CommandBuffer& commands) {
  using Access = vk::AccessFlagBits;
  using Stage = vk::PipelineStageFlagBits;
  commands.pipelineBarrier(
      Stage::eAllCommands, Stage::eAllCommands | Stage::eHost, {},
      vk::MemoryBarrier{
          .srcAccessMask = Access::eMemoryWrite,
          .dstAccessMask = Access::eMemoryRead | Access::eMemoryWrite | Access::eHostRead},
      {}, {});
}

}  // namespace baolero::gpu
