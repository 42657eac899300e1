#pragma once

#include <cstddef>
#include <string>

/// Helpers for writing a 16-bit WAV file incrementally.
namespace baolero {

std::string wav_head(std::size_t frames, int channels, int sample_rate);
/// Appends one sample. Full scale is 1, and louder values are clipped.
void add_wav_sample(std::string& bytes, float sample);

}  // namespace baolero
