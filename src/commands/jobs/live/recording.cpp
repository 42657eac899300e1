#include "recording.hpp"

#include <format>
#include "baolero/core/limits.hpp"
#include "baolero/formats/motion.hpp"
#include "baolero/platform/paths.hpp"
#include "baolero/sinks/sink_table.hpp"

namespace baolero {
namespace {

constexpr int count_digits = 8;

/// Plays a file of pieces again, with one piece in memory at a time.
class PiecePlayer {
 public:
  PiecePlayer(std::filesystem::path path, const LivePlayer& player)
      : path_(std::move(path)), fresh_(player), player_(player) {}

  /// Throws `std::bad_expected_access` if a piece cannot be read.
  const TakeFrame* at(std::size_t frame) {
    if (!in_.is_open() || frame < first_) {
      in_ = std::ifstream(path_, std::ios::binary);
      separator_ = static_cast<char>(in_.get());
      player_ = fresh_;
      piece_ = {};
      first_ = 0;
    }
    for (std::string text; frame >= first_ + piece_.frames.size();) {
      std::getline(in_, text, separator_);
      first_ += piece_.frames.size();
      piece_ = player_.play(
          decode_motion(separator_ + std::exchange(text, {}), path_).value().performance);
    }
    return &piece_.frames[frame - first_];
  }

 private:
  std::filesystem::path path_;
  LivePlayer fresh_, player_;
  std::ifstream in_;
  char separator_ = 0;  ///< The byte that each piece begins with.
  Take piece_;
  std::size_t first_ = 0;  ///< The number of the piece's first frame.
};

}  // namespace

Take LivePlayer::play(const Performance& performance) {
  Take take{.fps = performance.fps};
  for (const PerformanceFrame& frame : performance.frames)
    take.frames.push_back(actor.update(fitter.fit(frame, 1 / performance.fps), 1 / take.fps));
  return take;
}

MotionRecorder::MotionRecorder(std::filesystem::path path, Actor actor, Film film)
    : path_(std::move(path)),
      film_(std::move(film)),
      player_{Fitter(actor.shared_avatar()), std::move(actor)},
      fps_(static_cast<float>(std::min(film_.fps, 60.))),
      even_(fps_) {
  if (extension_of(path_) == ".bvh") bvh_.emplace(player_.actor.avatar());
}

Result<> MotionRecorder::open(const Monitor& monitor) {
  return RecordingFile::claim(path_, monitor)
      .transform(std::bind_front(&MotionRecorder::begin_part, this));
}

void MotionRecorder::begin_part(RecordingFile file) {
  out_ = std::ofstream(parts_.emplace_back(std::move(file)).file.path(), std::ios::binary);
  if (bvh_) out_ << bvh_->head(0, fps_, count_digits);
}

Result<> MotionRecorder::begin_next_hour(const Monitor& monitor) {
  return RecordingFile::claim_free(path_).transform([&](RecordingFile&& file) {
    monitor.warn(std::format("{} is an hour long, so the recording goes on in {}.",
                             parts_.back().file.path().string(), file.path().string()));
    begin_part(std::move(file));
  });
}

void MotionRecorder::add(const Moment& moment) {
  const std::scoped_lock lock(mutex_);
  even_.add(moment.frame, moment.time_s, [&](const PerformanceFrame& frame, double) {
    // Only a disk that has stopped leaves a minute waiting.
    if (waiting_.size() < 60 * fps_) waiting_.push_back(frame);
  });
}

Result<> MotionRecorder::write(const Performance& piece) {
  parts_.back().frames += piece.frames.size();
  if (bvh_) {
    out_ << bvh_->lines(player_.play(piece));
    out_.seekp(0) << bvh_->head(parts_.back().frames, fps_, count_digits);
    out_.seekp(0, std::ios::end);
  } else {
    out_ << encode_json_piece(piece);
  }
  if (!out_.flush())
    return fail("cannot write " + parts_.back().file.path().string() + ": " +
                    std::generic_category().message(errno) + ".",
                "Make room on its disk. What was recorded until now is kept.");
  parts_.back().file.begun();
  return {};
}

Result<> MotionRecorder::flush(const Monitor& monitor) {
  Performance piece{.fps = fps_};
  {
    const std::scoped_lock lock(mutex_);
    std::swap(piece.frames, waiting_);
  }
  if (piece.frames.empty()) return {};
  const bool full = parts_.back().frames / fps_ + piece.duration_s() > limits::max_motion_s;
  return (full ? begin_next_hour(monitor) : Result<>()).and_then([&] { return write(piece); });
}

Result<> MotionRecorder::convert(const Part& part) const try {
  const std::filesystem::path& path = part.file.path();
  Film film = film_;
  for (AnimatedModel& each : film.models)
    each.take = {fps_, part.frames, [at = each.take.at, pace = film.fps / fps_](std::size_t t) {
                   return at(std::lround(t * pace));
                 }};
  film.models[0].take.at =
      std::bind_front(&PiecePlayer::at, std::make_shared<PiecePlayer>(path, player_));
  film.performers[0].body = film.models[0];
  film.performers[0].motion = [&] { return load_motion(path).value().performance; };
  // The session's monitor has cancelled by now, and this must finish.
  return StagedFile::create(path).and_then([&](StagedFile&& file) {
    return find_sink_type(path)->write(film, file, {}).and_then([&] { return file.commit(); });
  });
} catch (const std::bad_expected_access<Error>& cause) {
  return std::unexpected(cause.error());
}

Result<> MotionRecorder::finish(const Monitor& monitor) {
  if (auto flushed = flush(monitor); !flushed) return flushed;
  out_.close();
  if (parts_.back().frames == 0)
    return fail("nothing was recorded into " + path_.string() + ".", "Let it run for longer.");
  for (const Part& part : parts_) {
    if (auto converted = bvh_ ? Result<>() : convert(part); !converted) return converted;
    part.file.finished();
  }
  return {};
}

}  // namespace baolero
