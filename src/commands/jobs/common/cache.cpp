#include "baolero/jobs/cache.hpp"

#include <cstring>
#include <format>
#include <set>

#include "baolero/media/digest.hpp"
#include "baolero/platform/file_ledger.hpp"
#include "baolero/platform/paths.hpp"
#include "baolero/platform/whole_file.hpp"

namespace baolero {
namespace {

constexpr std::size_t max_cache_bytes = 1 << 30;
constexpr std::size_t digest_letters = 32;

/// Values as they lie in memory, which is safe because only the same program reads them again.
struct CacheWriter {
  std::string bytes;

  template <class T>
  void one(const T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    bytes.append(reinterpret_cast<const char*>(&value), sizeof(T));
  }
  void list(const auto& values) {
    one(values.size());
    for (const auto& value : values) one(value);
  }
};

struct CacheReader {
  std::string_view bytes;

  template <class T>
  void one(T& value) {
    const std::size_t count = std::min(sizeof(T), bytes.size());
    std::memcpy(static_cast<void*>(&value), bytes.data(), count);
    bytes.remove_prefix(count);
  }
  void list(auto& values) {
    std::size_t count = 0;
    one(count);
    values.resize(std::min(count, bytes.size() / sizeof(values[0])));
    for (auto& value : values) one(value);
  }
};

void transfer(auto& archive, Song& song) {
  archive.one(song.duration_s);
  archive.one(song.tempo_bpm);
  archive.one(song.beats_per_bar);
  archive.one(song.mood);
  archive.list(song.beats);
  archive.list(song.sections);
}

void transfer(auto& archive, LandmarkTrack& track) {
  archive.one(track.size);
  archive.one(track.start_s);
  archive.one(track.end_s);
  archive.list(track.sightings);
  archive.list(track.doubts);
}

void transfer(auto& archive, VideoTracks& tracks) {
  std::size_t dancers = tracks.dancers.size();  // NOLINT(misc-const-correctness): a reader sets it.
  archive.one(dancers);
  tracks.dancers.resize(dancers);
  for (std::size_t i = 0; i < dancers; ++i) transfer(archive, tracks.dancers[i]);
  archive.list(tracks.background);
}

std::string identify_file(const std::filesystem::path& path) {
  std::error_code error;
  return std::format("{} {} {}\n", real_path(path).string(),
                     std::filesystem::file_size(path, error),
                     std::filesystem::last_write_time(path, error).time_since_epoch().count());
}

std::string identify_models(const std::filesystem::path& folder) {
  std::set<std::string> files;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error))
    if (entry.is_regular_file(error)) files.insert(identify_file(entry));
  return std::ranges::fold_left(files, folder.string(), std::plus());
}

/// `how` holds every option that changes the value. Its warnings are kept, and given again.
template <class Value>
Result<Value> make_once(const std::filesystem::path& cache, const std::filesystem::path& source,
                        const std::string& how, const Monitor& monitor,
                        const std::function<Result<Value>(const Monitor&)>& make) {
  if (cache.empty()) return make(monitor);
  const std::filesystem::path file =
      cache / (md5(identify_file(program_path()) + identify_file(source) + how) + ".cache");
  std::string warnings;
  if (const auto kept = read_whole_file(file, max_cache_bytes);
      kept && kept->size() > digest_letters &&
      kept->starts_with(md5(std::string_view(*kept).substr(digest_letters)))) {
    note_read(source);
    CacheReader reader{std::string_view(*kept).substr(digest_letters)};
    Value value;
    transfer(reader, value);
    while (!reader.bytes.empty()) {
      reader.list(warnings);
      monitor.warn(warnings);
    }
    return value;
  }

  CacheWriter heard;
  Monitor listening = monitor;
  listening.warn = [&](std::string_view warning) {
    heard.list(warning);
    monitor.warn(warning);
  };
  Result<Value> value = make(listening);
  if (!value) return value;
  CacheWriter writer;
  transfer(writer, *value);
  writer.bytes += heard.bytes;
  std::error_code error;
  std::filesystem::create_directories(cache, error);
  if (const auto saved = save_file(file, md5(writer.bytes) + writer.bytes); !saved)
    monitor.warn("nothing is cached: " + saved.error().message);
  return value;
}

}  // namespace

Result<Song> listen_once(const std::filesystem::path& cache, const std::filesystem::path& song,
                         const ListenOptions& options, const Monitor& monitor) {
  const std::string how =
      std::format("song {} {} {}", options.live, options.until_s, identify_models(options.models));
  return make_once<Song>(cache, song, how, monitor,
                         [&](const Monitor& own) { return listen(song, options, own); });
}

Result<VideoTracks> track_once(const std::filesystem::path& cache, VideoReader& video,
                               const TrackOptions& options, const Monitor& monitor) {
  const TrackerOptions& tracker = options.tracker;
  std::string how = std::format("track {} {} {} {} {} {} {} {} {} {}", options.start_s,
                                options.end_s, options.fps, std::to_underlying(tracker.quality),
                                tracker.person, tracker.everyone, tracker.hands, tracker.face,
                                tracker.least_face_px, identify_models(tracker.models));
  for (const VideoPoint& point : options.follow)
    how += std::format(" {} {} {}", point.at.x, point.at.y, point.time_s);
  return make_once<VideoTracks>(cache, video.info().path, how, monitor, [&](const Monitor& own) {
    return track_video(video, options, own);
  });
}

}  // namespace baolero
