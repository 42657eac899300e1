#pragma once

#include <filesystem>
#include <span>

#include "baolero/animate/move.hpp"
#include "baolero/core/result.hpp"

/// Files of dance moves. docs/reference/moves.md describes them.
namespace baolero {

inline constexpr std::string_view moves_extension = ".moves.json";

/// Moves that are keyed are animated at `fps`. Motion files are read from beside `path`.
Result<std::vector<Move>> decode_moves(std::string_view text, const std::filesystem::path& path,
                                       float fps = 60);

/// The moves of every file in a folder whose name ends in `moves_extension`, in order of name.
Result<std::vector<Move>> load_moves(const std::filesystem::path& folder);

/// A file of moves whose motion is in NAME.json, as `encode_json` writes it.
std::string encode_moves(std::span<const Move> moves);

}  // namespace baolero
