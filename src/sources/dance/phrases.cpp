#include "phrases.hpp"

#include <algorithm>

namespace baolero {
namespace {

constexpr std::size_t phrase_counts = 8;
/// An opening lasts so long, and a finish so long until its last hit.
constexpr std::size_t end_counts = 4;

/// A phrase for each bar, and for each stretch before a first downbeat.
std::vector<Phrase> split_bars(const Song& song, std::span<const Count> counts) {
  std::vector<Phrase> bars;
  for (std::size_t i = 0; i + 1 < counts.size(); ++i) {
    if (i == 0 || counts[i].starts_bar || counts[i].music != counts[i - 1].music)
      bars.push_back({.first = i,
                      .section = section_index(song, counts[i].time_s + 0.05),
                      .role = counts[i].music && counts[i].starts_bar ? Role::groove : Role::idle});
    Phrase& bar = bars.back();
    bar.energy += (counts[i].energy - bar.energy) / ++bar.counts;
  }
  return bars;
}

/// A break is a bar or two that is much quieter than the music on both sides.
void mark_breaks(std::vector<Phrase>& bars) {
  for (std::size_t i = 1; i < bars.size(); ++i)
    for (std::size_t end = i + 1; end <= i + 2 && end < bars.size(); ++end) {
      const auto quiet = std::span(bars).subspan(i, end - i);
      const float around = std::min(bars[i - 1].energy, bars[end].energy);
      if (std::ranges::all_of(quiet, [&](const Phrase& bar) {
            return bar.role == Role::groove && bar.energy < 0.5f * around && around > 0.3f;
          }))
        for (Phrase& bar : quiet) bar.role = Role::hold;
    }
}

/// The finish lands on the last downbeat, and is held into the silence.
void mark_ends(std::vector<Phrase>& bars) {
  const auto dances = [](const Phrase& bar) { return bar.role != Role::idle; };
  if (std::ranges::count_if(bars, dances) < 4) return;
  const auto opening = std::ranges::find_if(bars, dances);
  const std::size_t last = std::ranges::find_last_if(bars, dances).begin() - bars.begin();
  std::size_t opened = 0;
  for (auto bar = opening; opened < end_counts && bar < opening + 2 && dances(*bar); ++bar) {
    bar->role = Role::opening;
    opened += bar->counts;
  }
  std::size_t first = last;
  std::size_t counts = 0;
  while (counts < end_counts && bars[first - 1].role == Role::groove)
    counts += bars[--first].counts;
  for (std::size_t i = first; i < std::min(last + 3, bars.size()); ++i) bars[i].role = Role::finish;
  // In bars of another length, the counts that are over go to the bar before.
  if (counts <= end_counts) return;
  const std::size_t over = counts - end_counts;
  bars[first - 1].counts += over;
  bars[first].first += over;
  bars[first].counts -= over;
}

}  // namespace

std::size_t section_index(const Song& song, double time_s) {
  const std::size_t next = std::ranges::upper_bound(song.sections, time_s, {}, &Section::start_s) -
                           song.sections.begin();
  return std::max<std::size_t>(next, 1) - 1;
}

Section section_of(const Song& song, std::size_t index) {
  return index < song.sections.size() ? song.sections[index]
                                      : Section{0, song.duration_s, 0, song.mood};
}

std::vector<Phrase> lay_out_phrases(const Song& song, std::span<const Count> counts) {
  std::vector<Phrase> bars = split_bars(song, counts);
  mark_breaks(bars);
  mark_ends(bars);
  std::vector<Phrase> phrases;
  for (const Phrase& bar : bars) {
    Phrase* last = phrases.empty() ? nullptr : &phrases.back();
    const bool runs_on =
        last && last->role == bar.role &&
        (bar.role == Role::finish || (last->counts + bar.counts <= phrase_counts &&
                                      (last->section == bar.section || bar.role != Role::groove)));
    if (!runs_on) {
      phrases.push_back(bar);
      continue;
    }
    last->counts += bar.counts;
    last->energy += (bar.energy - last->energy) * bar.counts / last->counts;
  }

  // The song's own loudness and its mood count alike. The level rises or falls a step at a time,
  // unless a section or a break gives cause.
  const Phrase* before = nullptr;
  for (Phrase& phrase : phrases) {
    if (phrase.role == Role::idle) {
      before = nullptr;
      continue;
    }
    phrase.energy = std::sqrt(phrase.energy * section_of(song, phrase.section).mood.energy) *
                        phrase.energy * 0.6f +
                    0.4f * section_of(song, phrase.section).mood.energy;
    int level = 1 + (phrase.energy > 0.36f) + (phrase.energy > 0.64f);
    if (before && before->role == Role::groove && before->section == phrase.section)
      level = std::clamp(level, static_cast<int>(before->level) - 1,
                         static_cast<int>(before->level) + 1);
    phrase.level = static_cast<Intensity>(level);
    before = &phrase;
  }
  return phrases;
}

}  // namespace baolero
