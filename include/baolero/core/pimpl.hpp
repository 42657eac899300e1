#pragma once

#include <memory>

namespace baolero {

/// Learns how to delete a `T` where that is made, and so where its type is complete.
template <class T>
struct PimplDeleter {
  PimplDeleter(std::default_delete<T> /*usual*/) : destroy([](T* state) { delete state; }) {}
  void operator()(T* state) const { destroy(state); }

  void (*destroy)(T*);
};

/// Owns the state that a class defines in its source file, from `std::make_unique`. Unlike with a
/// plain `std::unique_ptr`, the class needs no destructor or moves of its own.
template <class T>
using Pimpl = std::unique_ptr<T, PimplDeleter<T>>;

}  // namespace baolero
