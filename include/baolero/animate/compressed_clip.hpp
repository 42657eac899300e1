#pragma once

#include <memory>
#include <string_view>

#include "baolero/animate/skin_error.hpp"
#include "baolero/core/result.hpp"

/// Clips that play without being decompressed. docs/reference/compression.md has the format.
namespace baolero {

namespace coding {
struct ClipData;
}

/// A compressed clip is immutable and its copies share data, so actors and threads may share it.
class CompressedClip {
 public:
  /// `compress` and `decode` make these.
  explicit CompressedClip(std::shared_ptr<const coding::ClipData> data) : data_(std::move(data)) {}

  /// Reads a .bclip file. Fails if it is truncated, damaged or too new. Errors start with `file`.
  static Result<CompressedClip> decode(std::string_view bytes,
                                       std::string_view file = "the compressed clip");
  /// The bytes of a .bclip file.
  std::string encode() const;
  /// Whether the bytes begin like a .bclip file.
  static bool recognise(std::string_view bytes);

  /// Whether the skeleton has the same joints and size as the one that the clip was made for.
  bool is_for(const Skeleton& skeleton) const;

  const std::string& name() const;
  float duration_s() const;
  std::size_t frame_count() const;
  std::span<const ClipEvent> events() const;

  /// Writes the animated channels only, and the face unless `face` is null. Times beyond the ends
  /// are clamped. It allocates nothing, and times may come in any order.
  void sample(float time_s, std::span<Transform> pose, FaceWeights* face = nullptr) const;

 private:
  std::shared_ptr<const coding::ClipData> data_;
};

struct Compression {
  CompressedClip clip;
  /// The error, measured on every frame. It is within the tolerance, unless that is finer than
  /// floats can represent.
  SkinError error;
  std::size_t raw_bytes = 0;  ///< The uncompressed size, at ten floats per joint per frame.
};

/// Compresses a clip, sampled as by `frames_of`. Fails if the tolerance or clip is out of range.
Result<Compression> compress(const Skeleton& skeleton, const SkinShell& shell, const Clip& clip,
                             const Tolerance& tolerance = {}, double fps = 0);

}  // namespace baolero
