#pragma once

#include <filesystem>
#include <fstream>
#include <mutex>

#include "baolero/formats/bvh.hpp"
#include "baolero/live/session.hpp"
#include "baolero/platform/recording_file.hpp"

namespace baolero {

/// Records motion in constant memory. A BVH grows as a BVH. Any other file grows as pieces of our
/// JSON, and takes its own format when it is finished. Each hour goes into a file of its own.
class MotionRecorder {
 public:
  MotionRecorder(std::filesystem::path path, std::shared_ptr<const Avatar> avatar, Actor actor,
                 float fps);

  Result<> open(const Monitor& monitor);
  /// This alone may be called from another thread.
  void add(const Moment& moment);
  /// Writes what has been added.
  Result<> flush(const Monitor& monitor);
  Result<> finish(const Monitor& monitor);

 private:
  /// Plays frames as the session did.
  struct Player {
    Fitter fitter;
    Actor actor;

    Take play(const Performance& performance);
  };

  void begin_part(RecordingFile file);
  Result<> begin_next_hour(const Monitor& monitor);
  Result<> write(const Performance& piece);
  Result<> convert(const std::filesystem::path& path) const;

  std::filesystem::path path_;
  std::shared_ptr<const Avatar> avatar_;
  Player player_;
  std::optional<BvhWriter> bvh_;
  std::vector<RecordingFile> parts_;
  std::ofstream out_;
  std::size_t written_ = 0;  ///< Frames in the last part.
  float fps_;

  EvenFrames even_;
  std::mutex mutex_;  ///< For the next.
  std::vector<PerformanceFrame> waiting_;
};

}  // namespace baolero
