#include "baolero/stage/playback.hpp"

#include "baolero/animate/liven.hpp"

namespace baolero {
namespace {

/// A take up to this size is kept whole. That is some minutes of most avatars.
constexpr std::size_t most_kept_bytes = 40 << 20;
/// A longer one has so many checkpoints, evenly spaced.
constexpr std::size_t checkpoint_count = 128;

class ActorPlayer {
 public:
  ActorPlayer(Actor actor, double fps, std::size_t frames, FittedFrames fitted, Monitor monitor)
      : keeps_(frames * bytes_of(actor.frame()) <= most_kept_bytes),
        spacing_(keeps_ ? frames : frames / checkpoint_count + 1),
        step_s_(1 / fps),
        actor_(std::move(actor)),
        fitted_(std::move(fitted)),
        monitor_(std::move(monitor)) {}

  const TakeFrame* at(std::size_t frame) {
    if (frame < kept_.size()) return &kept_[frame];
    if (!checkpoints_.empty()) {
      const std::size_t nearest = std::min(frame / spacing_, checkpoints_.size() - 1);
      if (frame + 1 < played_ || nearest * spacing_ > played_) {
        actor_ = checkpoints_[nearest];
        played_ = nearest * spacing_;
      }
    }
    for (; played_ <= frame; ++played_) {
      monitor_.throw_if_cancelled();
      if (played_ == checkpoints_.size() * spacing_) checkpoints_.push_back(actor_);
      actor_.update(fitted_(played_), step_s_);
      if (keeps_) kept_.push_back(actor_.frame());
    }
    return &actor_.frame();
  }

 private:
  bool keeps_;
  std::size_t spacing_;
  double step_s_;
  Actor actor_;
  FittedFrames fitted_;
  Monitor monitor_;
  std::size_t played_ = 0;  ///< How many frames the actor has been stepped through.
  std::vector<Actor> checkpoints_;
  std::vector<TakeFrame> kept_;
};

}  // namespace

TakeView play_on_demand(Actor actor, double fps, std::size_t frames, FittedFrames fitted,
                        const Monitor& monitor) {
  return {
      fps, frames,
      std::bind_front(&ActorPlayer::at, std::make_shared<ActorPlayer>(std::move(actor), fps, frames,
                                                                      std::move(fitted), monitor))};
}

TakeView hold_take(Take take) {
  const auto held = std::make_shared<const Take>(std::move(take));
  return {held->fps, held->frames.size(), [held](std::size_t t) { return &held->frames[t]; }};
}

std::vector<AnimatedModel> watch_models(std::vector<AnimatedModel> models, const char* step,
                                        const Monitor& monitor, int passes) {
  constexpr std::size_t frames_a_report = 1024;
  const auto read = std::make_shared<std::size_t>(0);
  for (AnimatedModel& each : models)
    each.take.at = [at = each.take.at, all = passes * models.size() * each.take.frames, read, step,
                    &monitor](std::size_t t) {
      monitor.throw_if_cancelled();
      if (++*read % frames_a_report == 0) monitor.progress(step, *read, all);
      return at(t);
    };
  return models;
}

Performer make_performer(Actor actor, Performance motion, double fps, const Monitor& monitor) {
  const auto given = std::make_shared<const Performance>(motion);
  liven_face(motion);
  if (!motion.clean) breathe(motion);
  const std::shared_ptr<const Avatar> avatar = actor.shared_avatar();
  const auto fitted = std::make_shared<const Performance>(fit_performance(*avatar, motion, fps));
  const auto frame = [fitted](std::size_t t) { return fitted->frames[t]; };
  return {avatar->name,
          {avatar, play_on_demand(std::move(actor), fps, fitted->frames.size(), frame, monitor)},
          [given] { return *given; }};
}

float largest_size(const AnimatedModel& body) {
  float size = 1e-3f;
  for (std::size_t t = 0; t < body.take.frames; ++t)
    if (const TakeFrame* frame = body.take.at(t))
      size = std::max(size, frame->pose[0].scale.y / body.model->skeleton.joints[0].rest.scale.y);
  return size;
}

std::size_t bytes_of(const TakeFrame& frame) {
  std::size_t bytes =
      sizeof(frame) + sizeof(Transform) * frame.pose.size() +
      sizeof(float) * (frame.morph_weights.size() + frame.expression_weights.size());
  for (const CutoutFrame& cutout : frame.cutouts)
    bytes += sizeof(LayerState) * cutout.layers.size() + sizeof(float) * cutout.parameters.size();
  return bytes;
}

}  // namespace baolero
