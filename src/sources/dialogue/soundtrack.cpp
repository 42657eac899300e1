#include "baolero/dialogue/soundtrack.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <fstream>
#include <list>

#include "baolero/core/limits.hpp"
#include "baolero/core/math.hpp"
#include "baolero/media/mono_reader.hpp"
#include "baolero/media/sound_reader.hpp"
#include "baolero/media/wav.hpp"
#include "temporary.hpp"

namespace baolero {

namespace dialogue {
namespace {

constexpr int mix_rate = SoundReader::sample_rate;
constexpr int mix_block = mix_rate / 10;

constexpr float dipped_volume = 0.25f;
/// The dip is complete as the speech starts, and lasts through short gaps in it.
constexpr float dip_s = 0.25f, dip_hold_s = 0.4f, rise_s = 0.8f;

using Stereo = std::array<std::vector<float>, 2>;

std::int64_t sample_at(double time_s) {
  return std::llround(std::clamp(time_s, -limits::max_song_s, 2 * limits::max_song_s) * mix_rate);
}

/// What a file says of its length may be a guess, so it is heard through, up to a limit.
Result<std::int64_t> count_samples(const std::filesystem::path& path, std::int64_t most) {
  return MonoReader::open(path, mix_rate).transform([&](MonoReader&& reader) {
    std::vector<float> block(mix_block);
    std::int64_t count = 0;
    for (std::size_t got = 1; got > 0 && count < most; count += static_cast<std::int64_t>(got))
      got = reader.read(block);
    return count;
  });
}

/// A cue while it sounds. Places count samples of the track.
class Playing {
 public:
  static Result<Playing> begin(const SoundCue& cue, std::int64_t first, std::int64_t last) {
    const std::int64_t start = sample_at(cue.start_s);
    const std::int64_t end = std::min(sample_at(cue.end_s), last);
    return count_samples(*cue.file, end - start).transform([&](std::int64_t length) {
      const bool loops = cue.loop && length >= mix_rate / 100;
      return Playing(cue, std::max(start, first), loops ? end : std::min(end, start + length),
                     length);
    });
  }

  bool ended() const { return at_ >= end_; }

  /// Adds its part of the block that begins at `first`.
  Result<> add_to(Stereo& mix, std::int64_t first, std::span<const float> dips) {
    const std::int64_t stop = std::min(end_, first + std::ssize(dips));
    while (at_ < stop) {
      const std::int64_t into = (at_ - sample_at(cue_->start_s)) % length_;
      if (!reader_ || into == 0) {
        auto opened = SoundReader::open(*cue_->file, static_cast<double>(into) / mix_rate);
        if (!opened) return std::unexpected(opened.error());
        reader_ = std::make_unique<SoundReader>(std::move(*opened));
      }
      std::vector<float> left(std::min(stop - at_, length_ - into));
      std::vector<float> right(left.size());
      reader_->read(left, right);
      for (std::size_t i = 0; i < left.size(); ++i, ++at_) {
        const float gain = volume() * (cue_->speech ? 1 : dips[at_ - first]);
        mix[0][at_ - first] += gain * left[i];
        mix[1][at_ - first] += gain * right[i];
      }
    }
    return {};
  }

 private:
  Playing(const SoundCue& cue, std::int64_t at, std::int64_t end, std::int64_t length)
      : cue_(&cue), at_(at), end_(end), length_(length) {}

  float volume() const {
    const auto faded = [](double time_s, float fade_s) {
      return time_s < fade_s && fade_s > 0 ? ramp(0, fade_s, static_cast<float>(time_s)) : 1;
    };
    const double time_s = static_cast<double>(at_) / mix_rate;
    return cue_->volume * faded(time_s - cue_->start_s, cue_->fade_in_s) *
           faded(cue_->end_s - time_s, cue_->fade_out_s);
  }

  const SoundCue* cue_;
  std::int64_t at_, end_, length_;
  std::unique_ptr<SoundReader> reader_;
};

/// The volume of all but speech.
float dip_at(std::span<const SoundCue> cues, double time_s) {
  float depth = 0;
  for (const SoundCue& cue : cues)
    if (cue.speech && time_s > cue.start_s - dip_s && time_s < cue.end_s + dip_hold_s + rise_s)
      depth = std::max(depth,
                       ramp(-dip_s, 0, static_cast<float>(time_s - cue.start_s)) *
                           ramp(-rise_s, 0, static_cast<float>(cue.end_s + dip_hold_s - time_s)));
  return blend(1, dipped_volume, depth);
}

/// Writes 16-bit stereo. It turns down at once what would clip, and recovers slowly.
class WavWriter {
 public:
  WavWriter(const std::filesystem::path& path, std::int64_t samples)
      : file_(path, std::ios::binary), bytes_(wav_head(samples, 2, mix_rate)) {}

