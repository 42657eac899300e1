#pragma once

#include <atomic>
#include <csetjmp>
#include <functional>

namespace baolero {

/// Stops Lua wherever it is. Lua's hook runs only between instructions, and one instruction or
/// library function can take for ever.
///
/// Ten times a second a check falls due, which the hook normally takes. If it does not, the thread
/// is interrupted with SIGURG, and the handler jumps out of `run` if the work must stop. Nothing is
/// unwound, so all code that owns a resource, holds a lock or calls malloc needs a `Shield`.
class Watchdog {
 public:
  /// While one exists, the work is not interrupted.
  class Shield {
   public:
    explicit Shield(Watchdog& watchdog) : shields_(&watchdog.shields_) { count(1); }
    ~Shield() { count(-1); }
    Shield(const Shield&) = delete;
    Shield& operator=(const Shield&) = delete;

   private:
    /// Only the working thread writes the count, so this needs no locked instruction.
    void count(int change) {
      std::atomic_signal_fence(std::memory_order_seq_cst);
      shields_->store(shields_->load(std::memory_order_relaxed) + change,
                      std::memory_order_relaxed);
      std::atomic_signal_fence(std::memory_order_seq_cst);
    }

    std::atomic<int>* shields_;
  };

  /// Returns when `work` ends or is abandoned. `must_stop` is called from the signal's handler.
  void run(const std::function<void()>& work, const std::function<bool()>& must_stop);

  /// Leaves `run` at once. Only the work may call it, and not under a shield.
  [[noreturn]] void abandon();

  /// Whether a check has fallen due since this was last true.
  bool take_due_check() {
    return check_is_due_.load(std::memory_order_relaxed) && check_is_due_.exchange(false);
  }

 private:
  static void on_signal(int number);

  std::atomic<int> shields_ = 0;
  std::atomic<bool> check_is_due_ = false;
  const std::function<bool()>* must_stop_ = nullptr;
  sigjmp_buf exit_{};
};

}  // namespace baolero
