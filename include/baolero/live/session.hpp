#pragma once

#include <functional>
#include <mutex>
#include <thread>

#include "baolero/avatar/actor.hpp"
#include "baolero/avatar/fitter.hpp"
#include "baolero/live/performer.hpp"
#include "baolero/live/tally.hpp"

namespace baolero {

/// One pose of a live session, in each form that a sink may want.
struct Moment {
  double time_s = 0;       ///< Since the session began.
  PerformanceFrame frame;  ///< The motion before it is fitted to the avatar.
  HumanPose fitted;
  TakeFrame shown;
  bool tracking = false;  ///< Whether some source is driving the body.
  bool seated = false;
  std::shared_ptr<const Image> camera;  ///< The camera's picture, or null unless requested.
  std::vector<SoundBlock> sound;        ///< The sound since the last frame, on the session's clock.
};

/// Receives each frame of a session. It is called on the posing thread, and must not block.
using Sink = std::move_only_function<void(const Moment&)>;

Result<Sink> send_vmc(const Address& address, std::shared_ptr<const Avatar> avatar, bool vrm1_names,
                      std::shared_ptr<const RawBones> raw = {});
Result<Sink> send_stream(const Address& address, double fps);

/// Resamples frames that arrive at uneven times to a constant rate, by interpolation.
class EvenFrames {
 public:
  explicit EvenFrames(double fps) : fps_(fps) {}

  /// Adds a frame, and calls `use(frame, time_s)` for each output frame that is now due.
  template <class Use>
  void add(const PerformanceFrame& frame, double time_s, Use use) {
    for (; next_ / fps_ <= time_s; ++next_) {
      const double share = time_s > last_s_ ? (next_ / fps_ - last_s_) / (time_s - last_s_) : 1;
      use(next_ == 0 ? frame : blend(last_, frame, static_cast<float>(share)), next_ / fps_);
    }
    last_ = frame;
    last_s_ = time_s;
  }

 private:
  double fps_;
  long next_ = 0;
  PerformanceFrame last_;
  double last_s_ = 0;
};

/// Runs a live session on its own thread. It makes a pose as soon as a source has a frame, and
/// `fps` times a second when none has. Any other thread may call its members.
class Session {
 public:
  struct State {
    Tally tally;
    std::vector<std::string> warnings;  ///< Those raised since `state()` was last called.
    Calibration calibration;
    std::string doing;   ///< Such as "tracking".
    bool ended = false;  ///< Every source has ended, or the user asked to quit.
  };

  Session(std::vector<std::unique_ptr<Source>> sources, LivePerformer performer, Actor actor,
          std::shared_ptr<const Avatar> avatar, std::vector<Sink> sinks, double fps);

  void press(std::string_view key);
  void configure(LiveSettings settings);
  State state();

 private:
  void work(const std::stop_token& stop);
  void wait_for_input(double until_s) const;
  std::optional<double> gather(double now_s);
  void pose(double now_s);

  std::vector<std::unique_ptr<Source>> sources_;
  std::vector<Sink> sinks_;
  double period_s_;
  Fitter fitter_;
  Actor actor_;
  std::vector<float> held_;  ///< The expression weights that the actor started with.
  Moment moment_;
  double began_s_ = live_clock_s();

  std::mutex mutex_;  ///< Guards `performer_` and `state_`.
  LivePerformer performer_;
  State state_;

  std::jthread thread_;
};

}  // namespace baolero
