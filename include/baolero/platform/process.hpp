#pragma once

/// What the running process asks of the operating system about itself.
namespace baolero {

int process_id();

/// From now on, SIGINT, SIGTERM and SIGHUP only make `stop_requested` true, so that a job can tidy
/// up. A closed pipe or a limit on file size fails as an ordinary write does.
void catch_stop_signals();
bool stop_requested();
/// Has this process sent SIGTERM when its parent ends, or at once if `parent` is no longer that.
void stop_with_parent(int parent);

/// Lowers the priority of the calling thread, and of the threads that it starts.
void lower_thread_priority();
/// The processor time that the calling thread has used.
double thread_time_s();

bool errors_go_to_terminal();

/// While this exists, what is written to standard output goes to standard error.
class OutputToErrors {
 public:
  OutputToErrors();
  OutputToErrors(const OutputToErrors&) = delete;
  OutputToErrors& operator=(const OutputToErrors&) = delete;
  ~OutputToErrors();

 private:
  int output_;
};

}  // namespace baolero
