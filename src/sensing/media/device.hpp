#pragma once

#include <chrono>
#include <future>
#include <vector>

#include "baolero/media/devices.hpp"
#include "ffmpeg.hpp"

namespace baolero::ffmpeg {

using DeviceClock = std::chrono::steady_clock;

/// The time that is so many seconds from now, and the other way round.
DeviceClock::time_point seconds_ahead(double wait_s);
double seconds_since(DeviceClock::time_point time);

/// Null if this FFmpeg was built without it.
const AVInputFormat* input_format(const std::string& name);

/// The microphones of the first sound system that has any.
struct Microphones {
  std::string format;
  std::vector<DeviceInfo> present;
};
Microphones find_microphones();

/// Decodes a live input. FFmpeg's devices can block with no way to wake them, so a thread of its
/// own does the reading, and is left behind if it hangs.
class Device {
 public:
  struct Capture {
    Owned<AVFrame> frame;
    DeviceClock::time_point time;  ///< Of the picture, or of the last sample.
  };

  /// `title` names the device in errors. `options` is a list such as "a=1,b=2".
  static Result<Device> open(const std::string& title, const DeviceInput& input, AVMediaType type,
                             const std::string& options = "");

  Device(Device&&) noexcept = default;
  Device& operator=(Device&&) = delete;
  ~Device();

  /// What the device says that it will send, or 0.
  double fps() const;

  /// Waits for the newest picture, or for all the sound so far.
  Result<std::vector<Capture>> take(DeviceClock::time_point deadline);

 private:
  struct Feed;
  Device() = default;

  std::string title_;
  std::shared_ptr<Feed> feed_;
  std::future<void> reading_;
  Owned<AVCodecContext> codec_;
};

}  // namespace baolero::ffmpeg
