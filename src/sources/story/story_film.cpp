#include "baolero/stage/playback.hpp"
#include "baolero/story/story.hpp"

namespace baolero {

Film film_story(Story story, double start_s, double end_s) {
  Film film{.fps = story.takes[0].fps,
            .backdrop = story.backdrop,
            .has_setting = has_scenery(story.members.back()->mesh)};
  for (Performance& part : story.parts) part = trim(part, start_s, end_s);
  film.frames = story.parts[0].frames.size();
  const std::size_t first =
      std::min<std::size_t>(std::lround(start_s * film.fps), story.cameras.size() - film.frames);
  const auto keep_shown = [&](auto& list) {
    list.erase(list.begin(), list.begin() + first);
    list.resize(film.frames);
  };
  keep_shown(film.cameras = std::move(story.cameras));
  for (std::size_t i = 0; i < story.members.size(); ++i) {
    keep_shown(story.takes[i].frames);
    film.models.emplace_back(story.members[i], hold_take(std::move(story.takes[i])));
    if (i < story.parts.size())
      film.performers.emplace_back(
          story.members[i]->name, film.models[i],
          [part = std::move(story.parts[i])] { return part; }, largest_size(film.models[i]));
  }
  for (const Utterance& said : story.captions)
    film.captions.emplace_back(said.text, said.start_s - static_cast<float>(start_s),
                               said.duration_s);
  return film;
}

}  // namespace baolero
