#pragma once

#include <atomic>
#include <barrier>
#include <thread>
#include <vector>

#include "baolero/core/cores.hpp"

namespace baolero {

/// A thread pool for parallel loops, which allocate nothing. Only one thread may use it at a time.
class Workers {
 public:
  /// The count includes the caller's own thread.
  explicit Workers(unsigned count = usable_cores());
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  /// Calls `work` with each index below `count`, and returns when all are done. It may not throw.
  template <class Work>
  void for_each(std::size_t count, const Work& work) {
    run(count, &work, [](const void* own, std::size_t i) { (*static_cast<const Work*>(own))(i); });
  }

 private:
  using Call = void (*)(const void*, std::size_t);
  void run(std::size_t count, const void* work, Call call);
  void share_work() noexcept;

  std::barrier<> meeting_;
  std::atomic<std::size_t> next_ = 0;
  std::size_t count_ = 0;
  const void* work_ = nullptr;
  Call call_ = nullptr;  ///< Null tells the threads to exit.
  std::vector<std::jthread> threads_;
};

}  // namespace baolero
