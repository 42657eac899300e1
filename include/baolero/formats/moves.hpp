#pragma once

#include <filesystem>
#include <span>

#include "baolero/animate/move.hpp"
#include "baolero/core/result.hpp"

/// Files of dance moves. docs/reference/moves.md describes them.
namespace baolero {

inline constexpr std::string_view moves_extension = ".moves.json";

/// Parses a file of moves. Key poses are sampled at `fps`, and motion files are relative to `path`.
Result<std::vector<Move>> decode_moves(std::string_view text, const std::filesystem::path& path,
                                       float fps = 60);

/// The moves of every file in a folder whose name ends in `moves_extension`, in order of name.
Result<std::vector<Move>> load_moves(const std::filesystem::path& folder);

/// Encodes a file of moves. Each refers to NAME.json for its motion, which `encode_json` writes.
std::string encode_moves(std::span<const Move> moves);

}  // namespace baolero
