#pragma once

#include <deque>

#include "decoder.hpp"
#include "sound_converter.hpp"

namespace baolero::ffmpeg {

/// A file's sound as evenly spaced samples. Listening and the film's sound track both read it from
/// here, so they agree on when each sound happens.
///
/// A video's sound is placed by its timestamps, on the clock of the pictures. A song, and each song
/// that is joined to it, begins with its first sample. After that, frames follow each other with no
/// gap unless their timestamps disagree with that for half a second, since many files' timestamps
/// jitter. A lasting jump is filled with silence or cut out, and a slow drift is stretched away.
class SoundStream {
 public:
  static Result<SoundStream> open(const std::filesystem::path& path, int rate_hz, Channels channels,
                                  double start_s = 0);

  const Decoder& decoder() const { return decoder_; }
  /// Whether anything read so far had to be skipped.
  bool met_damage() const { return skipped_ || decoder_.met_damage(); }

  /// Gives interleaved samples, and says how many: fewer than there is room for only at the end.
  std::size_t read(std::span<float> samples);

 private:
  struct Decoded {
    Owned<AVFrame> frame;
    std::optional<double> time_s;
    std::size_t segment = 0;
  };

  SoundStream(Decoder decoder, SoundConverter converter)
      : decoder_(std::move(decoder)), converter_(std::move(converter)) {}

  const Decoded* peek(std::size_t index);
  void begin_segment(const Decoded& first, double due_s);
  double lasting_slip_s(double due_s);
  double jump_before_next_s(double due_s);
  void next_block();
  std::int64_t block_end() const {
    return block_start_ + std::ssize(block_) / converter_.channels();
  }

  Decoder decoder_;
  SoundConverter converter_;
  /// Frames that are decoded and not yet converted.
  std::deque<Decoded> ahead_;
  bool decoded_all_ = false;
  bool skipped_ = false;

  std::size_t segment_ = 0;
  /// It is added to the times of the segment's frames.
  double shift_s_ = 0;
  /// Whether the next frame has none before it to follow: at a segment's start, or after a seek.
  bool unplaced_ = true;

  /// The last frame, converted. Positions count samples of one channel, from time 0.
  std::vector<float> block_;
  std::int64_t block_start_ = 0;
  std::int64_t position_ = 0;
  bool is_last_block_ = false;
};

}  // namespace baolero::ffmpeg
