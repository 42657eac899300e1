#pragma once

#include <atomic>
#include <future>

#include "baolero/core/channel.hpp"
#include "baolero/jobs/film_options.hpp"
#include "baolero/live/picture_sink.hpp"
#include "baolero/live/session.hpp"
#include "baolero/platform/recording_file.hpp"
#include "baolero/sinks/sink_table.hpp"

namespace baolero {

/// Draws the newest moment of a session for its viewers on one thread, and encodes it for its
/// videos on another. Both give way to the making of poses, and drop what they are too slow for.
class Screen {
 public:
  /// The avatar is the film's first model, and takes the pose of each moment. The options must
  /// outlive the screen.
  Screen(Film film, const FilmOptions& options, std::vector<PictureSink*> viewers)
      : film_(std::move(film)), options_(&options), viewers_(std::move(viewers)) {}
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen();

  /// Each is called before `start`.
  Result<> record(const std::filesystem::path& path, bool sound, const Monitor& monitor);
  /// Returns once the first picture could be drawn.
  Result<> start();

  void add(const Moment& moment);
  long pictures() const { return pictures_; }
  bool can_draw() const;
  /// Why the videos have stopped, once.
  std::optional<Error> take_failure();
  Result<> finish(const Monitor& monitor);

 private:
  struct Video {
    RecordingFile file;
    VideoWriter writer;
  };

  struct Picture {
    std::shared_ptr<const Image> image;
    double time_s = 0;
    std::vector<SoundBlock> sound;
  };

  Result<> draw_all(std::promise<void>& ready);
  Result<> encode_all();

  Film film_;
  const FilmOptions* options_;
  std::optional<Renderer> renderer_;
  std::vector<PictureSink*> viewers_;
  std::vector<Video> videos_;
  std::atomic<long> pictures_ = 0;
  Latest<Moment> moments_;
  Latest<Picture> drawn_;
  std::future<Result<>> drawing_, encoding_;
};

}  // namespace baolero
