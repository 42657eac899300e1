#include "baolero/platform/process.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <ctime>

namespace baolero {
namespace {

std::atomic<bool> stop_signalled = false;

}  // namespace

int process_id() { return ::getpid(); }

void catch_stop_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP})
    if (std::signal(signal, [](int) { stop_signalled = true; }) == SIG_IGN && signal == SIGHUP)
      std::signal(signal, SIG_IGN);  // It was started by nohup.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
}

bool stop_requested() { return stop_signalled; }

void stop_with_parent(int parent) {
  ::prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (parent != ::getppid()) std::raise(SIGTERM);
}

// On Linux, a priority belongs to a thread and not to its whole process.
void lower_thread_priority() {
  ::setpriority(PRIO_PROCESS, 0, ::getpriority(PRIO_PROCESS, 0) + 10);
}

double thread_time_s() {
  timespec time{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

bool errors_go_to_terminal() { return ::isatty(STDERR_FILENO) == 1; }

OutputToErrors::OutputToErrors() : output_(::dup(STDOUT_FILENO)) {
  std::fflush(stdout);
  if (output_ >= 0) ::dup2(STDERR_FILENO, STDOUT_FILENO);
}

OutputToErrors::~OutputToErrors() {
  if (output_ < 0) return;
  std::fflush(stdout);
  ::dup2(output_, STDOUT_FILENO);
  ::close(output_);
}

}  // namespace baolero
