#pragma once

#include <span>

#include "baolero/platform/descriptor.hpp"

namespace baolero {

/// Returns when one of the descriptors can be read, or after `wait_s`, which is under a second.
/// Negative descriptors are skipped.
void wait_until_readable(std::span<const int> descriptors, double wait_s);

/// Lets one thread wake another that is in `wait_until_readable`.
class WakeEvent {
 public:
  WakeEvent();

  /// It can be read from `set` until `clear`.
  int descriptor() const { return descriptor_; }
  void set() const;
  void clear() const;

 private:
  Descriptor descriptor_;
};

}  // namespace baolero