  bool write(const Stereo& block) {
    constexpr float recovery = 1 / (0.3f * mix_rate);
    for (std::size_t i = 0; i < block[0].size(); ++i) {
      peak_ = std::max({1.f, peak_ * (1 - recovery), std::abs(block[0][i]), std::abs(block[1][i])});
      for (const auto& channel : block) add_wav_sample(bytes_, channel[i] / peak_);
    }
    file_ << std::exchange(bytes_, {}) << std::flush;
    return file_.good();
  }

 private:
  std::ofstream file_;
  std::string bytes_;
  float peak_ = 1;
};

Result<> check_cue(const SoundCue& cue) {
  if (!(cue.volume >= 0 && cue.volume <= SoundCue::max_volume))
    return fail(std::format("the volume of {} is {}.", cue.file->string(), cue.volume),
                std::format("It may be from 0 to {}.", SoundCue::max_volume));
  if (!std::isfinite(cue.start_s) || std::isnan(cue.end_s))
    return fail("the time of " + cue.file->string() + " is not a number.", "Give it in seconds.");
  return {};
}

/// Goes through the track a block at a time.
class Mixer {
 public:
  Mixer(std::vector<SoundCue> cues, std::int64_t last) : cues_(std::move(cues)), last_(last) {
    std::ranges::stable_sort(cues_, {}, &SoundCue::start_s);
  }

  Result<Stereo> mix(std::int64_t first) {
    const std::int64_t count = std::min<std::int64_t>(mix_block, last_ - first);
    const float from = dip_at(cues_, static_cast<double>(first) / mix_rate);
    const float to = dip_at(cues_, static_cast<double>(first + count) / mix_rate);
    std::vector<float> dips(count);
    for (std::int64_t i = 0; i < count; ++i)
      dips[i] = blend(from, to, static_cast<float>(i) / count);
    if (auto begun = begin_cues(first, first + count); !begun)
      return std::unexpected(begun.error());
    Stereo block{std::vector<float>(count), std::vector<float>(count)};
    for (Playing& playing : sounding_)
      if (auto added = playing.add_to(block, first, dips); !added)
        return std::unexpected(added.error());
    sounding_.remove_if([](const Playing& playing) { return playing.ended(); });
    return block;
  }

 private:
  Result<> begin_cues(std::int64_t first, std::int64_t end) {
    for (; next_ < cues_.size() && sample_at(cues_[next_].start_s) < end; ++next_) {
      const SoundCue& cue = cues_[next_];
      if (sample_at(cue.end_s) <= first) continue;
      auto playing = Playing::begin(cue, first, last_);
      if (!playing) return std::unexpected(playing.error());
      if (!playing->ended()) sounding_.push_back(std::move(*playing));
      if (sounding_.size() > limits::max_sounding)
        return fail(std::format("over {} sounds play at once, at {:.1f} seconds.",
                                limits::max_sounding, cue.start_s),
                    "Play fewer, or stop some.");
    }
    return {};
  }

  std::vector<SoundCue> cues_;
  std::int64_t last_;
  std::size_t next_ = 0;
  std::list<Playing> sounding_;
};

}  // namespace
}  // namespace dialogue

Result<SoundCue> cue_sound(const std::filesystem::path& path, double start_s, float volume) {
  SoundCue cue{std::make_shared<const std::filesystem::path>(path), start_s, volume};
  return dialogue::check_cue(cue)
      .and_then([&] { return MonoReader::open(path, dialogue::mix_rate); })
      .transform([&](const MonoReader&) { return std::move(cue); });
}

Result<SoundFile> mix_sounds(std::vector<SoundCue> cues, double from_s, double to_s,
                             const Monitor& monitor) {
  using namespace dialogue;
  if (!(from_s >= 0 && to_s >= from_s && to_s <= limits::max_song_s))
    return fail(std::format("cannot mix sound from {} to {} seconds.", from_s, to_s),
                std::format("A sound track may last up to {} seconds.", limits::max_song_s));
  std::erase_if(cues, [](const SoundCue& cue) { return !cue.file; });
  for (const SoundCue& cue : cues)
    if (auto checked = check_cue(cue); !checked) return std::unexpected(checked.error());
  auto file = make_temporary_file();
  if (!file) return file;

  const std::int64_t first = sample_at(from_s);
  // A file with no samples could not be read.
  const std::int64_t last = std::max(sample_at(to_s), first + 1);
  WavWriter writer(**file, last - first);
  Mixer mixer(std::move(cues), last);
  for (std::int64_t at = first; at < last; at += mix_block) {
    monitor.progress("Mixing", at - first, last - first);
    const auto block = monitor.proceed().and_then([&] { return mixer.mix(at); });
    if (!block) return std::unexpected(block.error());
    if (!writer.write(*block)) return no_temporary_room();
  }
  return file;
}

}  // namespace baolero
