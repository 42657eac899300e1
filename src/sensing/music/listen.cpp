#include "baolero/music/listen.hpp"

#include <algorithm>
#include <format>

#include "baolero/core/limits.hpp"
#include "baolero/media/mono_reader.hpp"
#include "baolero/music/live_beats.hpp"
#include "ensemble.hpp"
#include "onsets.hpp"

namespace baolero {
namespace {

using namespace music;

/// Has `LiveBeats` find the beats, and only then measures the sound of each.
class CausalListener {
 public:
  void hear(const Chunk& chunk) {
    const std::size_t first_sample = static_cast<std::size_t>(chunk.first_frame) * hop_samples;
    for (const Beat& beat : live_.push(chunk.samples.subspan(pushed_ - first_sample)))
      if (beat.time_s < chunk.end_s() || !chunk.last) beats_.push_back({beat});
    pushed_ = first_sample + chunk.samples.size();

    const std::vector<Frame> frames = frames_of(chunk, [](std::span<const Bands>) {});
    const auto frame_of = [&](std::size_t i) {
      if (i == beats_.size()) return chunk.frame_count();
      return static_cast<int>(std::lround(beats_[i].beat.time_s * frames_per_s)) -
             chunk.first_frame;
    };
    for (; frame_of(measured_) < chunk.core_end; ++measured_) {
      const int first = frame_of(measured_);
      const int count = std::min(frame_of(measured_ + 1) - first, shortest_beat + beat_lengths);
      summarise(beats_[measured_], std::span(frames).subspan(first, count));
    }
  }

  std::vector<HeardBeat> finish() { return std::move(beats_); }

 private:
  LiveBeats live_;
  std::size_t pushed_ = 0;
  std::vector<HeardBeat> beats_;
  std::size_t measured_ = 0;
};

struct SongSource {
  std::string name;
  double stated_duration_s = 0;
  SampleSource samples;
};

Result<Song> hear_out(auto tracker, const SongSource& source, const Monitor& monitor) {
  ChunkReader reader(source.samples);
  while (true) {
    if (auto going = monitor.proceed(); !going) return std::unexpected(going.error());
    const Chunk chunk = reader.next();
    if (chunk.end_s() > limits::max_song_s)
      return fail(
          std::format("{} is over the limit of {} hours.", source.name, limits::max_song_s / 3600),
          "Cut it into parts.");
    if (!chunk.samples.empty()) tracker.hear(chunk);
    monitor.progress("Listening", chunk.end_s(), source.stated_duration_s);
    if (chunk.last) return assemble_song(tracker.finish(), chunk.end_s());
  }
}

Result<Song> listen_to(const SongSource& source, const ListenOptions& options,
                       const Monitor& monitor) {
  if (options.live) return hear_out(CausalListener(), source, monitor);
  return BeatNet::load(options.models).and_then([&](BeatNet&& beatnet) {
    return hear_out(Ensemble(std::move(beatnet)), source, monitor);
  });
}

}  // namespace

Result<Song> listen(const std::filesystem::path& path, const ListenOptions& options,
                    const Monitor& monitor) {
  auto reader = MonoReader::open(path, listening_rate);
  if (!reader) return std::unexpected(reader.error());
  double left = options.until_s * listening_rate;
  const auto read = [&](std::span<float> room) {
    const std::size_t count = reader->read(room.first(std::min<double>(room.size(), left)));
    left -= count;
    return count;
  };
  auto song = listen_to({path.string(), reader->stated_duration_s(), read}, options, monitor);
  if (song && song->duration_s == 0)
    return fail(path.string() + " has no sound that can be decoded.", "Copy or export it again.");
  if (song && reader->met_damage())
    monitor.warn(path.string() + " is damaged or cut short. What could be read was used.");
  return song;
}

Result<Song> listen(std::span<const float> samples, const ListenOptions& options,
                    const Monitor& monitor) {
  const double duration_s = static_cast<double>(samples.size()) / listening_rate;
  const auto read = [&](std::span<float> room) {
    const std::size_t count = std::min(room.size(), samples.size());
    std::ranges::transform(samples.first(count), room.begin(), sane_sample);
    samples = samples.subspan(count);
    return count;
  };
  return listen_to({"the sound", duration_s, read}, options, monitor);
}

}  // namespace baolero
