#pragma once

#include <string>
#include <string_view>

#include "baolero/music/song.hpp"

/// A song as text. docs/reference/beats.md describes both forms.
namespace baolero {

/// A line for each beat: its seconds, a tab, and its position in the bar.
std::string beats_text(const Song& song);

/// The whole analysis, as one line of JSON.
std::string song_json(const Song& song, std::string_view name);

}  // namespace baolero
