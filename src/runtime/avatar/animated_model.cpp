#include "baolero/avatar/animated_model.hpp"

#include <set>

namespace baolero {

std::string credit_line(std::span<const AnimatedModel> models) {
  std::set<std::string> seen;
  std::string credit;
  for (const AnimatedModel& each : models)
    if (const auto [line, is_new] = seen.insert(credit_line(*each.model)); is_new)
      credit.append(credit.empty() ? "" : "; ").append(*line);
  return credit;
}

}  // namespace baolero
