#pragma once

#include <utility>

namespace baolero {

/// Owns a file descriptor, and closes it. It is negative if there is none, as after a failed open.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  operator int() const { return number_; }
  /// Tries to lock the file with `LOCK_SH` or `LOCK_EX`, and says whether another lock is in the
  /// way. Some shared file systems have no locks, and there none ever is.
  bool is_locked_by_another(int kind) const;

 private:
  int number_;
};

}  // namespace baolero
