#pragma once

#include <vector>

namespace baolero {

/// Each value is from 0 to 1, on one scale for all songs: a ballad's energy is low, metal's high.
struct Mood {
  float energy = 0;
  float valence = 0.5f;  ///< From sad to cheerful.
};

struct Beat {
  double time_s = 0;
  int position = 1;    ///< The beat's number in its bar; 1 is the downbeat.
  float strength = 0;  ///< From 0 to 1: how hard the beat is struck.
  /// The energy of the sound until the next beat, from 0 to 1 relative to the song's loudest parts.
  float energy = 0;
};

struct Section {
  double start_s = 0;
  double end_s = 0;
  int label = 0;  ///< Sections that sound alike, such as each chorus, share one.
  Mood mood;
};

struct Song {
  double duration_s = 0;
  float tempo_bpm = 0;  ///< The typical tempo, or 0 without beats. The beats follow any drift.
  int beats_per_bar = 4;
  std::vector<Beat> beats;  ///< In order. There are none where there is no music.
  /// The sections cover the whole song, and all but the first start on downbeats.
  std::vector<Section> sections;
  Mood mood;
};

}  // namespace baolero
