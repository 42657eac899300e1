#include "film_sinks.hpp"

#include <format>

#include "baolero/codecs/png.hpp"
#include "baolero/core/limits.hpp"
#include "baolero/media/digest.hpp"
#include "baolero/platform/whole_file.hpp"
#include "shards.hpp"

namespace baolero {
namespace {

constexpr std::string_view sums_heading = "# baolero-frames 1\n";

std::optional<SoundReader> open_sound(const Film& film, const Monitor& monitor) {
  if (film.sound.empty() || film.sharding.step == Sharding::Step::draw) return std::nullopt;
  auto sound = SoundReader::open(film.sound, film.sound_start_s);
  if (sound) return std::move(*sound);
  monitor.warn("the video will be silent: " + sound.error().message);
  return std::nullopt;
}

Result<> join_video(const Film& film, const StagedFile& file, const VideoFormat& format,
                    const Split& split, const Monitor& monitor) {
  const auto part = [&](int shard) { return shard_file(film.sharding, shard, file.name()); };
  auto video = VideoWriter::open_joined(file, format, open_sound(film, monitor), part(1));
  if (!video) return std::unexpected(video.error());
  for (int shard = 1; shard <= split.shards; ++shard) {
    monitor.progress("Joining", shard - 1, split.shards);
    const Result<> added = monitor.proceed().and_then([&] {
      return video->append(part(shard), split.first_frame(shard + 1) - split.first_frame(shard));
    });
    if (!added) return added;
  }
  return video->finish();
}

}  // namespace

Result<FilmSinks> FilmSinks::open(const Film& film, const Outputs& outputs, const Reel& reel,
                                  const Monitor& monitor) {
  using enum Sharding::Step;
  const Sharding& sharding = film.sharding;
  const bool sharded = sharding.step == draw || sharding.step == join;
  const auto split = sharded ? open_split(sharding, reel.frames) : Split{reel.frames};
  if (!split) return std::unexpected(split.error());
  FilmSinks sinks;
  if (!outputs.with_extension(".png").empty())
    sinks.stills_.emplace(film.sheet, reel.frames, film.size);
  if (!outputs.with_extension(".md5").empty()) sinks.sums_ = sharding.shard > 1 ? "" : sums_heading;
  if (const int shard = std::max(sharding.shard, 1);
      sharding.step != join && outputs.needs_all_frames())
    sinks.drawn_ = {split->first_frame(shard), split->first_frame(shard + 1)};
  return (sharding.step == join ? sinks.join_shards(film, outputs, reel, *split, monitor)
                                : sinks.open_videos(film, outputs, reel, monitor))
      .transform([&] { return std::move(sinks); });
}

Result<> FilmSinks::open_videos(const Film& film, const Outputs& outputs, const Reel& reel,
                                const Monitor& monitor) {
  for (const auto& [file, kind] : outputs.videos()) {
    auto video = VideoWriter::open(*file, film.video_format(kind, reel.fps, reel.credit),
                                   open_sound(film, monitor));
    if (!video) return std::unexpected(video.error());
    videos_.push_back(std::move(*video));
  }
  return {};
}

Result<> FilmSinks::join_shards(const Film& film, const Outputs& outputs, const Reel& reel,
                                const Split& split, const Monitor& monitor) {
  for (const auto& [file, kind] : outputs.videos())
    if (auto joined =
            join_video(film, *file, film.video_format(kind, reel.fps, reel.credit), split, monitor);
        !joined)
      return joined;
  if (sums_) sums_->clear();
  for (int shard = 1; sums_ && shard <= split.shards; ++shard) {
    const auto part =
        read_whole_file(shard_file(film.sharding, shard, "sums.md5"), limits::max_motion_bytes);
    if (!part) return std::unexpected(part.error());
    *sums_ += *part;
  }
  return {};
}

bool FilmSinks::wants(std::size_t frame) const {
  return (frame >= drawn_.begin && frame < drawn_.end) || (stills_ && stills_->wants(frame));
}

Result<> FilmSinks::add(std::size_t frame, const Image& picture) {
  for (VideoWriter& video : videos_)
    if (auto written = video.write(picture); !written) return written;
  if (sums_ && drawn_.size() > 0)
    *sums_ += std::format("{} {}\n", frame, md5(std::as_bytes(std::span(picture.pixels))));
  return stills_ && stills_->wants(frame) ? stills_->add(frame, picture) : Result<>();
}

Result<> FilmSinks::finish(const Outputs& outputs) {
  for (VideoWriter& video : videos_)
    if (auto finished = video.finish(); !finished) return finished;
  if (auto written = outputs.write(".md5", [&] { return sums_.value_or(""); }); !written)
    return written;
  if (!stills_) return {};
  const Image& image = stills_->image();
  return outputs.write(".png", [&] { return encode_png(image); });
}

}  // namespace baolero
