#pragma once

#include <optional>
#include <span>

#include "baolero/core/math.hpp"
#include "baolero/dialogue/voices.hpp"
#include "baolero/music/lip_sync.hpp"

namespace baolero {

/// One line of dialogue. docs/reference/dialogue.md describes it.
struct Line {
  std::string speaker;         ///< The name that is shown. Narration has none.
  std::optional<Vec3> colour;  ///< The name tag's linear colour. If unset, a default is used.
  std::string text;            ///< Plain UTF-8. A blank line starts a new page.
  std::string expression;
  /// If set, this is spoken and mouthed instead of `text`, such as the kana for its kanji.
  std::string reading;
  std::filesystem::path voice_file;
  std::string voice;  ///< A voice for `Voices::speak`, used if there is no `voice_file`.
  float volume = 1;
  float characters_per_s = 0;  ///< The typing speed of a silent line. 0 means the pace of speech.
  float pause_s = 0.9f;        ///< How long the finished line stays on screen.
};

/// As much of a line as the box holds, at any size of picture.
struct Page {
  std::string text;
  float start_s = 0;
  std::vector<float> letters_s;  ///< When each grapheme cluster is typed, in rising order.
  float said_s = 0;              ///< When it has all been typed and said.
};

/// A line with its timing, lip sync and sound worked out. It is immutable, and its times are
/// relative to its start.
class SpokenLine {
 public:
  struct Moment {
    Visemes mouth{};
    float loudness = 0;
  };

  /// Prepares a line. Its sound is its `voice_file`, or else speech from `voices`, or else silence.
  static Result<std::shared_ptr<const SpokenLine>> prepare(Line line, Voices* voices = nullptr);

  const Line& line() const { return line_; }
  /// The line's pages, of which there is at least one.
  std::span<const Page> pages() const { return pages_; }
  const Page& page_at(float time_s) const;
  float said_s() const { return pages_.back().said_s; }
  float duration_s() const { return said_s() + line_.pause_s; }

  /// How many grapheme clusters have been typed, on all pages.
  std::size_t typed(float time_s) const;
  Visemes mouth(float time_s) const;
  /// The voice's level, from 0 to 1. For a silent line it is how far the mouth is open.
  float loudness(float time_s) const;
  /// The sounds to play if the line starts at `start_s` in a sound track. Empty if it is silent.
  std::vector<SoundCue> sounds(double start_s) const;

 private:
  friend class LineTimer;

  Moment moment(float time_s) const;

  Line line_;
  std::vector<Page> pages_;
  std::vector<Moment> moments_;  ///< Sampled at 100 Hz.
  std::vector<SoundCue> sounds_;
};

}  // namespace baolero
