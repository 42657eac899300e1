#pragma once

#include <functional>

#include "baolero/animate/action.hpp"
#include "baolero/avatar/actor.hpp"
#include "baolero/core/filter.hpp"
#include "baolero/plan/plan.hpp"
#include "baolero/plan/speech.hpp"
#include "baolero/stage/film.hpp"

namespace baolero {

/// The built-in actions.
std::vector<Action> own_actions();

struct StoryOptions {
  double fps = 30;
  float aspect = 16.f / 9;
  bool set = true;  ///< Builds the plan's set. Without it there is nothing to walk round or sit on.
  /// Supplies the motion for an action's "perform" step.
  std::function<Result<Performance>(const PlannedAction&)> motion;
  /// Supplies an action's timed speech, from time 0. If unset, `split_speech` times it.
  std::function<Result<std::vector<Utterance>>(const PlannedAction&)> speech;
};

/// Two points of skin, or of a prop, that are together for some frames.
struct Contact {
  struct End {
    std::size_t member = 0;
    Vertex vertex;  ///< The touching point at rest, with its skin weights.
  };

  std::string action;
  Run frames;
  std::array<End, 2> ends;
};

/// A staged plan: the motion, cameras and captions of its film.
struct Story {
  /// The cast in the plan's order, then the props, then the set. All takes are of one length.
  std::vector<std::shared_ptr<const Avatar>> members;
  std::vector<Take> takes;
  std::vector<Performance> parts;  ///< The motion of each of the cast.

  std::vector<Camera> cameras;  ///< One for each frame.
  std::vector<Utterance> captions;
  Backdrop backdrop;
  std::vector<Contact> contacts;
  std::vector<std::string> warnings;  ///< Where the staging had to adapt, or fell short.
};

/// Stages a plan as poses, cameras and light. `cast` has an actor for each of the plan's. If
/// actions share a name, the last is used. The same inputs give the same story.
Result<Story> stage_story(const Plan& plan, std::vector<Actor> cast,
                          std::span<const Action> actions, const StoryOptions& options = {});

/// A silent film of a story, from `start_s`, which must be within it, to `end_s`.
Film film_story(Story story, double start_s = 0,
                double end_s = std::numeric_limits<double>::infinity());

/// The largest distance between a contact's two ends, measured on the posed meshes.
float widest_gap_m(const Story& story, const Contact& contact);

}  // namespace baolero
