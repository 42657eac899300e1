#include "recording.hpp"

#include <format>

#include "baolero/core/limits.hpp"
#include "baolero/formats/gltf.hpp"
#include "baolero/formats/motion.hpp"
#include "outputs.hpp"

namespace baolero {
namespace {

constexpr int count_digits = 8;

}  // namespace

Take MotionRecorder::Player::play(const Performance& performance) {
  Take take{.fps = performance.fps};
  for (const PerformanceFrame& frame : performance.frames)
    take.frames.push_back(actor.update(fitter.fit(frame, 1 / performance.fps), 1 / take.fps));
  return take;
}

MotionRecorder::MotionRecorder(std::filesystem::path path, std::shared_ptr<const Avatar> avatar,
                               Actor actor, float fps)
    : path_(std::move(path)),
      avatar_(std::move(avatar)),
      player_{Fitter(avatar_), std::move(actor)},
      fps_(fps),
      even_(fps) {
  if (extension_of(path_) == ".bvh") bvh_.emplace(*avatar_);
}

Result<> MotionRecorder::open(const Monitor& monitor) {
  return RecordingFile::claim(path_, monitor)
      .transform(std::bind_front(&MotionRecorder::begin_part, this));
}

void MotionRecorder::begin_part(RecordingFile file) {
  out_ = std::ofstream(parts_.emplace_back(std::move(file)).path(), std::ios::binary);
  written_ = 0;
  if (bvh_) out_ << bvh_->head(0, fps_, count_digits);
}

Result<> MotionRecorder::begin_next_hour(const Monitor& monitor) {
  return RecordingFile::claim_free(path_).transform([&](RecordingFile&& file) {
    monitor.warn(std::format("{} is an hour long, so the recording goes on in {}.",
                             parts_.back().path().string(), file.path().string()));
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
  written_ += piece.frames.size();
  if (bvh_) {
    out_ << bvh_->lines(player_.play(piece));
    out_.seekp(0) << bvh_->head(written_, fps_, count_digits);
    out_.seekp(0, std::ios::end);
  } else {
    out_ << encode_json_piece(piece);
  }
  if (!out_.flush())
    return fail("cannot write " + parts_.back().path().string() + ": " +
                    std::generic_category().message(errno) + ".",
                "Make room on its disk. What was recorded until now is kept.");
  parts_.back().begun();
  return {};
}

Result<> MotionRecorder::flush(const Monitor& monitor) {
  Performance piece{.fps = fps_};
  {
    const std::scoped_lock lock(mutex_);
    std::swap(piece.frames, waiting_);
  }
  if (piece.frames.empty()) return {};
  const bool full = written_ / fps_ + piece.duration_s() > limits::max_motion_s;
  return (full ? begin_next_hour(monitor) : Result<>()).and_then([&] { return write(piece); });
}

Result<> MotionRecorder::convert(const std::filesystem::path& path) const {
  const auto motion = load_motion(path);
  if (!motion) return std::unexpected(motion.error());
  const std::string type = extension_of(path_);
  if (type == ".json") return save_file(path, encode_json(motion->performance));
  const Take take = Player(player_).play(motion->performance);
  if (type == ".vrma") return save_file(path, encode_vrma(*avatar_, take));
  return type == ".fbx" ? save_file(path, encode_fbx(*avatar_, take))
                        : save_file(path, encode_glb(*avatar_, take));
}

Result<> MotionRecorder::finish(const Monitor& monitor) {
  if (auto flushed = flush(monitor); !flushed) return flushed;
  out_.close();
  if (written_ == 0)
    return fail("nothing was recorded into " + path_.string() + ".", "Let it run for longer.");
  for (const RecordingFile& part : parts_) {
    if (auto converted = bvh_ ? Result<>() : convert(part.path()); !converted) return converted;
    part.finished();
  }
  return {};
}

}  // namespace baolero
