#include "baolero/media/wav.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace baolero {
namespace {

void put_little_endian(std::string& bytes, std::int64_t value, int size) {
  for (int i = 0; i < size; ++i) bytes += static_cast<char>(value >> (8 * i));
}

}  // namespace

std::string wav_head(std::size_t frames, int channels, int sample_rate) {
  const int frame_bytes = 2 * channels;
  const auto data_bytes = static_cast<std::int64_t>(frames) * frame_bytes;
  std::string bytes = "RIFF";
  put_little_endian(bytes, 36 + data_bytes, 4);
  bytes += "WAVEfmt ";
  // The chunk's size, integer samples, channels, their rate, bytes a second and a frame, bits.
  for (const auto& [value, size] : {std::pair{16, 4},
                                    {1, 2},
                                    {channels, 2},
                                    {sample_rate, 4},
                                    {frame_bytes * sample_rate, 4},
                                    {frame_bytes, 2},
                                    {16, 2}})
    put_little_endian(bytes, value, size);
  bytes += "data";
  put_little_endian(bytes, data_bytes, 4);
  return bytes;
}

void add_wav_sample(std::string& bytes, float sample) {
  put_little_endian(bytes, std::lround(32767 * std::clamp(sample, -1.f, 1.f)), 2);
}

}  // namespace baolero
