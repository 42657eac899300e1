#include "baolero/media/video_writer.hpp"

#include <algorithm>
#include <array>
#include <cerrno>

#include "decoder.hpp"
#include "live_timeline.hpp"

namespace baolero {

using namespace ffmpeg;

namespace {

std::unexpected<Error> bad_part(const std::filesystem::path& part) {
  return fail(part.string() + " is damaged, cut short or of another film.",
              "Draw that shard again.");
}

Result<Decoder> open_part(const std::filesystem::path& part) {
  auto decoder = Decoder::open(part, AVMEDIA_TYPE_VIDEO);
  if (decoder && decoder->stream()) return decoder;
  return std::filesystem::exists(part)
             ? bad_part(part)
             : fail(part.string() + " does not exist.", "Draw that shard first.");
}

}  // namespace

struct VideoWriter::State {
  const StagedFile* file = nullptr;
  std::optional<SoundReader> sound;
  Muxer muxer;
  std::optional<StagedFile> live_file;
  std::optional<LiveTimeline> live;

  /// Brings the sound up to the pictures. Only the last block may be short. Returns FFmpeg's code.
  int add_sound(bool last) {
    if (!sound || !muxer.has_sound()) return 0;
    const auto missing = [&] { return muxer.samples_due() - muxer.samples(); };
    int code = 0;
    while (code >= 0 && missing() >= (last ? 1 : muxer.block_samples())) {
      std::vector<float> left(std::min<std::int64_t>(muxer.block_samples(), missing()));
      std::vector<float> right(left.size());
      sound->read(left, right);
      code = muxer.add_sound(left, right);
    }
    return code;
  }

  Result<> to_result(int code) const {
    if (code >= 0) return {};
    if (std::ranges::contains(std::array{ENOSPC, EDQUOT, EFBIG, EACCES, EIO}, AVUNERROR(code)))
      return file->write_failure(AVUNERROR(code));
    return fail(
        "cannot encode " + file->name().string() + ": " + describe(code) + ".",
        "Check that FFmpeg was built with x264, libvpx and libopus, as the one from ./run is.");
  }
};

Result<VideoWriter> VideoWriter::open(const StagedFile& file, const VideoFormat& format,
                                      std::optional<SoundReader> sound) {
  auto state = std::make_unique<State>(&file, std::move(sound));
  const int code =
      state->muxer.begin(file.draft(), format, state->sound.has_value(), Muxer::Pace::offline);
  return state->to_result(code).transform([&] { return VideoWriter(std::move(state)); });
}

Result<VideoWriter> VideoWriter::open_joined(const StagedFile& file, const VideoFormat& format,
                                             std::optional<SoundReader> sound,
                                             const std::filesystem::path& first_part) {
  const auto part = open_part(first_part);
  if (!part) return std::unexpected(part.error());
  auto state = std::make_unique<State>(&file, std::move(sound));
  const int code = state->muxer.begin(file.draft(), format, state->sound.has_value(),
                                      Muxer::Pace::offline, part->stream());
  return state->to_result(code).transform([&] { return VideoWriter(std::move(state)); });
}

Result<VideoWriter> VideoWriter::open_live(const std::filesystem::path& path,
                                           const VideoFormat& format, int sound_rate) {
  // Committed while empty, it checks the path like any other output and leaves no draft behind.
  auto file = StagedFile::create(path);
  if (auto made = file.and_then(&StagedFile::commit); !made) return std::unexpected(made.error());
  auto state = std::make_unique<State>();
  state->file = &state->live_file.emplace(std::move(*file));
  state->live.emplace(state->muxer, format, sound_rate);
  const int code = state->muxer.begin(path, format, sound_rate > 0, Muxer::Pace::live);
  return state->to_result(code).transform([&] { return VideoWriter(std::move(state)); });
}

Result<> VideoWriter::write(const Image& picture) {
  int code = state_->muxer.add_picture(picture, state_->muxer.frames());
  if (code >= 0) code = state_->add_sound(false);
  return state_->to_result(code);
}

Result<> VideoWriter::append(const std::filesystem::path& part, std::size_t frames) {
  auto source = open_part(part);
  if (!source) return std::unexpected(source.error());
  Muxer& muxer = state_->muxer;
  const std::int64_t first = muxer.frames();
  while (AVPacket* packet = source->read_coded()) {
    int code = muxer.add_coded(*packet, source->stream()->time_base, first);
    if (code >= 0) code = state_->add_sound(false);
    if (code < 0) return state_->to_result(code);
  }
  if (source->met_damage() || std::cmp_not_equal(muxer.frames() - first, frames))
    return bad_part(part);
  return {};
}

Result<> VideoWriter::write_at(const Image& picture, double time_s) {
  auto& live = state_->live;
  return state_->to_result(live ? live->add_picture(picture, time_s) : AVERROR(EINVAL));
}

Result<> VideoWriter::write_sound(std::span<const float> mono, double time_s) {
  auto& live = state_->live;
  return state_->to_result(live ? live->add_sound(mono, time_s) : AVERROR(EINVAL));
}

Result<> VideoWriter::finish() {
  auto& live = state_->live;
  const int code = live ? live->finish() : state_->add_sound(true);
  return state_->to_result(code < 0 ? code : state_->muxer.finish());
}

}  // namespace baolero
