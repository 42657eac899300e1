#pragma once

#include <cstddef>
#include <string>

/// WAV files of 16-bit samples, a piece at a time.
namespace baolero {

std::string wav_head(std::size_t frames, int channels, int sample_rate);
/// Full scale is 1, and what is beyond that is clipped.
void add_wav_sample(std::string& bytes, float sample);

}  // namespace baolero
