#pragma once

#include <functional>
#include <span>
#include <vector>

#include "frame.hpp"

namespace baolero::music {

/// Fills as much of the span as it can with the next samples, and says how many.
using SampleSource = std::function<std::size_t(std::span<float>)>;

/// A stretch of a song: a core, with margins that are shared with its neighbours.
struct Chunk {
  /// From frame `first_frame`, which is centred on the first of them.
  std::span<const float> samples;
  int first_frame = 0;
  int core_end = 0;  ///< The frame of the chunk at which the next core begins, or its end.
  bool last = false;

  int frame_count() const { return static_cast<int>((samples.size() - 1) / hop_samples + 1); }
  double seconds(int frame) const {
    return static_cast<double>(first_frame + frame) / frames_per_s;
  }
  double end_s() const { return seconds(0) + static_cast<double>(samples.size()) / listening_rate; }
};

/// Cuts sound into overlapping chunks, and holds one at a time.
class ChunkReader {
 public:
  static constexpr int core_frames = 120 * frames_per_s;
  /// As far as the networks see.
  static constexpr int margin_frames = 10 * frames_per_s;

  explicit ChunkReader(SampleSource source) : source_(std::move(source)) {}

  /// Not to be called after the last one. Only the first can be empty.
  Chunk next();

 private:
  SampleSource source_;
  std::vector<float> samples_;
  int first_frame_ = 0;
  int core_end_ = 0;
};

/// The chunk's frames, boosted if it is quiet. `hear` gets their bands, some frames at a time.
std::vector<Frame> frames_of(const Chunk& chunk,
                             const std::function<void(std::span<const Bands>)>& hear);

}  // namespace baolero::music
