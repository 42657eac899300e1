#include "baolero/platform/descriptor.hpp"

#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

namespace baolero {

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(number_, other.number_);
  return *this;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

bool Descriptor::is_locked_by_another(int kind) const {
  return ::flock(number_, kind | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

}  // namespace baolero
