#pragma once

#include <memory>
#include <string_view>

#include "baolero/animate/skin_error.hpp"
#include "baolero/core/result.hpp"

/// Clips that are played as they are stored. docs/reference/compression.md has the format.
namespace baolero {

namespace coding {
struct ClipData;
}

/// It never changes, and copies share their data, so any number of actors and threads may play it.
class CompressedClip {
 public:
  /// `compress` and `decode` make these.
  explicit CompressedClip(std::shared_ptr<const coding::ClipData> data) : data_(std::move(data)) {}

  /// Refuses what is cut short, damaged or of a later version. Errors start with `file`.
  static Result<CompressedClip> decode(std::string_view bytes,
                                       std::string_view file = "the compressed clip");
  /// The bytes of a .bclip file.
  std::string encode() const;
  /// Whether bytes start as those do.
  static bool recognise(std::string_view bytes);

  /// Whether the skeleton has the joints and the size of the one that it was made for.
  bool is_for(const Skeleton& skeleton) const;

  const std::string& name() const;
  float duration_s() const;
  std::size_t frame_count() const;
  std::span<const ClipEvent> events() const;
  std::size_t memory_bytes() const;

  /// Writes the parts that ever leave their rest, and the face if it is asked for. The ends are
  /// held. It allocates nothing, and times may come in any order.
  void sample(float time_s, std::span<Transform> pose, FaceWeights* face = nullptr) const;

 private:
  std::shared_ptr<const coding::ClipData> data_;
};

struct Compression {
  CompressedClip clip;
  /// Measured by playing every frame. It is `within` the tolerance unless that is finer than
  /// floats can hold, and then this is the nearest result.
  SkinError error;
  std::size_t raw_bytes = 0;  ///< Ten floats for each joint in each frame.
};

/// `fps` is that of `frames_of`. It fails on a tolerance or a clip that is out of range.
Result<Compression> compress(const Skeleton& skeleton, const SkinShell& shell, const Clip& clip,
                             const Tolerance& tolerance = {}, double fps = 0);

}  // namespace baolero
