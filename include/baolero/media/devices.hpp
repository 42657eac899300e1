#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "baolero/core/image.hpp"
#include "baolero/core/pimpl.hpp"
#include "baolero/core/result.hpp"

namespace baolero {

/// A device that takes longer than this to open, or between two packets, counts as gone.
inline constexpr double max_device_silence_s = 5;
/// Sound that is not collected within this time is dropped.
inline constexpr int max_microphone_backlog_s = 2;

struct DeviceInfo {
  std::string name;
  std::string description;
};

/// Lists the Video4Linux cameras.
std::vector<DeviceInfo> list_cameras();
/// Lists the PulseAudio or PipeWire sources, default first, or failing those the ALSA cards.
std::vector<DeviceInfo> list_microphones();

/// Selects a device by its index from 0, its name or part of its description. An empty `wanted`
/// selects the first. `kind` is the noun for errors, such as "camera".
Result<DeviceInfo> pick_device(const std::string& kind, const std::string& wanted,
                               std::span<const DeviceInfo> present);

/// Any of FFmpeg's inputs, standing in for a device: `DeviceInput{"lavfi", "testsrc,realtime"}`.
struct DeviceInput {
  std::string format;
  std::string url;
};

/// Reads a camera, in the mode that is nearest to 1280x720 at 30 frames a second.
class CameraReader {
 public:
  /// `name` is anything that `pick_device` accepts, or a path under /dev.
  static Result<CameraReader> open(const std::string& name);
  /// Late frames are dropped undecoded, so every frame of the input must be a key frame.
  static Result<CameraReader> open(const DeviceInput& input);

  /// The newest frame, nothing if none comes in time, and an error once the camera is gone.
  Result<std::optional<Image>> next(double wait_s);
  /// How old the last frame was when it was returned.
  double age_s() const;

 private:
  struct State;
  explicit CameraReader(Pimpl<State> state) : state_(std::move(state)) {}

  Pimpl<State> state_;
};

/// Reads a microphone as mono samples.
class MicrophoneReader {
 public:
  /// `name` is anything that `pick_device` accepts.
  static Result<MicrophoneReader> open(const std::string& name, int sample_rate);
  static Result<MicrophoneReader> open(const DeviceInput& input, int sample_rate);

  /// All the samples since the last call: about 10 ms for a caller that keeps up. It is empty if
  /// none come in time, and an error once the microphone is gone.
  Result<std::vector<float>> next(double wait_s);
  /// How old the last sample was when it was returned, by the device's own timestamps.
  double delay_s() const;

 private:
  struct State;
  explicit MicrophoneReader(Pimpl<State> state) : state_(std::move(state)) {}

  Pimpl<State> state_;
};

}  // namespace baolero
