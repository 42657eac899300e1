#pragma once

#include <span>
#include <vector>

#include "frame.hpp"

/// What our networks read. bench/train_beats.py computes the same, and the two must agree.
namespace baolero::music {

/// Twelve rises, twelve levels, and the change of harmony over three spans of time. Each is taken
/// from its local mean and scaled by its local spread.
using TcnInput = std::array<float, 27>;

/// With windows that are centred on each frame.
std::vector<TcnInput> centred_inputs(std::span<const Frame> frames);

/// With running means.
class CausalInputs {
 public:
  TcnInput next(const Frame& frame);

 private:
  RunningMeans<12> rises_{25};
  RunningMeans<12> levels_{50};
  RunningMeans<3> changes_{125};
  RunningMeans<27> powers_{125};
  std::array<RunningMeans<12>, 3> recent_{RunningMeans<12>(2), RunningMeans<12>(4),
                                          RunningMeans<12>(12)};
  std::array<RunningMeans<12>, 3> earlier_{RunningMeans<12>(8), RunningMeans<12>(24),
                                           RunningMeans<12>(64)};
};

}  // namespace baolero::music
