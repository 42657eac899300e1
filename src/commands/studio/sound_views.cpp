#include "sound_views.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "baolero/core/limits.hpp"
#include "baolero/media/mono_reader.hpp"
#include "baolero/media/sound_reader.hpp"
#include "baolero/media/wav.hpp"

namespace baolero {
namespace {

constexpr std::size_t wav_frame_bytes = 4;
constexpr std::size_t wav_piece_frames = 16384;
constexpr std::size_t most_outline_steps = 20'000;

/// Reads on from where it stopped, or opens the sound again.
struct WavCursor {
  std::filesystem::path path;
  double start_s = 0;
  std::optional<SoundReader> reader;
  std::size_t frame = 0;

  std::string read(std::size_t first) {
    if (!reader || first != frame) {
      reader.reset();
      if (auto opened = SoundReader::open(
              path, start_s + static_cast<double>(first) / SoundReader::sample_rate))
        reader = std::move(*opened);
    }
    frame = first + wav_piece_frames;
    std::vector<float> left(wav_piece_frames);
    std::vector<float> right(wav_piece_frames);
    if (reader) reader->read(left, right);
    std::string bytes;
    for (std::size_t i = 0; i < wav_piece_frames; ++i)
      for (const float sample : {left[i], right[i]}) add_wav_sample(bytes, sample);
    return bytes;
  }
};

}  // namespace

Stream stream_wav(const std::filesystem::path& path, double start_s, double duration_s) {
  const auto frames = static_cast<std::size_t>(std::ceil(duration_s * SoundReader::sample_rate));
  const std::string head = wav_head(frames, 2, SoundReader::sample_rate);
  return {head.size() + frames * wav_frame_bytes,
          [head, cursor = std::make_shared<WavCursor>(path, start_s)](std::size_t offset,
                                                                      std::size_t most) {
            if (offset < head.size()) return head.substr(offset, most);
            offset -= head.size();
            return cursor->read(offset / wav_frame_bytes).substr(offset % wav_frame_bytes, most);
          }};
}

Result<nlohmann::json> outline_sound(const std::filesystem::path& path) {
  constexpr int rate = 8000;
  return MonoReader::open(path, rate).transform([](MonoReader&& reader) {
    std::vector<float> powers;
    std::vector<float> block(rate / 100);
    while (powers.size() < limits::max_song_s * 100 && reader.read(block) == block.size())
      powers.push_back(std::inner_product(block.begin(), block.end(), block.begin(), 0.f));
    const float loudest = std::ranges::fold_left(powers, 1e-6f, std::ranges::max);
    std::vector<long> levels;
    for (const auto step : std::views::chunk(powers, powers.size() / most_outline_steps + 1))
      levels.push_back(std::lround(100 * std::sqrt(std::ranges::max(step) / loudest)));
    return nlohmann::json{{"duration", powers.size() / 100.}, {"levels", levels}};
  });
}

}  // namespace baolero
