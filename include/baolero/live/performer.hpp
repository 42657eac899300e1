#pragma once

#include <map>

#include "baolero/dance/beat_clock.hpp"
#include "baolero/dance/live_dancer.hpp"
#include "baolero/live/gestures.hpp"
#include "baolero/live/source.hpp"
#include "baolero/music/lip_sync.hpp"

namespace baolero {

struct PerformerOptions {
  std::vector<Move> moves;  ///< Must include an idle.
  ChoreographyOptions choreography;
  bool dance = false;    ///< Treats sound as music to dance to, instead of speech.
  double latency_s = 0;  ///< The dance runs this far ahead, to make up for output delay.
  bool mirror = false;
  Calibration calibration;
  std::optional<bool> seated;  ///< If unset, it is detected.
};

/// Mixes several live sources and the user's keys into one smooth motion. The first active source
/// that has a body drives the body, and likewise for the face. A dance or a move overrides the
/// body, and with no input it idles.
class LivePerformer {
 public:
  LivePerformer(PerformerOptions options, LiveSettings settings);

  void configure(LiveSettings settings) { settings_ = std::move(settings); }

  /// Takes what a source has delivered. `source` is its index, from 0.
  void take(std::size_t source, const SourceInput& input, double now_s);
  void press(std::string_view key, double time_s);

  PerformanceFrame update(double now_s);

  /// The weights of custom (not preset) expressions by name, as of the last update.
  const std::map<std::string, float>& expressions() const { return expressions_; }

  bool seated() const { return solver_.seated(); }
  bool tracking() const { return tracking_; }
  /// The current activity, such as "tracking", for a status line.
  std::string_view doing() const;
  bool wants_to_quit() const { return quit_; }
  Calibration calibration() const { return solver_.calibration(); }

 private:
  /// Eases from its last output whenever its input switches source or jumps.
  class Handover {
   public:
    PerformanceFrame show(const PerformanceFrame& frame, int from, float step_s, float ease_s);
    void restart();
    int from() const { return from_; }
    bool settled() const { return share_ >= 1; }

   private:
    std::optional<PerformanceFrame> shown_;
    PerformanceFrame held_;
    int from_ = -1;
    float share_ = 1;
  };

  struct Heard {
    PerformanceFrame frame;
    PerBone<bool> bones;
    double body_s = -1e9, face_s = -1e9;
    std::vector<std::pair<std::string, float>> expressions;
  };

  struct Held {
    double until_s = 0;
    float weight = 0;
  };

  int first_with(double Heard::* part, double now_s) const;
  void react(const Reaction& reaction, double time_s);
  void add_life(PerformanceFrame& frame, double now_s) const;
  void add_held(PerformanceFrame& frame, double now_s, float step_s);

  PerformerOptions options_;
  LiveSettings settings_;
  LiveSolver solver_;
  LiveDancer dancer_;
  BeatClock clock_;
  LipSync lips_;
  GestureWatcher gestures_;
  std::vector<Heard> heard_;
  Handover body_, face_;
  std::map<std::string, Held> held_;
  std::map<std::string, float> expressions_;
  std::optional<double> last_s_;
  double sound_s_ = -1e9;
  float cheer_ = 0;
  bool sighted_ = false, tracking_ = false, quit_ = false;
};

}  // namespace baolero
