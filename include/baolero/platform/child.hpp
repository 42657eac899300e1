#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "baolero/core/result.hpp"
#include "baolero/platform/descriptor.hpp"

namespace baolero {

struct ChildOptions {
  /// Files for the standard streams. If `input` is empty, it is a pipe that `Child::type` feeds.
  std::filesystem::path input = "/dev/null", output = "/dev/null", errors = "/dev/null";
  std::vector<std::string> environment;  ///< NAME=VALUE entries that override our own environment.
};

/// A child process, started with no shell and in its own process group, so that its children stop
/// with it. The destructor kills it if it is still running.
class Child {
 public:
  /// `words` is the command line, starting with the program's path.
  static Result<Child> start(std::vector<std::string> words, const ChildOptions& options = {});

  Child(Child&& other) noexcept;
  Child& operator=(Child&&) = delete;
  ~Child();

  /// Returns the exit status, minus the signal's number if it was killed, or nothing if it runs.
  std::optional<int> poll();
  /// Asks the process to stop, without waiting for it.
  void interrupt() const;
  /// Sends a few bytes to its standard input without blocking. False if they did not all fit.
  bool type(std::string_view keys) const;

 private:
  Child() = default;

  int id_ = 0;
  Descriptor input_;
  std::optional<int> status_;
};

/// Quotes and joins words into a command line for a POSIX shell.
std::string shell_line(std::span<const std::string> words);

/// The exit code in a status as `wait` reports it. None if a signal ended the process.
std::optional<int> exit_code_of(int wait_status);

}  // namespace baolero
