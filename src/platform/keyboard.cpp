#include "baolero/platform/keyboard.hpp"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <map>

#include "baolero/core/text.hpp"

namespace baolero {
namespace {

/// A job in the background that touched its terminal would be stopped.
bool in_background() { return isatty(STDIN_FILENO) == 1 && tcgetpgrp(STDIN_FILENO) != getpgrp(); }

}  // namespace

Keyboard::Keyboard() {
  termios mode{};
  if (in_background() || tcgetattr(STDIN_FILENO, &mode) != 0) return;
  before_ = mode;
  mode.c_lflag &= ~(ICANON | ECHO);
  tcsetattr(STDIN_FILENO, TCSANOW, &mode);
}

Keyboard::~Keyboard() {
  if (before_ && !in_background()) tcsetattr(STDIN_FILENO, TCSANOW, &*before_);
}

std::vector<std::string> Keyboard::take_keys() {
  pollfd input{STDIN_FILENO, POLLIN};
  if (in_background() || poll(&input, 1, 0) != 1) return {};
  std::array<char, 64> bytes{};
  const auto count = read(STDIN_FILENO, bytes.data(), bytes.size());
  std::vector<std::string> keys;
  // What follows an escape is an arrow or the like, and no letter that was typed.
  const std::map<char, std::string> words{{' ', "space"}, {'\n', "enter"}, {'\t', "tab"}};
  for (long i = 0; i < count && bytes[i] != '\033'; ++i)
    keys.push_back(words.contains(bytes[i]) ? words.at(bytes[i]) : lower_case({bytes[i]}));
  return keys;
}

}  // namespace baolero
