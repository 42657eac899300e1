// Joins the targets to libFuzzer, which has `main`. tests/fuzz/run.py drives it.
//
//   baolero_fuzz                            lists the targets
//   baolero_fuzz --seeds NAME FOLDER        writes a target's seeds
//   baolero_fuzz --target=NAME ARGUMENT...  fuzzes it, or runs it on files; the rest is libFuzzer's
#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "../targets.hpp"
#include "mutate.hpp"

namespace baolero::fuzz {
namespace {

Target chosen;
/// The target reads JSON, where a refused input is seldom a step towards one that is accepted.
bool keeps_only_accepted = false;

bool holds_json(std::string_view bytes) {
  return bytes.starts_with('{') || bytes.starts_with("glTF");
}

Target target_named(std::string_view name) {
  const std::vector<Target> all = all_targets();
  const auto found = std::ranges::find(all, name, &Target::name);
  if (found == all.end()) throw std::invalid_argument("there is no target " + std::string(name));
  return *found;
}

/// Returns whether libFuzzer is to go on.
bool read_arguments(const std::vector<std::string>& arguments) {
  constexpr std::string_view flag = "--target=";
  if (!arguments.empty() && arguments[0].starts_with(flag)) {
    chosen = target_named(arguments[0].substr(flag.size()));
    keeps_only_accepted = std::ranges::all_of(chosen.seeds(), holds_json);
    return true;
  }
  if (arguments.size() == 3 && arguments[0] == "--seeds") {
    for (int i = 0; const std::string& seed : target_named(arguments[1]).seeds())
      test::write_file(arguments[2] + "/seed-" + std::to_string(i++), seed);
  } else {
    for (const Target& target : all_targets()) std::cout << target.name << '\n';
  }
  return false;
}

}  // namespace
}  // namespace baolero::fuzz

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer's names.
extern "C" int LLVMFuzzerInitialize(int* count, char*** words) {
  if (!baolero::fuzz::read_arguments({*words + 1, *words + *count}))
    std::exit(0);  // NOLINT(concurrency-mt-unsafe): there is one thread.
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace baolero::fuzz;
  constexpr int leave_out_of_corpus = -1;
  const bool accepted = chosen.run({reinterpret_cast<const char*>(data), size});
  return accepted || !keeps_only_accepted ? 0 : leave_out_of_corpus;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t max_size, unsigned seed) {
  using namespace baolero::fuzz;
  std::minstd_rand random(seed);
  const std::string input(reinterpret_cast<const char*>(data), size);
  // Few changes of bytes leave JSON whole.
  const unsigned bytes_percent = holds_json(input) ? 10 : 60;
  const std::string changed = random() % 100 < bytes_percent ? mutate_bytes(input, max_size)
                                                             : mutate_structure(input, random);
  return changed.copy(reinterpret_cast<char*>(data), max_size);
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
