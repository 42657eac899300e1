#include "picture_sinks.hpp"

#include <format>

#include "baolero/codecs/png.hpp"
#include "baolero/core/limits.hpp"
#include "baolero/media/digest.hpp"
#include "baolero/platform/whole_file.hpp"
#include "shard_files.hpp"

namespace baolero {
namespace {

constexpr std::string_view sums_heading = "# baolero-frames 1\n";

std::optional<SoundReader> open_sound(const Soundtrack& track, const Monitor& monitor) {
  if (!track.file) return std::nullopt;
  auto sound = SoundReader::open(*track.file, track.start_s);
  if (sound) return std::move(*sound);
  monitor.warn("the video will be silent: " + sound.error().message);
  return std::nullopt;
}

Result<> join_video(Result<VideoWriter> video, const std::filesystem::path& name,
                    const Sharding& sharding, const Split& split, const Monitor& monitor) {
  if (!video) return std::unexpected(video.error());
  for (int shard = 1; shard <= split.shards; ++shard) {
    monitor.progress("Joining", shard - 1, split.shards);
    const Result<> added = monitor.proceed().and_then([&] {
      return video->append(shard_file(sharding, shard, name),
                           split.first_frame(shard + 1) - split.first_frame(shard));
    });
    if (!added) return added;
  }
  return video->finish();
}

Result<std::string> join_sums(const Sharding& sharding, const Split& split) {
  std::string sums;
  for (int shard = 1; shard <= split.shards; ++shard) {
    auto part = read_whole_file(shard_file(sharding, shard, "sums.md5"), limits::max_motion_bytes);
    if (!part) return part;
    sums += *part;
  }
  return sums;
}

}  // namespace

Result<PictureSinks> PictureSinks::open(const Film& film, const Delivery& delivery,
                                        const Outputs& outputs, const Monitor& monitor) {
  using enum Sharding::Step;
  const Sharding& sharding = delivery.sharding;
  const bool sharded = sharding.step == draw || sharding.step == join;
  const auto split = sharded ? open_split(sharding, film.frames) : Split{film.frames};
  if (!split) return std::unexpected(split.error());

  PictureSinks sinks;
  const auto add_video = [&](const StagedFile& file, const SinkType& type) -> Result<> {
    if (type.sound && sharding.step != draw && !sinks.sound_.file) {
      const Result<Soundtrack> mixed = film.sound();
      if (!mixed) return std::unexpected(mixed.error());
      sinks.sound_ = *mixed;
    }
    const VideoFormat format = video_format(film, type);
    auto sound = open_sound(sinks.sound_, monitor);
    if (sharding.step == join)
      return join_video(VideoWriter::open_joined(file, format, std::move(sound),
                                                 shard_file(sharding, 1, file.name())),
                        file.name(), sharding, *split, monitor);
    return VideoWriter::open(file, format, std::move(sound)).transform([&](VideoWriter&& video) {
      sinks.videos_.push_back(std::move(video));
    });
  };
  for (const StagedFile& file : outputs.files()) {
    const SinkType& type = *find_sink_type(file.name());
    sinks.takes_runs_ |= type.needs_all_frames();
    Result<> opened;
    if (type.holds == SinkType::Holds::video) opened = add_video(file, type);
    if (type.holds == SinkType::Holds::still)
      sinks.stills_.emplace(delivery.sheet, film.frames, film.size);
    if (type.holds == SinkType::Holds::checksums)
      opened = (sharding.step == join ? join_sums(sharding, *split)
                                      : std::string(sharding.shard > 1 ? "" : sums_heading))
                   .transform([&](std::string&& sums) { sinks.sums_ = std::move(sums); });
    if (!opened) return std::unexpected(opened.error());
  }
  if (const int shard = std::max(sharding.shard, 1); sharding.step != join && sinks.takes_runs_)
    sinks.drawn_ = {split->first_frame(shard), split->first_frame(shard + 1)};
  return sinks;
}

bool PictureSinks::wants(std::size_t frame) const {
  return (frame >= drawn_.begin && frame < drawn_.end) || (stills_ && stills_->wants(frame));
}

Result<> PictureSinks::add(std::size_t frame, const Image& picture) {
  for (VideoWriter& video : videos_)
    if (auto written = video.write(picture); !written) return written;
  if (sums_ && drawn_.size() > 0)
    *sums_ += std::format("{} {}\n", frame, md5(std::as_bytes(std::span(picture.pixels))));
  return stills_ && stills_->wants(frame) ? stills_->add(frame, picture) : Result<>();
}

Result<> PictureSinks::finish(const Outputs& outputs) {
  for (VideoWriter& video : videos_)
    if (auto finished = video.finish(); !finished) return finished;
  if (auto written = outputs.write(".md5", [&] { return sums_.value_or(""); }); !written)
    return written;
  if (!stills_) return {};
  const Image& image = stills_->image();
  return outputs.write(".png", [&] { return encode_png(image); });
}

}  // namespace baolero
