#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "baolero/capture/live_solver.hpp"
#include "baolero/live/packet_status.hpp"
#include "baolero/platform/socket.hpp"

namespace baolero {

class RawBones;

/// The monotonic clock of a live session, in seconds.
inline double live_clock_s() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

inline void sleep_until_s(double time_s) {
  std::this_thread::sleep_for(std::chrono::duration<double>(time_s - live_clock_s()));
}

/// Mono samples at `listening_rate`.
struct SoundBlock {
  std::vector<float> samples;
  double until_s = 0;  ///< The time of the last sample.
};

/// What one source has delivered since it was last polled.
struct SourceInput {
  std::optional<PerformanceFrame> frame;
  bool has_body = true, has_face = true;  ///< Which parts of `frame` are valid.
  PerBone<bool> bones = PerBone<bool>::filled(true);
  std::vector<std::pair<std::string, float>> expressions;  ///< Custom (not preset) ones.
  std::optional<Sighting> sighting;                        ///< Landmarks, given instead of `frame`.
  Size size;  ///< The size of the picture that the landmarks are from.
  std::shared_ptr<const Image> picture;
  std::vector<SoundBlock> sound;

  std::optional<double> arrived_s;  ///< When the frame or its picture reached this machine.
  int skipped = 0;                  ///< The number of frames dropped in favour of a newer one.
  std::vector<PacketStatus> refused;
  std::vector<std::string> warnings;
  bool ended = false;
};

/// A live input that drives the avatar. `poll` must never block.
class Source {
 public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  /// A file descriptor that becomes readable when there is input, or -1 if there always is some.
  virtual int descriptor() const = 0;
  virtual SourceInput poll(double now_s) = 0;
};

using OpenedSource = Result<std::unique_ptr<Source>>;

OpenedSource listen_for_landmarks(const Address& address);
OpenedSource listen_for_vmc(const Address& address, std::shared_ptr<const RawBones> raw = {});
OpenedSource listen_for_stream(const Address& address);

struct DeviceOptions {
  TrackerOptions tracker;
  bool pictures = false;  ///< The camera's picture is passed on.
  bool loop = false;      ///< A file starts again at its end.
};

/// Open a device, or the first for an empty name. If it is unplugged, it is reopened on its return.
OpenedSource open_camera(const std::string& name, const DeviceOptions& options);
OpenedSource open_microphone(const std::string& name);

/// Sources that play a file in real time instead of a device. Each starts when first polled.
OpenedSource open_video(const std::filesystem::path& path, const DeviceOptions& options);
OpenedSource open_sound_file(const std::filesystem::path& path, const DeviceOptions& options);
std::unique_ptr<Source> replay(Performance performance, bool loop);

}  // namespace baolero
