#include "baolero/platform/watchdog.hpp"

#include <pthread.h>

#include <cerrno>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <thread>

namespace baolero {
namespace {

/// By default it is ignored, so one that comes late does no harm.
constexpr int interrupt_signal = SIGURG;
constexpr std::chrono::milliseconds time_between_checks(100);

/// Set only while this thread's work runs.
thread_local std::atomic<Watchdog*> current_watchdog = nullptr;

void handle_interrupts(void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(interrupt_signal, &action, nullptr);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, interrupt_signal);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
}

}  // namespace

void Watchdog::run(const std::function<void()>& work, const std::function<bool()>& must_stop) {
  must_stop_ = &must_stop;
  current_watchdog = nullptr;
  handle_interrupts(on_signal);
  const std::jthread timer([this, worker = pthread_self()](const std::stop_token& stop) {
    std::mutex mutex;
    std::condition_variable_any alarm;
    std::unique_lock lock(mutex);
    while (!alarm.wait_for(lock, stop, time_between_checks, [&] { return stop.stop_requested(); }))
      if (check_is_due_.exchange(true) && shields_ == 0) pthread_kill(worker, interrupt_signal);
  });
  // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp): no exception can pass through Lua's C.
  if (sigsetjmp(exit_, 1) == 0) {
    current_watchdog = this;
    work();
  }
  current_watchdog = nullptr;
}

void Watchdog::abandon() {
  current_watchdog = nullptr;
  siglongjmp(exit_, 1);  // NOLINT(modernize-avoid-setjmp-longjmp): as above.
}

void Watchdog::on_signal(int /*number*/) {
  const int saved_errno = errno;
  Watchdog* const watchdog = current_watchdog;
  if (watchdog && watchdog->shields_ == 0 && (*watchdog->must_stop_)()) watchdog->abandon();
  errno = saved_errno;
}

}  // namespace baolero
