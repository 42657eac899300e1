#include "device.hpp"

namespace baolero {

using namespace ffmpeg;

namespace {

/// The driver picks its nearest size and rate. USB 2 carries raw 720p at only 10 frames a second,
/// so MJPEG comes first, and a smaller picture is better than a slow one.
Result<Device> open_best_mode(const std::string& path) {
  const auto open = [&](const std::string& mode) {
    return Device::open("the camera " + path, {"v4l2", path}, AVMEDIA_TYPE_VIDEO,
                        mode + ",framerate=30");
  };
  constexpr double min_smooth_fps = 24;
  if (auto device = open("input_format=mjpeg,video_size=1280x720")) return device;
  if (auto device = open("input_format=rawvideo,video_size=1280x720");
      device && (device->fps() == 0 || device->fps() >= min_smooth_fps))
    return device;
  return open("input_format=rawvideo,video_size=640x480");
}

}  // namespace

struct CameraReader::State {
  Device device;
  Owned<SwsContext> scaler;
  double age_s = 0;

  static CameraReader reader_of(Device device) {
    return CameraReader(std::make_unique<State>(std::move(device)));
  }
};

Result<CameraReader> CameraReader::open(const std::string& name) {
  std::error_code ignored;
  const bool is_node = name.starts_with('/') && std::filesystem::is_character_file(name, ignored);
  const auto camera = is_node ? DeviceInfo{name} : pick_device("camera", name, list_cameras());
  if (!camera) return std::unexpected(camera.error());
  return open_best_mode(camera->name).transform(State::reader_of);
}

Result<CameraReader> CameraReader::open(const DeviceInput& input) {
  return Device::open("the camera " + input.url, input, AVMEDIA_TYPE_VIDEO)
      .transform(State::reader_of);
}

Result<std::optional<Image>> CameraReader::next(double wait_s) {
  const auto captures = state_->device.take(seconds_ahead(wait_s));
  if (!captures) return std::unexpected(captures.error());
  if (captures->empty()) return std::nullopt;
  const auto& [frame, time] = captures->back();
  // Only the matrix and the range are undone, as for a video file.
  frame->color_primaries = AVCOL_PRI_UNSPECIFIED;
  frame->color_trc = AVCOL_TRC_UNSPECIFIED;
  frame->flags &= ~AV_FRAME_FLAG_INTERLACED;
  const Owned<AVFrame> converted = blank_frame({frame->width, frame->height}, AV_PIX_FMT_RGBA);
  if (const int code = convert(state_->scaler, *frame, *converted); code < 0)
    return fail("cannot convert the camera's pictures: " + describe(code) + ".",
                "Name a camera that sends MJPEG or YUV.");
  Image image = to_image(*converted);
  state_->age_s = seconds_since(time);
  return image;
}

double CameraReader::age_s() const { return state_->age_s; }

}  // namespace baolero
