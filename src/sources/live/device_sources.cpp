#include "baolero/media/devices.hpp"
#include "baolero/media/mono_reader.hpp"
#include "baolero/media/video_reader.hpp"
#include "baolero/music/listen.hpp"
#include "reconnecting.hpp"
#include "threaded_source.hpp"

namespace baolero {
namespace {

constexpr double device_wait_s = 0.1;

/// Finds the person in pictures.
struct Watcher {
  PersonTracker tracker;
  bool pictures;

  SourceInput look(Image picture, double taken_s) {
    SourceInput input{.size = picture.size, .arrived_s = taken_s};
    if (pictures) input.picture = std::make_shared<const Image>(picture);
    const Result<Sighting> found = tracker.look(std::move(picture), taken_s);
    if (!found) return {.warnings = {found.error().message}, .ended = true};
    input.sighting = *found;
    return input;
  }
};

/// `make` takes a watcher and returns the source's step.
template <class Make>
OpenedSource watching(const DeviceOptions& options, Make make) {
  return PersonTracker::create(options.tracker)
      .transform([&](PersonTracker&& tracker) -> std::unique_ptr<Source> {
        return std::make_unique<ThreadedSource>(
            make(Watcher{std::move(tracker), options.pictures}));
      });
}

/// Shows a video's frames at their own times, and skips those that it is too late for.
struct VideoStep {
  VideoReader video;
  Watcher watcher;
  bool loop;
  std::optional<double> began_s;

  SourceInput operator()() {
    constexpr int most_side_px = 1280;
    const double zero_s = began_s.value_or(live_clock_s());
    began_s = zero_s;
    if (const double wake_s = live_clock_s() + device_wait_s; zero_s + video.time_s() > wake_s) {
      sleep_until_s(wake_s);
      return {};
    }
    int skipped = 0;
    while (zero_s + video.until_s() < live_clock_s() && video.next()) ++skipped;
    const Size size = video.size();
    auto picture = video.picture(fit_inside(
        size, {std::min(size.width, most_side_px), std::min(size.height, most_side_px)}));
    if (!picture) return {.warnings = {picture.error().message}, .ended = true};
    sleep_until_s(zero_s + video.time_s());
    SourceInput input = watcher.look(std::move(*picture), zero_s + video.time_s());
    input.skipped = skipped;
    if (video.next()) return input;

    if (auto again = loop ? VideoReader::open(video.info().path) : fail("")) {
      began_s = zero_s + video.until_s();
      video = std::move(*again);
      return input;
    }
    if (const auto damage = video.damage()) input.warnings.push_back(*damage);
    input.ended = true;
    return input;
  }
};

struct SoundStep {
  std::filesystem::path path;
  MonoReader sound;
  bool loop;
  std::optional<double> until_s;

  SourceInput operator()() {
    std::vector<float> samples(listening_rate / 100);
    const std::size_t count = sound.read(samples);
    const double end_s = until_s.value_or(live_clock_s()) + 0.01;
    until_s = end_s;
    sleep_until_s(end_s);
    bool ended = count < samples.size();
    if (ended && loop)
      if (auto again = MonoReader::open(path, listening_rate)) {
        sound = std::move(*again);
        ended = false;
      }
    return {.sound = {{std::move(samples), end_s}}, .ended = ended};
  }
};

class Replay : public Source {
 public:
  Replay(Performance performance, bool loop) : performance_(std::move(performance)), loop_(loop) {}

  int descriptor() const override { return -1; }

  SourceInput poll(double now_s) override {
    const double zero_s = began_s_.value_or(now_s);
    began_s_ = zero_s;
    if (now_s - zero_s < performance_.duration_s())
      return {.frame = sample(performance_, now_s - zero_s)};
    began_s_ = loop_ ? now_s : zero_s;
    return {.ended = !loop_};
  }

 private:
  Performance performance_;
  bool loop_;
  std::optional<double> began_s_;
};

}  // namespace

OpenedSource open_camera(const std::string& name, const DeviceOptions& options) {
  const auto open = [name] { return CameraReader::open(name); };
  return open().and_then([&](CameraReader&& first) {
    return watching(options, [&](Watcher watcher) {
      return [camera = Reconnecting<CameraReader>(std::move(first), open),
              watcher = std::move(watcher)]() mutable {
        return camera.read([&](CameraReader& device) {
          return device.next(device_wait_s).transform([&](std::optional<Image>&& picture) {
            return picture ? watcher.look(std::move(*picture), live_clock_s() - device.age_s())
                           : SourceInput();
          });
        });
      };
    });
  });
}

OpenedSource open_microphone(const std::string& name) {
  const auto open = [name] { return MicrophoneReader::open(name, listening_rate); };
  return open().transform([&](MicrophoneReader&& first) -> std::unique_ptr<Source> {
    return std::make_unique<ThreadedSource>([microphone = Reconnecting<MicrophoneReader>(
                                                 std::move(first), open)]() mutable {
      return microphone.read([](MicrophoneReader& device) {
        return device.next(device_wait_s).transform([&](std::vector<float>&& samples) {
          if (samples.empty()) return SourceInput();
          return SourceInput{.sound = {{std::move(samples), live_clock_s() - device.delay_s()}}};
        });
      });
    });
  });
}

OpenedSource open_video(const std::filesystem::path& path, const DeviceOptions& options) {
  return VideoReader::open(path).and_then([&](VideoReader&& video) {
    return watching(options, [&](Watcher watcher) {
      return VideoStep{std::move(video), std::move(watcher), options.loop};
    });
  });
}

OpenedSource open_sound_file(const std::filesystem::path& path, const DeviceOptions& options) {
  return MonoReader::open(path, listening_rate)
      .transform([&](MonoReader&& sound) -> std::unique_ptr<Source> {
        return std::make_unique<ThreadedSource>(SoundStep{path, std::move(sound), options.loop});
      });
}

std::unique_ptr<Source> replay(Performance performance, bool loop) {
  return std::make_unique<Replay>(std::move(performance), loop);
}

}  // namespace baolero
