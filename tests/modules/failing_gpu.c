/* A Vulkan driver that claims to be a real GPU, and fails. It passes its work on to lavapipe.
 * FAILING_GPU_SUBMITS is how many submissions succeed. Without it, no device can be created. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

static PFN_vkGetPhysicalDeviceProperties real_properties;
static PFN_vkGetDeviceProcAddr real_device_address;
static PFN_vkQueueSubmit real_submit;
static _Atomic int submits;

static void* lavapipe_symbol(const char* name) {
  return dlsym(dlopen(LAVAPIPE, RTLD_NOW | RTLD_LOCAL), name);
}

static void properties(VkPhysicalDevice adapter, VkPhysicalDeviceProperties* found) {
  real_properties(adapter, found);
  found->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
}

static VkResult refuse_device(VkPhysicalDevice adapter, const VkDeviceCreateInfo* info,
                              const VkAllocationCallbacks* allocator, VkDevice* device) {
  (void)adapter, (void)info, (void)allocator, (void)device;
  return VK_ERROR_INITIALIZATION_FAILED;
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo* infos, VkFence fence) {
  if (submits++ >= atoi(getenv("FAILING_GPU_SUBMITS"))) return VK_ERROR_DEVICE_LOST;
  return real_submit(queue, count, infos, fence);
}

static PFN_vkVoidFunction device_address(VkDevice device, const char* name) {
  const PFN_vkVoidFunction real = real_device_address(device, name);
  if (strcmp(name, "vkQueueSubmit") != 0) return real;
  real_submit = (PFN_vkQueueSubmit)real;
  return (PFN_vkVoidFunction)submit;
}

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t* version) {
  VkResult (*negotiate)(uint32_t*);
  *(void**)&negotiate = lavapipe_symbol("vk_icdNegotiateLoaderICDInterfaceVersion");
  return negotiate(version);
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char* name) {
  PFN_vkGetInstanceProcAddr address;
  *(void**)&address = lavapipe_symbol("vk_icdGetInstanceProcAddr");
  const PFN_vkVoidFunction real = address(instance, name);
  if (!real) return real;
  if (strcmp(name, "vkGetPhysicalDeviceProperties") == 0) {
    real_properties = (PFN_vkGetPhysicalDeviceProperties)real;
    return (PFN_vkVoidFunction)properties;
  }
  if (strcmp(name, "vkGetDeviceProcAddr") == 0) {
    real_device_address = (PFN_vkGetDeviceProcAddr)real;
    return (PFN_vkVoidFunction)device_address;
  }
  if (strcmp(name, "vkCreateDevice") == 0 && !getenv("FAILING_GPU_SUBMITS"))
    return (PFN_vkVoidFunction)refuse_device;
  return real;
}
