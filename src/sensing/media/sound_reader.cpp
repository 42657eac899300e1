#include "baolero/media/sound_reader.hpp"

#include "sound_stream.hpp"

namespace baolero {

using namespace ffmpeg;

struct SoundReader::State {
  SoundStream sound;
};

Result<SoundReader> SoundReader::open(const std::filesystem::path& path, double start_s) {
  return SoundStream::open(path, sample_rate, Channels::stereo, start_s)
      .transform([](SoundStream&& sound) {
        return SoundReader(std::make_unique<State>(std::move(sound)));
      });
}

void SoundReader::read(std::span<float> left, std::span<float> right) {
  // What the stream does not fill, after its end, stays silent.
  std::vector<float> both(2 * left.size());
  state_->sound.read(both);
  for (std::size_t i = 0; i < left.size(); ++i) {
    left[i] = both[2 * i];
    right[i] = both[2 * i + 1];
  }
}

}  // namespace baolero
