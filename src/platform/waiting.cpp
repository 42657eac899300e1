#include "baolero/platform/waiting.hpp"

#include <poll.h>
#include <sys/eventfd.h>

#include <vector>

namespace baolero {

void wait_until_readable(std::span<const int> descriptors, double wait_s) {
  std::vector<pollfd> watched;
  watched.reserve(descriptors.size());
  for (const int descriptor : descriptors) watched.push_back({descriptor, POLLIN});
  const timespec wait{0, static_cast<long>(wait_s * 1e9)};
  ::ppoll(watched.data(), watched.size(), &wait, nullptr);
}

WakeEvent::WakeEvent() : descriptor_(::eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)) {}

void WakeEvent::set() const { ::eventfd_write(descriptor_, 1); }

void WakeEvent::clear() const {
  eventfd_t count = 0;
  ::eventfd_read(descriptor_, &count);
}

}  // namespace baolero
