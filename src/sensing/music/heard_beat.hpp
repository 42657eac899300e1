#pragma once

#include <span>
#include <vector>

#include "frame.hpp"

namespace baolero::music {

/// A beat and the means of its sound. Nothing else is kept of a song as it goes by.
struct HeardBeat {
  Beat beat;
  bool musical = true;  ///< False for one that only carries the count through silence or speech.
  Twelve chroma{};
  Twelve magnitudes{};
  float flux = 0;
};

/// Takes in the beat's frames, of which there is at least one.
void summarise(HeardBeat& heard, std::span<const Frame> frames);

/// Works out all that needs the whole song.
Song assemble_song(std::span<const HeardBeat> beats, double duration_s);

/// The index of the first beat of each section, and its label.
struct SectionStart {
  std::size_t beat = 0;
  int label = 0;
};
std::vector<SectionStart> find_sections(std::span<const HeardBeat> beats);

/// The median tempo, from spans of several beats, which are finer than a frame. 0 if there is none.
float tempo_of(std::span<const HeardBeat> beats);
Mood mood_of(std::span<const HeardBeat> beats);

}  // namespace baolero::music
