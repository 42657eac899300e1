#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "heard_beat.hpp"
#include "onsets.hpp"

namespace baolero::music {
namespace {

constexpr std::size_t most_section_bars = 32;
/// A mix moves on, so a section is compared with only so many labels before it.
constexpr std::size_t remembered_labels = 32;

struct BarSound {
  std::size_t first_beat = 0;
  Twelve timbre{};  ///< In bels.
  Twelve chroma{};  ///< About its mean, and of about unit length.
};

BarSound sound_of_bar(std::span<const HeardBeat> beats, std::size_t first, std::size_t end,
                      float floor) {
  BarSound bar{.first_beat = first};
  const float share = 1 / static_cast<float>(end - first);
  for (const HeardBeat& heard : beats.subspan(first, end - first)) {
    for (std::size_t i = 0; i < 12; ++i) {
      bar.timbre[i] += share * heard.magnitudes[i];
      bar.chroma[i] += share * heard.chroma[i];
    }
  }
  Twelve& chroma = bar.chroma;
  const float mean = std::reduce(chroma.begin(), chroma.end()) / 12;
  for (float& value : chroma) value -= mean;
  const float power = std::transform_reduce(chroma.begin(), chroma.end(), chroma.begin(), 1e-2f);
  for (float& value : chroma) value /= std::sqrt(power);
  for (float& value : bar.timbre) value = std::log10(value + floor);
  return bar;
}

/// The beats before the first downbeat join the first bar.
std::vector<BarSound> sounds_of_bars(std::span<const HeardBeat> beats) {
  float floor = 1e-9f;
  for (const HeardBeat& heard : beats)
    floor = std::max(floor, 0.01f * loudness_of(heard.magnitudes));
  std::vector<BarSound> bars;
  std::size_t first = 0;
  bool whole = false;
  for (std::size_t i = 0; i < beats.size(); ++i) {
    if (beats[i].beat.position != 1) continue;
    if (whole) bars.push_back(sound_of_bar(beats, std::exchange(first, i), i, floor));
    whole = true;
  }
  if (!beats.empty()) bars.push_back(sound_of_bar(beats, first, beats.size(), floor));
  return bars;
}

/// The self-similarity of a song's bars. It is never stored, as it grows with the length squared.
class BarLikeness {
 public:
  explicit BarLikeness(std::span<const BarSound> bars) : bars_(bars) {
    std::vector<float> distances;
    for (std::size_t a = 0; a < bars.size(); ++a)
      for (std::size_t b = a - std::min(a, most_section_bars); b < a; ++b)
        distances.push_back(distance(a, b));
    if (distances.empty()) return;
    const auto middle = distances.begin() + std::ssize(distances) / 2;
    std::ranges::nth_element(distances, middle);
    usual_distance_ = std::clamp(*middle, usual_distance_, 0.6f);
  }

  /// From 0 to 1.
  float operator()(std::size_t a, std::size_t b) const {
    return std::exp(-distance(a, b) / usual_distance_);
  }

 private:
  float distance(std::size_t a, std::size_t b) const {
    // Chords change within a section too, so they count for less.
    constexpr float chroma_weight = 0.1f;
    float sum = 0;
    for (std::size_t i = 0; i < 12; ++i) {
      const float timbre = bars_[a].timbre[i] - bars_[b].timbre[i];
      const float chroma = bars_[a].chroma[i] - bars_[b].chroma[i];
      sum += timbre * timbre + chroma_weight * chroma * chroma;
    }
    return sum;
  }

  std::span<const BarSound> bars_;
  float usual_distance_ = 0.3f;  ///< No less, or a plain loop would be cut at its least change.
};

/// The price of one more section, which is lowest for whole phrases of four bars.
float section_cost(std::size_t bars) {
  if (bars % 4 == 0) return 0.9f;
  return bars % 2 == 0 ? 1.1f : 1.3f;
}

/// The first bar of each section and then the end: the cuts that leave the least scatter within
/// sections, as in Harchaoui and Cappé's kernel change-point estimation (2007).
std::vector<std::size_t> cut_bars(const BarLikeness& likeness, std::size_t count) {
  std::vector<double> costs(count + 1, INFINITY);
  std::vector<std::size_t> starts(count + 1);
  std::vector<float> within(count);  // The sum over all pairs from each bar up to `end`.
  costs[0] = 0;
  for (std::size_t end = 1; end <= count; ++end) {
    float with_last = -1;
    for (std::size_t bars = 1; bars <= std::min(end, most_section_bars); ++bars) {
      const std::size_t start = end - bars;
      with_last += 2 * likeness(start, end - 1);
      within[start] += with_last;
      const double cost = costs[start] + bars - within[start] / bars + section_cost(bars);
      if (cost >= costs[end]) continue;
      costs[end] = cost;
      starts[end] = start;
    }
  }
  std::vector<std::size_t> cuts{count};
  while (cuts.back() > 0) cuts.push_back(starts[cuts.back()]);
  std::ranges::reverse(cuts);
  return cuts;
}

}  // namespace

std::vector<SectionStart> find_sections(std::span<const HeardBeat> beats) {
  if (beats.empty()) return {{}};
  const std::vector<BarSound> bars = sounds_of_bars(beats);
  const BarLikeness likeness(bars);
  const std::vector<std::size_t> cuts = cut_bars(likeness, bars.size());
  const auto overlap = [&](std::size_t one, std::size_t other) {
    float sum = 0;
    for (std::size_t a = cuts[one]; a < cuts[one + 1]; ++a)
      for (std::size_t b = cuts[other]; b < cuts[other + 1]; ++b) sum += likeness(a, b);
    return sum;
  };

  std::vector<SectionStart> sections;
  std::vector<std::pair<std::size_t, float>> examples;  // Each label's first section, and its norm.
  for (std::size_t section = 0; section + 1 < cuts.size(); ++section) {
    const float norm = std::sqrt(overlap(section, section));
    std::size_t label = examples.size();
    float best = 0.7f;  // The least cosine of sections that sound alike.
    for (std::size_t i = label - std::min(label, remembered_labels); i < examples.size(); ++i) {
      const float cosine = overlap(section, examples[i].first) / (norm * examples[i].second);
      if (cosine <= best) continue;
      best = cosine;
      label = i;
    }
    if (label == examples.size()) examples.emplace_back(section, norm);
    sections.push_back({bars[cuts[section]].first_beat, static_cast<int>(label)});
  }
  return sections;
}

}  // namespace baolero::music
