#include "baolero/live/session.hpp"

#include "baolero/core/text.hpp"
#include "baolero/platform/waiting.hpp"

namespace baolero {
namespace {

/// However fast packets come, poses are this far apart.
constexpr double least_period_s = 0.002;

}  // namespace

Session::Session(std::vector<std::unique_ptr<Source>> sources, LivePerformer performer, Actor actor,
                 std::shared_ptr<const Avatar> avatar, std::vector<Sink> sinks, double fps)
    : sources_(std::move(sources)),
      sinks_(std::move(sinks)),
      period_s_(1 / fps),
      fitter_(std::move(avatar)),
      actor_(std::move(actor)),
      held_(actor_.controls().expressions),
      performer_(std::move(performer)),
      thread_([this](const std::stop_token& stop) { work(stop); }) {}

void Session::press(std::string_view key) {
  const double time_s = live_clock_s();
  const std::scoped_lock lock(mutex_);
  performer_.press(key, time_s);
}

void Session::configure(LiveSettings settings) {
  const std::scoped_lock lock(mutex_);
  performer_.configure(std::move(settings));
}

Session::State Session::state() {
  const std::scoped_lock lock(mutex_);
  return {state_.tally, std::exchange(state_.warnings, {}), performer_.calibration(),
          std::string(performer_.doing()), state_.ended || performer_.wants_to_quit()};
}

void Session::wait_for_input(double until_s) const {
  std::vector<int> descriptors;
  descriptors.reserve(sources_.size());
  for (const auto& source : sources_) descriptors.push_back(source->descriptor());
  wait_until_readable(descriptors, std::clamp(until_s - live_clock_s(), 0., 0.1));
}

/// Returns when the newest frame arrived, if one has.
std::optional<double> Session::gather(double now_s) {
  std::optional<double> arrived_s;
  bool ended = true;
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    SourceInput input = sources_[i]->poll(now_s);
    const std::scoped_lock lock(mutex_);
    performer_.take(i, input, now_s);
    arrived_s = std::max(arrived_s, input.arrived_s);
    ended &= input.ended;
    state_.tally.skipped += input.skipped;
    for (const PacketStatus status : input.refused)
      ++state_.tally.packets[static_cast<std::size_t>(status)];
    std::ranges::move(input.warnings, std::back_inserter(state_.warnings));
    if (input.picture) moment_.camera = std::move(input.picture);
    for (SoundBlock& block : input.sound)
      moment_.sound.push_back({std::move(block.samples), block.until_s - began_s_});
  }
  const std::scoped_lock lock(mutex_);
  state_.ended = ended;
  return arrived_s;
}

void Session::pose(double now_s) {
  const double step_s = now_s - began_s_ - std::exchange(moment_.time_s, now_s - began_s_);
  std::vector<float>& weights = actor_.controls().expressions = held_;
  {
    const std::scoped_lock lock(mutex_);
    moment_.frame = performer_.update(now_s);
    moment_.tracking = performer_.tracking();
    moment_.seated = performer_.seated();
    const auto& known = actor_.avatar().expressions;
    for (const auto& [name, weight] : performer_.expressions())
      for (std::size_t i = face_count; i < known.size(); ++i)
        if (known[i].name.size() == name.size() && lower_case(known[i].name) == lower_case(name))
          weights[i] = std::max(weights[i], weight);
  }
  const PerformanceFrame fitted = fitter_.fit(moment_.frame, static_cast<float>(step_s));
  moment_.fitted = fitted.pose;
  moment_.shown = actor_.update(fitted, step_s);
  for (Sink& sink : sinks_) sink(moment_);
  moment_.sound.clear();
}

void Session::work(const std::stop_token& stop) {
  for (double due_s = began_s_; !stop.stop_requested();) {
    wait_for_input(due_s);
    const double now_s = live_clock_s();
    const std::optional<double> arrived_s = gather(now_s);
    if (arrived_s || now_s >= due_s) {
      pose(now_s);
      // A source that keeps its pace is not raced by the timer.
      due_s =
          arrived_s ? now_s + 1.75 * period_s_ : std::max(due_s + period_s_, now_s + period_s_ / 2);
      const std::scoped_lock lock(mutex_);
      ++state_.tally.poses;
      if (arrived_s) state_.tally.add_delay(live_clock_s() - *arrived_s);
    }
    sleep_until_s(now_s + least_period_s);
  }
}

}  // namespace baolero
