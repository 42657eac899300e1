#pragma once

#include "check.hpp"

namespace baolero::test {

/// Runs the real program in a folder of its own.
class Command : public testing::Test {
 protected:
  Exit baolero(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), BAOLERO_PROGRAM);
    return Process(folder.path(), arguments).wait();
  }

  /// Returns what it said on standard error.
  std::string must_run(const std::vector<std::string>& arguments) const {
    const Exit exit = baolero(arguments);
    if (exit.status != 0) throw std::runtime_error(exit.err);
    return exit.err;
  }

  /// One error and its way out, with no file made.
  void expect_refusal(const std::vector<std::string>& arguments, int status,
                      const std::string& cause) const {
    const auto before = folder.names();
    const Exit exit = baolero(arguments);
    EXPECT_EQ(exit.status, status) << cause;
    EXPECT_THAT(exit.err, testing::ContainsRegex("(^|\n)error: [^\n]+\n +[^\n]+\n$"));
    EXPECT_THAT(exit.err, HasSubstr(cause));
    EXPECT_EQ(folder.names(), before);
  }

  Scratch folder;
};

}  // namespace baolero::test
