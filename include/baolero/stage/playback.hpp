#pragma once

#include "baolero/avatar/actor.hpp"
#include "baolero/stage/film.hpp"

/// Makes the takes of a film.
namespace baolero {

/// Gives a frame of motion that `fit_performance` has fitted to the avatar.
using FittedFrames = std::function<PerformanceFrame(std::size_t frame)>;

/// A take that an actor plays as it is asked for. Springs depend on all the frames before, so the
/// actor is stepped forward, and goes back to a checkpoint for an earlier frame. A frame is the
/// same in whatever order it is asked for. A short take is simply kept.
TakeView play_on_demand(Actor actor, double fps, std::size_t frames, FittedFrames fitted,
                        const Monitor& monitor);

/// A view that owns its take.
TakeView hold_take(Take take);

/// The same models, whose takes tell the monitor how far they have all been read, and stop if it
/// cancels. Each is expected to be read through `passes` times. The monitor must outlive them.
std::vector<AnimatedModel> watch_models(std::vector<AnimatedModel> models, const char* step,
                                        const Monitor& monitor, int passes = 1);

/// Has an actor play a motion, with a face and breath where the motion has none of its own.
Performer make_performer(Actor actor, Performance motion, double fps, const Monitor& monitor);

/// The most by which the poses of a model scale it. It reads the whole take.
float largest_size(const AnimatedModel& body);

/// About how much memory a frame takes.
std::size_t bytes_of(const TakeFrame& frame);

}  // namespace baolero
