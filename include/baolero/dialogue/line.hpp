#pragma once

#include <optional>
#include <span>

#include "baolero/core/math.hpp"
#include "baolero/dialogue/voices.hpp"
#include "baolero/music/lip_sync.hpp"

namespace baolero {

/// What one speaker says at one go. docs/reference/dialogue.md describes it.
struct Line {
  std::string speaker;         ///< The name that is shown. Narration has none.
  std::optional<Vec3> colour;  ///< Of the name's tag, as `parse_colour` gives it. Or ours.
  std::string text;            ///< Plain UTF-8. A blank line in it turns the page.
  std::string expression;
  /// What the mouth and the engine say in place of the text, such as the kana for its kanji.
  std::string reading;
  std::filesystem::path voice_file;
  std::string voice;  ///< With no file: as `Voices::speak` takes it.
  float volume = 1;
  float characters_per_s = 0;  ///< With no sound. At 0 it is typed as fast as it would be said.
  float pause_s = 0.9f;        ///< For which the whole of it stays.
};

/// As much of a line as the box holds, at any size of picture.
struct Page {
  std::string text;
  float start_s = 0;
  std::vector<float> letters_s;  ///< When each grapheme cluster is typed, in rising order.
  float said_s = 0;              ///< When it has all been typed and said.
};

/// A line with its timing, mouth and sound worked out. It never changes. Times count from its
/// start.
class SpokenLine {
 public:
  struct Moment {
    Visemes mouth{};
    float loudness = 0;
  };

  /// It is voiced by its file, else by `voices` if there are any, and else silent.
  static Result<std::shared_ptr<const SpokenLine>> prepare(Line line, Voices* voices = nullptr);

  const Line& line() const { return line_; }
  /// There is at least one.
  std::span<const Page> pages() const { return pages_; }
  const Page& page_at(float time_s) const;
  float said_s() const { return pages_.back().said_s; }
  float duration_s() const { return said_s() + line_.pause_s; }

  /// How many grapheme clusters have been typed, on all pages.
  std::size_t typed(float time_s) const;
  Visemes mouth(float time_s) const;
  /// From 0 to 1. With no sound it is how far the mouth is open.
  float loudness(float time_s) const;
  /// For a line that starts at this time of a sound track. A silent one has none.
  std::vector<SoundCue> sounds(double start_s) const;

 private:
  friend class LineTimer;

  Moment moment(float time_s) const;

  Line line_;
  std::vector<Page> pages_;
  std::vector<Moment> moments_;  ///< A hundred a second.
  std::vector<SoundCue> sounds_;
};

}  // namespace baolero
