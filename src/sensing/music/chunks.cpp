#include "chunks.hpp"

#include <algorithm>
#include <numeric>

#include "onsets.hpp"
#include "spectrum.hpp"

namespace baolero::music {
namespace {

constexpr std::size_t samples_in(int frames) { return std::size_t{hop_samples} * frames; }

/// Over a whole second, so that one click does not pass for a loud song.
float loudest_rms(std::span<const float> samples) {
  float most = 0;
  for (std::size_t at = 0; at < samples.size(); at += listening_rate) {
    const auto second =
        samples.subspan(at, std::min<std::size_t>(listening_rate, samples.size() - at));
    most = std::max(most, std::transform_reduce(second.begin(), second.end(), second.begin(), 0.f));
  }
  return std::sqrt(most / listening_rate);
}

}  // namespace

Chunk ChunkReader::next() {
  const int passed = std::max(0, core_end_ - margin_frames);
  samples_.erase(samples_.begin(),
                 samples_.begin() + static_cast<std::ptrdiff_t>(samples_in(passed)));
  first_frame_ += passed;
  core_end_ += core_frames - passed;

  samples_.reserve(samples_in(core_frames + 2 * margin_frames));
  bool ended = false;
  while (!ended && samples_.size() < samples_in(core_end_ + margin_frames)) {
    const std::size_t had = samples_.size();
    samples_.resize(had + listening_rate);
    const std::size_t given = source_(std::span(samples_).subspan(had));
    samples_.resize(had + given);
    ended = given < listening_rate;
  }
  Chunk chunk{samples_, first_frame_, core_end_, ended};
  if (ended && !samples_.empty()) chunk.core_end = chunk.frame_count();
  return chunk;
}

std::vector<Frame> frames_of(const Chunk& chunk,
                             const std::function<void(std::span<const Bands>)>& hear) {
  constexpr std::size_t batch_frames = 64;
  const float gain = boost_for(loudest_rms(chunk.samples));
  Spectrum spectrum;
  std::vector<Frame> frames;
  frames.reserve(chunk.frame_count());
  std::vector<Bands> batch;
  std::array<float, window_samples> padded{};
  for (std::ptrdiff_t t = 0; t < chunk.frame_count(); ++t) {
    const std::ptrdiff_t start = t * hop_samples - window_samples / 2;
    const bool inside = start >= 0 && start + window_samples <= std::ssize(chunk.samples);
    for (std::ptrdiff_t i = 0; !inside && i < window_samples; ++i)
      padded[i] =
          start + i >= 0 && start + i < std::ssize(chunk.samples) ? chunk.samples[start + i] : 0;
    const std::span<const float> window = inside ? chunk.samples.subspan(start) : padded;
    frames.push_back(spectrum.next(window.first<window_samples>(), gain));
    batch.push_back(spectrum.bands());
    if (batch.size() < batch_frames && t + 1 < chunk.frame_count()) continue;
    hear(batch);
    batch.clear();
  }
  return frames;
}

}  // namespace baolero::music
