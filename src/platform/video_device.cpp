#include "baolero/platform/video_device.hpp"

#include <fcntl.h>
#include <linux/videodev2.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace baolero {

bool is_capture_device(const std::filesystem::path& node) {
  const int descriptor = ::open(node.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return false;
  v4l2_capability abilities{};
  ::ioctl(descriptor, VIDIOC_QUERYCAP, &abilities);
  ::close(descriptor);
  const bool by_node = (abilities.capabilities & V4L2_CAP_DEVICE_CAPS) != 0;
  return ((by_node ? abilities.device_caps : abilities.capabilities) &
          (V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_VIDEO_CAPTURE_MPLANE)) != 0;
}

}  // namespace baolero
