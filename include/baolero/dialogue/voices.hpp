#pragma once

#include <map>
#include <string>

#include "baolero/dialogue/soundtrack.hpp"

namespace baolero {

struct VoiceOptions {
  /// "auto", an engine ("espeak-ng" or "espeak"), or a voice as `Voices::speak` takes it.
  std::string name = "auto";
  /// A program that takes espeak's arguments. If it is empty, an engine is looked for on PATH.
  std::filesystem::path program;
  double time_limit_s = 30;  ///< The longest that the engine may run for one text.
};

/// Text to speech, through an installed engine. One thread may use it at a time.
class Voices {
 public:
  /// Fails if there is no engine, or it lacks the voice. Keeps the monitor, to warn and to cancel.
  static Result<Voices> open(const VoiceOptions& options = {}, const Monitor& monitor = {});

  /// Speaks a text, in a distinct and stable voice for each speaker. `voice` is empty, "low",
  /// "high", or the engine's "LANGUAGE", "+VARIANT" or "LANGUAGE+VARIANT". With no language, the
  /// writing system picks one. Returns null for a text with nothing to say.
  Result<SoundFile> speak(std::string_view text, const std::string& speaker,
                          const std::string& voice = {});

 private:
  Voices(VoiceOptions options, Monitor monitor);
  std::size_t timbre_of(const std::string& speaker, const std::string& voice);

  VoiceOptions options_;
  Monitor monitor_;
  std::map<std::string, std::size_t> timbres_;
  bool warned_of_kanji_ = false;
};

}  // namespace baolero
