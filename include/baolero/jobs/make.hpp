#pragma once

#include "baolero/jobs/command.hpp"

namespace baolero {

struct MakeJob {
  std::string character;
  std::filesystem::path look;  ///< A file that changes its colours and proportions.
  std::vector<std::filesystem::path> outputs;
  std::vector<std::filesystem::path> outfits;
  IfTaken if_taken = IfTaken::replace;
  bool overwrite = false;
};

Flags flags_of(MakeJob& job);
void fill_in(MakeJob& job);
Result<> check(const MakeJob& job);
JobFiles list_files(const MakeJob& job);
Result<> run(const MakeJob& job, const Monitor& monitor = {});

}  // namespace baolero
