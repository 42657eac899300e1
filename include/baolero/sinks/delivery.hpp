#pragma once

#include "baolero/platform/staged_file.hpp"
#include "baolero/render/renderer.hpp"
#include "baolero/sinks/shards.hpp"
#include "baolero/stage/film.hpp"

/// Takes a film from any source to its outputs, or to a preview.
namespace baolero {

/// A film that is ready to be drawn, in any order. Its frames are those that would be written.
struct Preview {
  const Film* film = nullptr;
  Soundtrack sound;
  /// The lead's foot contacts, evenly spaced through the film.
  std::vector<PerSide<bool>> planted;
  /// Draws a frame. Any thread may call it, but only one at a time.
  std::function<Result<Image>(std::size_t frame, const Orbit& orbit)> draw;
};

/// Where a film goes, and how it is drawn.
struct Delivery {
  std::vector<std::filesystem::path> outputs;  ///< They must have passed `check_sinks`.
  IfTaken if_taken = IfTaken::replace;
  int sheet = 0;  ///< Frames on a PNG contact sheet, or 0 for the middle frame alone.
  std::optional<CameraStyle> camera;  ///< If unset, the film's own camera work is used.
  Orbit orbit;
  RendererKind renderer = RendererKind::automatic;
  Sharding sharding;
  /// If set, it gets a preview in place of any output. That is valid only until it returns.
  std::function<Result<>(const Preview&)> viewer;
};

/// Fails if an output cannot be written. Call it before the work of making a film.
Result<> try_outputs(const Delivery& delivery);

/// Writes every output, or on a failure none.
Result<> deliver(const Film& film, const Delivery& delivery, const Monitor& monitor);

}  // namespace baolero
