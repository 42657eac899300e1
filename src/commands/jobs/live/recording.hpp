#pragma once

#include <filesystem>
#include <fstream>
#include <mutex>

#include "baolero/formats/bvh.hpp"
#include "baolero/live/session.hpp"
#include "baolero/platform/recording_file.hpp"
#include "baolero/stage/film.hpp"

namespace baolero {

/// Plays frames as the session did.
struct LivePlayer {
  Fitter fitter;
  Actor actor;

  Take play(const Performance& performance);
};

/// Records motion in constant memory. A BVH grows as a BVH. Any other file grows as pieces of our
/// JSON, and takes its own format when it is finished. Each hour goes into a file of its own.
class MotionRecorder {
 public:
  /// The actor plays the film's first model. Any other, such as a set, goes into a GLB or an FBX.
  MotionRecorder(std::filesystem::path path, Actor actor, Film film);

  Result<> open(const Monitor& monitor);
  /// This alone may be called from another thread.
  void add(const Moment& moment);
  /// Writes what has been added.
  Result<> flush(const Monitor& monitor);
  Result<> finish(const Monitor& monitor);

 private:
  /// One hour of the recording, or the last of it.
  struct Part {
    RecordingFile file;
    std::size_t frames = 0;
  };

  void begin_part(RecordingFile file);
  Result<> begin_next_hour(const Monitor& monitor);
  Result<> write(const Performance& piece);
  Result<> convert(const Part& part) const;

  std::filesystem::path path_;
  Film film_;
  LivePlayer player_;
  std::optional<BvhWriter> bvh_;
  std::vector<Part> parts_;
  std::ofstream out_;
  float fps_;

  EvenFrames even_;
  std::mutex mutex_;  ///< For the next.
  std::vector<PerformanceFrame> waiting_;
};

}  // namespace baolero
