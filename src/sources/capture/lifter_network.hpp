#pragma once

#include <span>
#include <vector>

namespace baolero::capture {

/// Runs the network in data/capture/lifter.net, a perceptron with residual blocks, which
/// bench/train_lifter.py trains. `inputs` holds those of any number of frames, one frame after
/// another, and so does the result.
std::vector<float> run_lifter_network(std::span<const float> inputs);

}  // namespace baolero::capture
