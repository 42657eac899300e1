#include "baolero/media/mono_reader.hpp"

#include <format>

#include "baolero/core/limits.hpp"
#include "sound_stream.hpp"

namespace baolero {

using namespace ffmpeg;

struct MonoReader::State {
  SoundStream sound;
};

Result<MonoReader> MonoReader::open(const std::filesystem::path& path, int sample_rate) {
  auto sound = SoundStream::open(path, sample_rate, Channels::mono);
  if (!sound) return std::unexpected(sound.error());
  // A stated length may be a guess that is far out, so it only says which files to look into.
  const Decoder& decoder = sound->decoder();
  if (decoder.stated_duration_s() > limits::max_song_s / 2 &&
      decoder.lasts_beyond(limits::max_song_s))
    return fail(
        std::format("{} is over the limit of {} hours.", path.string(), limits::max_song_s / 3600),
        "Cut it into parts.");
  return MonoReader(std::make_unique<State>(std::move(*sound)));
}

double MonoReader::stated_duration_s() const { return state_->sound.decoder().stated_duration_s(); }

bool MonoReader::met_damage() const { return state_->sound.met_damage(); }

std::size_t MonoReader::read(std::span<float> samples) { return state_->sound.read(samples); }

}  // namespace baolero
