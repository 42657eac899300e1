#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <vector>

namespace baolero {

/// Finds the sequence of states with the least total cost, by Viterbi's algorithm. `cost(t, from,
/// to)` is the cost of entering `to` from `from` at step t. At step 0, `from` equals `to`.
template <int States, class Cost>
std::vector<int> cheapest_path(std::size_t steps, Cost cost) {
  if (steps == 0) return {};
  std::vector<std::array<std::uint8_t, States>> came_from(steps);
  std::array<double, States> totals{};
  for (int state = 0; state < States; ++state) totals[state] = cost(std::size_t{0}, state, state);
  for (std::size_t t = 1; t < steps; ++t) {
    const auto before = totals;
    totals.fill(std::numeric_limits<double>::infinity());
    for (int to = 0; to < States; ++to) {
      for (int from = 0; from < States; ++from) {
        const double total = before[from] + cost(t, from, to);
        if (total >= totals[to]) continue;
        totals[to] = total;
        came_from[t][to] = from;
      }
    }
  }
  std::vector<int> path(steps);
  path.back() = static_cast<int>(std::ranges::min_element(totals) - totals.begin());
  for (std::size_t t = steps - 1; t > 0; --t) path[t - 1] = came_from[t][path[t]];
  return path;
}

}  // namespace baolero
