#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "baolero/capture/follower.hpp"
#include "baolero/live/socket.hpp"
#include "baolero/live/verdict.hpp"

namespace baolero {

class RawBones;

/// The clock of a live session, which never goes back.
inline double live_clock_s() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

inline void sleep_until_s(double time_s) {
  std::this_thread::sleep_for(std::chrono::duration<double>(time_s - live_clock_s()));
}

/// Mono samples at the listening rate.
struct SoundBlock {
  std::vector<float> samples;
  double until_s = 0;  ///< When the last of them sounded.
};

/// What one source has brought since it was last asked.
struct News {
  std::optional<PerformanceFrame> frame;
  bool has_body = true, has_face = true;  ///< Which parts of the frame count.
  PerBone<bool> bones = PerBone<bool>::filled(true);
  std::vector<std::pair<std::string, float>> expressions;  ///< That are no preset.
  std::optional<Sighting> sighting;                        ///< In place of a frame.
  Size size;                                               ///< Of the sighting's picture.
  std::shared_ptr<const Image> picture;
  std::vector<SoundBlock> sound;

  std::optional<double> arrived_s;  ///< When the frame or its picture reached this machine.
  int skipped = 0;                  ///< Frames that a newer one overtook.
  std::vector<Verdict> refused;
  std::vector<std::string> warnings;
  bool ended = false;
};

/// Something that drives the avatar. Nothing that it does in `poll` waits.
class Source {
 public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  /// What becomes readable when there is news, or -1 if there always is some.
  virtual int descriptor() const = 0;
  virtual News poll(double now_s) = 0;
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

/// A device that is unplugged is opened again when it is back. An empty name is the first.
OpenedSource open_camera(const std::string& name, const DeviceOptions& options);
OpenedSource open_microphone(const std::string& name);

/// Files that stand in for those, at their own pace. Each starts when it is first polled.
OpenedSource open_video(const std::filesystem::path& path, const DeviceOptions& options);
OpenedSource open_sound_file(const std::filesystem::path& path, const DeviceOptions& options);
std::unique_ptr<Source> replay(Performance performance, bool loop);

}  // namespace baolero
