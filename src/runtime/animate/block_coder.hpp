#pragma once

#include "clip_data.hpp"

namespace baolero::coding {

/// Whether a track may have a value in a frame of the block.
using Fits = std::function<bool(std::size_t t, Four value)>;

/// Replaces `out` with one track of one block, at the step that fits in the fewest bits, and then
/// `values` with what that plays. If no step fits it takes the finest, and is false.
bool code_block(const ClipData& data, const PackedTrack& track, std::span<Four> values,
                const Fits& fits, BitWriter& out);

}  // namespace baolero::coding
