#pragma once

#include <termios.h>

#include <optional>
#include <string>
#include <vector>

namespace baolero {

/// Standard input as key presses. A terminal gives each at once and unechoed, while this lasts.
class Keyboard {
 public:
  Keyboard();
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;
  ~Keyboard();

  /// It never waits.
  static std::vector<std::string> take_keys();

 private:
  std::optional<termios> before_;
};

}  // namespace baolero
