#pragma once

#include <map>

#include "baolero/dialogue/box.hpp"
#include "baolero/stage/film.hpp"

namespace baolero::scripting {

/// Keeps the frames of a script as it plays, and makes a film of them.
class ScriptRecorder {
 public:
  /// What a frame shows besides its models.
  struct Surroundings {
    Camera camera;
    Backdrop backdrop;
    std::string background;  ///< As `Film::set_background` takes it.
    BoxState box;
    float fade = 0;
  };

  /// Adds a model to the frame that is being kept, and returns the memory that this takes. `id` is
  /// the same for one actor, whatever it wears.
  std::size_t add(int id, const std::shared_ptr<const Avatar>& model, TakeFrame pose);
  void end_frame(Surroundings surroundings);
  bool empty() const { return frames_.empty(); }

  /// A silent film. It warns of dialogue that the fonts cannot show.
  Result<Film> finish(double fps, const Monitor& monitor) &&;

 private:
  /// The frames in which something is on stage as one model.
  struct Appearance {
    std::shared_ptr<const Avatar> model;
    std::map<std::size_t, TakeFrame> poses;
  };

  std::map<int, std::vector<Appearance>> appearances_;
  std::vector<Surroundings> frames_;
};

}  // namespace baolero::scripting
