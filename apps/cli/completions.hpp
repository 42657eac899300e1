#pragma once

#include <string>
#include <vector>

namespace baolero::cli {

/// A flag, or with no names what a command takes by position.
struct FlagGrammar {
  std::vector<std::string> names;  ///< With their dashes.
  std::string help;
  bool takes_value = false;
  bool takes_files = false;
  std::vector<std::string> words;  ///< That the value may be.
};

struct CommandGrammar {
  std::string name;
  std::string help;
  std::vector<FlagGrammar> flags;
};

/// The script for bash, zsh or fish.
std::string completion_script(const std::string& shell,
                              const std::vector<CommandGrammar>& commands);

}  // namespace baolero::cli
