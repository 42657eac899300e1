#include "heard_beat.hpp"

#include <algorithm>

#include "onsets.hpp"
#include "spectrum.hpp"

namespace baolero::music {
namespace {

/// The value that this share of the others lie below.
template <class Number>
Number share_point(std::vector<Number> values, double share) {
  if (values.empty()) return 0;
  const auto point = values.begin() + static_cast<std::ptrdiff_t>(share * values.size());
  std::ranges::nth_element(values, point);
  return *point;
}

int usual_beats_per_bar(std::span<const Beat> beats) {
  const auto count = [&](int position) {
    return std::ranges::count(beats, position, &Beat::position);
  };
  return count(3) > 2 * count(4) + 1 ? 3 : 4;
}

}  // namespace

void summarise(HeardBeat& heard, std::span<const Frame> frames) {
  // The last windows already hold the attack of the next beat.
  constexpr std::size_t overlap = 2;
  if (frames.size() > overlap) frames = frames.first(frames.size() - overlap);
  const float share = 1 / static_cast<float>(frames.size());
  for (const Frame& frame : frames) {
    for (std::size_t i = 0; i < 12; ++i) {
      heard.chroma[i] += share * frame.chroma[i];
      heard.magnitudes[i] += share * frame.magnitudes[i];
    }
    for (const float flux : frame.flux) heard.flux += share * flux / 4;
  }
  std::ranges::transform(heard.chroma, flat_chroma(), heard.chroma.begin(), std::divides());
}

float tempo_of(std::span<const HeardBeat> beats) {
  if (beats.size() < 2) return 0;
  const std::size_t span = std::min<std::size_t>(8, beats.size() / 2);
  std::vector<double> lengths_s;
  for (std::size_t i = span; i < beats.size(); ++i)
    lengths_s.push_back(beats[i].beat.time_s - beats[i - span].beat.time_s);
  return static_cast<float>(60 * static_cast<double>(span) / share_point(lengths_s, 0.5));
}

Song assemble_song(std::span<const HeardBeat> beats, double duration_s) {
  Song song{.duration_s = duration_s, .tempo_bpm = tempo_of(beats), .mood = mood_of(beats)};
  std::vector<float> loudness;
  for (const HeardBeat& heard : beats) loudness.push_back(loudness_of(heard.magnitudes));
  const float loud = std::max(share_point(loudness, 0.9), 1e-9f);
  for (std::size_t i = 0; i < beats.size(); ++i)
    song.beats.emplace_back(beats[i].beat).energy = std::min(1.f, loudness[i] / loud);
  song.beats_per_bar = usual_beats_per_bar(song.beats);

  const std::vector<SectionStart> starts = find_sections(beats);
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const std::size_t first = starts[i].beat;
    const std::size_t end = i + 1 < starts.size() ? starts[i + 1].beat : beats.size();
    song.sections.push_back({.start_s = i == 0 ? 0 : beats[first].beat.time_s,
                             .end_s = end < beats.size() ? beats[end].beat.time_s : duration_s,
                             .label = starts[i].label,
                             .mood = mood_of(beats.subspan(first, end - first))});
  }
  return song;
}

}  // namespace baolero::music
