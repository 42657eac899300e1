#pragma once

#include "baolero/capture/track.hpp"
#include "baolero/jobs/film_options.hpp"

namespace baolero {

struct CaptureJob {
  std::filesystem::path video;
  TrackerOptions tracker;
  bool compare = false;  ///< Puts the source and its landmarks beside the avatar.
  FilmOptions film;
  bool sync = false;  ///< Nudges the dance onto the beats of the video's sound, with accents.
  std::vector<VideoPoint> follow;  ///< A dancer for each, who take the avatars in this order.
  bool replace_dancer = false;     ///< Shows the avatars in the footage, in the dancers' places.
};

Flags flags_of(CaptureJob& job);
void fill_in(CaptureJob& job);
Result<> check(const CaptureJob& job);
JobFiles list_files(const CaptureJob& job);
Result<> run(const CaptureJob& job, const Monitor& monitor = {});

}  // namespace baolero
