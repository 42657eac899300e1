#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "baolero/core/result.hpp"

namespace baolero {

struct ChildOptions {
  /// As files they need no reader, and cannot fill and block. Empty input is a pipe for `type`.
  std::filesystem::path input = "/dev/null", output = "/dev/null", errors = "/dev/null";
  std::vector<std::string> environment;  ///< Each NAME=VALUE is laid over ours.
};

/// A program that runs with no shell, in a group of its own so that its children stop with it. If
/// it is dropped while it runs, it is killed.
class Child {
 public:
  /// The first word is the program's path.
  static Result<Child> start(std::vector<std::string> words, const ChildOptions& options = {});

  Child(Child&& other) noexcept;
  Child& operator=(Child&&) = delete;
  ~Child();

  /// Its exit status once it has ended, or minus the signal that killed it.
  std::optional<int> poll();
  /// Asks it to stop.
  void interrupt() const;
  /// Sends a few bytes to its input. They are dropped if it does not read.
  bool type(std::string_view keys) const;

 private:
  Child() = default;

  int id_ = 0;
  int input_ = -1;
  std::optional<int> status_;
};

/// One line that a POSIX shell reads as these words.
std::string shell_line(std::span<const std::string> words);

}  // namespace baolero
