#pragma once

#include <mutex>
#include <nlohmann/json.hpp>

#include "baolero/media/video_reader.hpp"
#include "work_folder.hpp"

namespace baolero {

/// What the page may choose from: our own things, and the files that were dropped.
class Library {
 public:
  explicit Library(const WorkFolder& folder) : folder_(&folder) {}

  nlohmann::json catalogue() const;
  /// Keeps it only if it is of use on that shelf, and describes it.
  Result<nlohmann::json> take(const std::string& shelf, const std::string& name,
                              const Upload& upload);
  /// Whether it is a video, a song, a motion or a script, and how long.
  Result<nlohmann::json> describe_source(const std::string& reference) const;
  Result<nlohmann::json> describe_avatar(const std::string& name);
  Result<std::string> portrait_png(const std::string& name);
  /// A frame of a video, no larger than a preview.
  Result<Image> source_frame(const std::string& reference, double time_s);

 private:
  /// A line of JSON, and then the PNG.
  Result<std::string> portrait(const std::string& name);
  Result<nlohmann::json> describe(const std::string& shelf, const std::string& reference);

  const WorkFolder* folder_;
  std::mutex portrait_mutex_;
  std::mutex video_mutex_;
  std::optional<VideoReader> video_;
};

}  // namespace baolero
