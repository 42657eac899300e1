#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "baolero/core/image.hpp"
#include "baolero/core/result.hpp"
#include "baolero/vision/details.hpp"
#include "baolero/vision/landmarks.hpp"

namespace baolero {

/// MediaPipe's lite, full and heavy landmark models.
enum class Quality : std::uint8_t { fast, balanced, best };

/// Where set-up put the models.
std::filesystem::path default_model_folder();

struct TrackerOptions {
  std::filesystem::path models = default_model_folder();
  Quality quality = Quality::balanced;
  /// Whom to follow, counted from 1 at the picture's left when that many are first seen together.
  /// 0 takes the largest and most central.
  int person = 0;
  /// Each is tracked where it is large enough in the picture.
  bool hands = true;
  bool face = true;
  /// From ear to ear. In a smaller face than the default, an eye is too few pixels to read.
  float least_face_px = 80;
};

/// One frame's result.
struct Sighting {
  double time_s = 0;
  std::optional<Landmarks> marks;
  Details details;
};

struct Tracking {
  std::vector<Sighting> sightings;  ///< One for each frame given.
  int most_people = 0;              ///< The most that a search found in one frame.
  int first_people = 0;             ///< How many there were when one was chosen.
  int chosen = 0;                   ///< That one, counted from 1 at the left, or 0 for nobody.
};

/// Follows one person through a video. Two frames are in the network at once, which keeps every
/// core busy; the results do not depend on the number of cores.
class PersonTracker {
 public:
  static Result<PersonTracker> create(const TrackerOptions& options);

  PersonTracker(PersonTracker&&) noexcept;
  PersonTracker& operator=(PersonTracker&&) noexcept;
  ~PersonTracker();

  /// Before any frame is added: follow the person at this pixel of any frame, who is then known by
  /// their clothes and place. Frames will start at `start_s`. False if nobody is there.
  Result<bool> aim(const Image& picture, Vec2 pixel, double start_s);

  /// Frames come in order, all of one size.
  Result<> add(Image picture, double time_s);
  /// In place of `add` and `finish`: the sighting in this frame, at once. Nothing is kept of it.
  Result<Sighting> look(Image picture, double time_s);

  /// Waits for the last frames. Call it once.
  Result<Tracking> finish();

 private:
  struct State;
  explicit PersonTracker(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace baolero
