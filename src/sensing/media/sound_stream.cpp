#include "sound_stream.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>

#include "baolero/core/limits.hpp"

namespace baolero::ffmpeg {
namespace {

/// A frame's slip is its timestamp less the time at which the sound before it ends. Up to this much
/// is ignored.
constexpr double max_ignored_slip_s = 0.01;
/// A slip counts only if it lasts this long, or through this many frames.
constexpr double slip_window_s = 0.5;
constexpr std::size_t max_slip_window_frames = 256;
/// Where the sound ends within that window, a slip counts only if it is larger than any jitter.
constexpr double max_jitter_s = 0.1;
/// A slip up to this, which is just under a lost frame of Opus or AAC, is taken for drift. It is
/// stretched away slowly enough that the pitch changes by less than a tenth of a semitone.
constexpr double max_drift_s = 0.018;
constexpr double drift_stretch_s = 4;
/// Timestamps that go back by more than this have started again, and no sound is cut out for that.
constexpr double max_overlap_s = 1;
/// Times are kept within this, so that counts of samples cannot overflow.
constexpr double farthest_s = 1e9;

}  // namespace

Result<SoundStream> SoundStream::open(const std::filesystem::path& path, int rate_hz,
                                      Channels channels, double start_s) {
  auto decoder = Decoder::open(path, AVMEDIA_TYPE_AUDIO);
  if (!decoder) return std::unexpected(decoder.error());
  if (!decoder->stream()) return fail(path.string() + " has no sound.", "Give a file with sound.");
  const AVCodecParameters& sound = *decoder->stream()->codecpar;
  if (!is_usable_sound(sound.ch_layout.nb_channels, sound.sample_rate))
    return fail(
        std::format("{} has {} channels at {} Hz, which is out of range.", path.string(),
                    sound.ch_layout.nb_channels, sound.sample_rate),
        std::format("Export it with up to {} channels, at {} to {} Hz.", limits::max_song_channels,
                    limits::min_song_rate_hz, limits::max_song_rate_hz));
  if (auto started = decoder->start(); !started) return std::unexpected(started.error());

  SoundStream stream(std::move(*decoder), SoundConverter(rate_hz, channels));
  // A song's clock is set by its first frame, so that one is decoded before any seek.
  if (const Decoded* first = stream.peek(0)) stream.begin_segment(*first, 0);
  if (stream.decoder_.seek(start_s)) stream.ahead_.clear();
  stream.position_ = std::llround(start_s * rate_hz);
  return stream;
}

/// The frame that comes so many after the next one, or null if the sound ends before it.
const SoundStream::Decoded* SoundStream::peek(std::size_t index) {
  while (ahead_.size() <= index && !decoded_all_) {
    Owned<AVFrame> frame = decoder_.read();
    decoded_all_ = !frame;
    if (!frame || frame->nb_samples == 0) continue;
    if (!is_usable_sound(frame->ch_layout.nb_channels, frame->sample_rate)) {
      skipped_ = true;
      continue;
    }
    auto time_s = decoder_.seconds(frame->best_effort_timestamp);
    if (!decoder_.has_timestamps() || std::abs(time_s.value_or(0)) > farthest_s) time_s.reset();
    ahead_.push_back({std::move(frame), time_s, decoder_.segment()});
  }
  return index < ahead_.size() ? &ahead_[index] : nullptr;
}

/// In these functions, `due_s` is the time at which the sound before the next frame ends.
void SoundStream::begin_segment(const Decoded& first, double due_s) {
  segment_ = first.segment;
  shift_s_ = decoder_.has_stream(AVMEDIA_TYPE_VIDEO) ? 0 : due_s - first.time_s.value_or(due_s);
  unplaced_ = true;
}

/// The part of the next frame's slip that all the frames in the window share, or 0.
double SoundStream::lasting_slip_s(double due_s) {
  double least_s = std::numeric_limits<double>::infinity();
  double most_s = -least_s;
  double shared_s = 0;
  double ahead_s = 0;
  for (std::size_t i = 0; ahead_s < slip_window_s && i < max_slip_window_frames; ++i) {
    const Decoded* next = peek(i);
    if (!next || next->segment != segment_) return std::abs(shared_s) > max_jitter_s ? shared_s : 0;
    if (const auto time_s = next->time_s) {
      const double slip_s = *time_s + shift_s_ - (due_s + ahead_s);
      least_s = std::min(least_s, slip_s);
      most_s = std::max(most_s, slip_s);
      shared_s = std::clamp(0., least_s, most_s);
    }
    if (std::abs(shared_s) <= max_ignored_slip_s) return 0;
    ahead_s += static_cast<double>(next->frame->nb_samples) / next->frame->sample_rate;
  }
  return shared_s;
}

/// How much silence goes before the next frame. It is negative if sound is to be cut out.
double SoundStream::jump_before_next_s(double due_s) {
  const Decoded& next = ahead_.front();
  if (next.segment != segment_) begin_segment(next, due_s);
  if (std::exchange(unplaced_, false)) return next.time_s ? *next.time_s + shift_s_ - due_s : 0;

  const double slip_s = lasting_slip_s(due_s);
  if (slip_s < -max_overlap_s) {
    shift_s_ -= slip_s;
    return 0;
  }
  if (std::abs(slip_s) > max_drift_s) return slip_s;
  if (slip_s != 0) converter_.stretch(slip_s, drift_stretch_s);
  return 0;
}

void SoundStream::next_block() {
  block_start_ = block_end();
  block_.clear();
  is_last_block_ = !peek(0);
  if (is_last_block_) {
    converter_.flush(block_);
    return;
  }
  const double rate_hz = converter_.rate_hz();
  const double due_s = static_cast<double>(block_start_) / rate_hz + converter_.held_s();
  block_start_ += std::llround(jump_before_next_s(due_s) * rate_hz);
  if (!converter_.convert(*ahead_.front().frame, block_)) skipped_ = true;
  ahead_.pop_front();
}

std::size_t SoundStream::read(std::span<float> samples) {
  const int channels = converter_.channels();
  std::span room = samples;
  while (std::ssize(room) >= channels) {
    if (position_ >= block_end()) {
      if (is_last_block_) break;
      next_block();
      continue;
    }
    const bool in_gap = position_ < block_start_;
    const std::int64_t count = std::min<std::int64_t>(
        (in_gap ? block_start_ : block_end()) - position_, std::ssize(room) / channels);
    if (in_gap)
      std::fill_n(room.begin(), count * channels, 0.f);
    else
      std::copy_n(&block_[(position_ - block_start_) * channels], count * channels, room.begin());
    position_ += count;
    room = room.subspan(count * channels);
  }
  return samples.size() - room.size();
}

}  // namespace baolero::ffmpeg
