#include "baolero/media/background.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "baolero/core/compositing.hpp"
#include "baolero/core/limits.hpp"
#include "ffmpeg.hpp"

extern "C" {
#include <libavutil/parseutils.h>
}

namespace baolero {

Result<Background> Background::open(const std::string& name, Size size) {
  Background background(size);
  if (std::error_code error; std::filesystem::is_regular_file(name, error)) {
    auto video = VideoReader::open(name, 0, VideoReader::Stills::accept);
    if (!video) return std::unexpected(video.error());
    background.video_ = std::move(*video);
    return background;
  }
  ffmpeg::silence_log();
  std::string text = name;
  if (text.size() == 4 && text[0] == '#')
    text = {'#', text[1], text[1], text[2], text[2], text[3], text[3]};
  std::array<std::uint8_t, 4> colour{};
  if (av_parse_color(colour.data(), text.c_str(), -1, nullptr) < 0)
    return fail("--background " + name + " is neither a file nor a colour.",
                "Give a picture, a video, a colour such as white or \"#00ff00\", or none.");
  background.picture_ = Image(size, {colour[0], colour[1], colour[2], 255});
  return background;
}

Result<Image> Background::at(double time_s) {
  if (!video_) return picture_;
  if (time_s < std::exchange(asked_s_, time_s) && time_s - loop_start_s_ < video_->time_s()) {
    if (time_s < loop_start_s_) loop_start_s_ = 0;
    // A later time may lie beyond its end, which is found by reading up to it.
    const double known_s = time_s - loop_start_s_;
    auto earlier = VideoReader::open(video_->info().path, known_s < video_->time_s() ? known_s : 0,
                                     VideoReader::Stills::accept);
    if (!earlier) return std::unexpected(earlier.error());
    video_ = std::move(*earlier);
  }
  video_->skip_to(time_s - loop_start_s_);
  if (video_->time_s() > 0 && video_->until_s() <= time_s - loop_start_s_ + 1e-3) {
    const double length_s = video_->until_s();
    loop_start_s_ = length_s * std::floor(time_s / length_s + 1e-3);
    auto again = VideoReader::open(video_->info().path, 0, VideoReader::Stills::accept);
    if (!again) return std::unexpected(again.error());
    video_ = std::move(*again);
    video_->skip_to(time_s - loop_start_s_);
  }
  if (std::exchange(shown_s_, video_->time_s()) == video_->time_s()) return picture_;

  const Size size = picture_.size;
  const Size own = video_->size();
  const float scale = std::max(static_cast<float>(size.width) / own.width,
                               static_cast<float>(size.height) / own.height);
  const auto side = [&](int from, int least) {
    return std::clamp<int>(std::lround(from * scale), least, 2 * limits::max_video_side_px);
  };
  const auto covering =
      video_->picture({side(own.width, size.width), side(own.height, size.height)});
  if (!covering) return covering;
  const int left = (covering->size.width - size.width) / 2;
  const int top = (covering->size.height - size.height) / 2;
  Image cropped(size);
  for (int y = 0; y < size.height; ++y)
    std::copy_n(&covering->at(left, top + y), size.width, &cropped.at(0, y));
  picture_ = Image(size, {0, 0, 0, 255});
  lay_over(picture_, cropped);
  return picture_;
}

}  // namespace baolero
