#include "baolero/capture/track.hpp"

#include <algorithm>
#include <format>
#include <future>

#include "baolero/core/channel.hpp"
#include "baolero/core/limits.hpp"
#include "baolero/vision/background_tracker.hpp"
#include "track_findings.hpp"

namespace baolero {
namespace {

/// The model looks at 256 pixels, so more than this helps only with a tiny figure.
constexpr int max_analysis_side_px = 1920;

struct Picture {
  Image image;
  double time_s;
};

Size analysis_size(Size frame) {
  return fit_inside(frame, {std::min(frame.width, max_analysis_side_px),
                            std::min(frame.height, max_analysis_side_px)});
}

/// Whether a frame has a wider shape than the pictures, by more than rounding explains.
bool is_wider(Size frame, Size pictures) {
  constexpr float max_rounding = 1.03f;
  return frame.aspect() > max_rounding * pictures.aspect();
}

Result<> check_length(const VideoInfo& info, double length_s) {
  if (length_s <= limits::max_capture_s + 1) return {};
  return fail(std::format("{} is longer than the limit of {:.0f} minutes.", info.path.string(),
                          limits::max_capture_s / 60),
              "Take a part of it with --start and --end.");
}

/// It stops early on a frame that is wider than `size`.
Result<> decode(VideoReader& video, const TrackOptions& options, Size size,
                Channel<Picture>& pictures) {
  double due_s = video.time_s();
  do {
    const auto length =
        check_length(video.info(), std::min(video.until_s(), options.end_s) - options.start_s);
    if (!length) return length;
    if (is_wider(video.size(), size)) break;
    if (video.time_s() < due_s) continue;
    due_s = video.time_s() + 0.75 / options.fps;
    auto image = video.letterboxed(size);
    if (!image) return std::unexpected(image.error());
    if (!pictures.push({std::move(*image), video.time_s()})) break;
  } while (video.until_s() < options.end_s && video.next());
  return {};
}

Result<> aim_tracker(PersonTracker& tracker, const VideoInfo& info, Size size, VideoPoint follow,
                     double start_s) {
  const char* hint = "Point at the dancer's body, at a time when their face is in view.";
  const auto found =
      VideoReader::open(info.path, follow.time_s)
          .transform_error([&](const Error&) {
            return Error{
                std::format("{} has no picture at {} s.", info.path.string(), follow.time_s), hint};
          })
          .and_then([&](VideoReader&& video) {
            const Size shown = fit_inside(video.size(), size);
            const Vec2 pixel = Vec2(size.width, size.height) / 2.f +
                               (follow.at - 0.5f) * Vec2(shown.width, shown.height);
            return video.letterboxed(size).and_then(
                [&](const Image& picture) { return tracker.aim(picture, pixel, start_s); });
          });
  if (!found) return std::unexpected(found.error());
  if (*found) return {};
  return fail(std::format("nobody was found at that place in {}, at {} s.", info.path.string(),
                          follow.time_s),
              hint);
}

Result<std::vector<Tracking>> follow(Channel<Picture>& pictures, const VideoInfo& info, Size size,
                                     const TrackOptions& options, double length_s,
                                     BackgroundTracker& background, const Monitor& monitor) {
  auto tracker = PersonTracker::create(options.tracker);
  if (!tracker) return std::unexpected(tracker.error());
  for (const VideoPoint& point : options.follow)
    if (auto aimed = aim_tracker(*tracker, info, size, point, options.start_s); !aimed)
      return std::unexpected(aimed.error());
  while (auto picture = pictures.pop()) {
    monitor.progress("Finding the dancer", picture->time_s - options.start_s, length_s);
    background.add(picture->image, picture->time_s, boxes_around(tracker->people()));
    const auto added = monitor.proceed().and_then(
        [&] { return tracker->add(std::move(picture->image), picture->time_s); });
    if (!added) return std::unexpected(added.error());
  }
  return tracker->finish_all();
}

/// Tracks the dancers on pictures of one size. It gives no tracking if it comes to a frame that is
/// wider than those, and leaves the video there.
Result<std::vector<Tracking>> track_at_size(VideoReader& video, Size size,
                                            const TrackOptions& options, double length_s,
                                            BackgroundTracker& background, const Monitor& monitor) {
  background = {};
  Channel<Picture> pictures(4);
  auto decoding = std::async(std::launch::async, [&] {
    const Closer closer(pictures);
    return decode(video, options, size, pictures);
  });
  auto tracking = [&] {
    const Closer closer(pictures);
    return follow(pictures, video.info(), size, options, length_s, background, monitor);
  }();
  const Result<> decoded = decoding.get();
  if (!tracking) return std::unexpected(tracking.error());
  if (!decoded) return std::unexpected(decoded.error());
  if (is_wider(video.size(), size)) return {};
  return tracking;
}

/// Reads the rest of the part to be captured, and gives the size of its widest frame.
Result<Size> find_widest_frame(VideoReader& video, const TrackOptions& options,
                               const Monitor& monitor) {
  Size widest = video.size();
  while (video.until_s() < options.end_s && video.next()) {
    const auto going = monitor.proceed().and_then(
        [&] { return check_length(video.info(), video.time_s() - options.start_s); });
    if (!going) return std::unexpected(going.error());
    if (video.size().aspect() > widest.aspect()) widest = video.size();
  }
  return widest;
}

}  // namespace

Result<VideoTracks> track_video(VideoReader& video, const TrackOptions& options,
                                const Monitor& monitor) {
  const std::filesystem::path path = video.info().path;
  const double length_s =
      std::max(std::min(video.info().duration_s, options.end_s) - options.start_s, 0.);
  if (auto length = check_length(video.info(), length_s); !length)
    return std::unexpected(length.error());

  Size size = analysis_size(video.size());
  BackgroundTracker background;
  auto tracked = track_at_size(video, size, options, length_s, background, monitor);
  // A video that grows wider is tracked again, on pictures in which each frame has its full height.
  if (tracked && tracked->empty()) {
    const auto widest = find_widest_frame(video, options, monitor);
    if (!widest) return std::unexpected(widest.error());
    auto again = VideoReader::open(path, options.start_s);
    if (!again) return std::unexpected(again.error());
    video = std::move(*again);
    size = analysis_size(*widest);
    tracked = track_at_size(video, size, options, length_s, background, monitor);
  }
  if (!tracked) return std::unexpected(tracked.error());
  if (auto found = check_findings(*tracked, path.string(), options, monitor); !found)
    return std::unexpected(found.error());
  if (const auto damage = video.damage()) monitor.warn(*damage);
  VideoTracks tracks{.background = background.finish()};
  for (Tracking& tracking : *tracked)
    tracks.dancers.push_back({size, options.start_s, std::min(video.until_s(), options.end_s),
                              std::move(tracking.sightings), std::move(tracking.doubts)});
  return tracks;
}

}  // namespace baolero
