#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "baolero/rig/face.hpp"

namespace baolero {

/// One caption, and when it is shown and said.
struct Utterance {
  std::string text;
  float start_s = 0;
  float duration_s = 0;
  /// For recorded speech: the mouth at a time since the utterance began, and the caller's own index
  /// of the recording. Otherwise they are empty and -1.
  std::function<FaceWeights(float time_s)> mouth;
  int recording = -1;
};

/// Splits Chinese, Japanese or English text into consecutive captions of up to two lines, from time
/// 0. Each lasts long enough to be said and read. Blank text gives none.
std::vector<Utterance> split_speech(std::string_view words);

/// Lip sync from text, for utterances given in any order. One that has less time than
/// `split_speech` would give it, or that the next cuts short, is mouthed faster.
class Mouthing {
 public:
  explicit Mouthing(std::span<const Utterance> utterances);

  /// Only aa, ih, ou, ee and oh are set, and their sum is at most 1. All are 0 for closed lips.
  FaceWeights at(float time_s) const;

 private:
  struct Key {
    float time_s = 0;
    FaceWeights mouth;
  };

  std::vector<Key> keys_;
};

}  // namespace baolero
