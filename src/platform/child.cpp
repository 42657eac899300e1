#include "baolero/platform/child.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <utility>

#include "baolero/platform/paths.hpp"

namespace baolero {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

std::vector<std::string> environment_with(std::span<const std::string> changes) {
  std::vector<std::string> all(changes.begin(), changes.end());
  for (const std::string& ours : environment_entries()) {
    const auto replaces = [&](const std::string& change) {
      return change.starts_with(ours.substr(0, ours.find('=') + 1));
    };
    if (std::ranges::none_of(changes, replaces)) all.push_back(ours);
  }
  return all;
}

bool needs_quotes(unsigned char letter) {
  return letter < 0x80 && !std::isalnum(letter) && !std::string_view("_-+=.,:/@%").contains(letter);
}

}  // namespace

Result<Child> Child::start(std::vector<std::string> words, const ChildOptions& options) {
  Child child;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  // Unlike a pipe, a socket can be written with no signal when its reader has gone.
  std::array ends{-1, -1};
  if (options.input.empty()) {
    ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
    child.input_ = Descriptor(ends[1]);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  } else {
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, options.input.c_str(), O_RDONLY, 0);
  }
  constexpr int afresh = O_WRONLY | O_CREAT | O_TRUNC;
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, options.output.c_str(), afresh, 0666);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, options.errors.c_str(), afresh, 0666);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  std::vector<std::string> environment = environment_with(options.environment);
  pid_t id = 0;
  const int code = posix_spawn(&id, words[0].c_str(), &actions, &attributes,
                               pointers_to(words).data(), pointers_to(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (ends[0] >= 0) ::close(ends[0]);
  if (code != 0)
    return fail("cannot run " + words[0] + ": " + std::generic_category().message(code) + ".",
                "Check that it is installed, and that the machine has memory and disk to spare.");
  child.id_ = id;
  return child;
}

Child::Child(Child&& other) noexcept
    : id_(std::exchange(other.id_, 0)), input_(std::move(other.input_)), status_(other.status_) {}

Child::~Child() {
  if (id_ == 0 || status_) return;
  ::kill(-id_, SIGKILL);
  ::waitpid(id_, nullptr, 0);
}

std::optional<int> Child::poll() {
  if (int status = 0; !status_ && ::waitpid(id_, &status, WNOHANG) != 0)
    status_ = WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
  return status_;
}

void Child::interrupt() const {
  if (!status_) ::kill(id_, SIGTERM);
}

bool Child::type(std::string_view keys) const {
  return ::send(input_, keys.data(), keys.size(), MSG_DONTWAIT | MSG_NOSIGNAL) == std::ssize(keys);
}

std::string shell_line(std::span<const std::string> words) {
  std::string line;
  for (const std::string& word : words) {
    if (!line.empty()) line += ' ';
    if (!word.empty() && std::ranges::none_of(word, needs_quotes)) {
      line += word;
      continue;
    }
    line += '\'';
    for (const char letter : word) line += letter == '\'' ? "'\\''" : std::string(1, letter);
    line += '\'';
  }
  return line;
}

std::optional<int> exit_code_of(int wait_status) {
  return WIFEXITED(wait_status) ? std::optional(WEXITSTATUS(wait_status)) : std::nullopt;
}

}  // namespace baolero
