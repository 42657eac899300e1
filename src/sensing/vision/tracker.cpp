#include "baolero/vision/tracker.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <future>

#include "appearance.hpp"
#include "baolero/core/smoothing.hpp"
#include "baolero/platform/paths.hpp"
#include "face_finder.hpp"
#include "hand_finder.hpp"
#include "search.hpp"

namespace baolero {
namespace {

/// Below this, the body being followed may be somebody else's.
constexpr float doubtful_likeness = 0.6f;
/// Below this, a body that is found is not the one that was lost.
constexpr float least_match = 0.42f;
/// How much more alike another body must be to take over.
constexpr float clear_lead = 0.12f;
/// How long to wait for the right person before taking whoever is there, as after a cut.
constexpr double patience_alone_s = 0.7;
constexpr double patience_in_company_s = 3;

/// What is known of the person being followed.
struct TrackedPerson {
  Region region;
  Vec2 velocity{0};
  double seen_s = 0;
  Appearance look;

  /// The smoothing also ties the two lanes together, so that they cannot part to follow two people.
  void move(const Region& found, double time_s) {
    const auto step_s = static_cast<float>(std::max(time_s - seen_s, 1e-3));
    const auto share = [&](float half_life_s) { return catch_up(step_s, half_life_s); };
    const Vec2 centre = glm::mix(predict(time_s).centre, found.centre, share(0.02f));
    velocity = glm::mix(velocity, (centre - region.centre) / step_s, share(0.07f));
    region = {centre, std::lerp(region.side, found.side, share(0.035f)),
              std::lerp(region.angle, wrap_angle(found.angle, region.angle), share(0.03f))};
    seen_s = time_s;
  }

  /// Keeps its place when the pictures change size, taking them to show the same view from top to
  /// bottom.
  void reframe(Size from, Size to) {
    const float scale = static_cast<float>(to.height) / static_cast<float>(from.height);
    region.centre = (region.centre - Vec2(from.width, from.height) / 2.f) * scale +
                    Vec2(to.width, to.height) / 2.f;
    region.side *= scale;
    velocity *= scale;
  }

  /// In sides of the region.
  float distance_to(const PersonEstimate& person) const {
    return glm::distance(person.region.centre, region.centre) / region.side;
  }

  Region predict(double time_s) const {
    const auto ahead_s = static_cast<float>(std::min(time_s - seen_s, 0.1));
    return {region.centre + 0.8f * ahead_s * velocity, region.side, region.angle};
  }
};

struct PendingFrame {
  Image picture;
  double time_s = 0;
  int lane = 0;
  int jumps = 0;  ///< The tracker's count when the frame was started.
};

std::unexpected<Error> inference_failure(const std::exception& cause) {
  return fail(std::string("the pose model failed: ") + cause.what(),
              "Check that the machine has memory to spare, or try --quality fast.");
}

}  // namespace

struct PersonTracker::State {
  Detector detector;
  Landmarker landmarker;
  int wanted;
  std::optional<HandFinder> hands;
  std::optional<FaceFinder> face;

  Tracking tracking;
  std::deque<PendingFrame> under_way;
  TrackedPerson target;
  Size picture_size;
  bool following = false;
  bool live = false;  ///< A search stalls the show, so none is made on a doubt about one alone.
  int jumps = 0;      ///< How often the target has been lost or moved by a search.
  int next_lane = 0;
  int vain_searches = 0;
  double next_search_s = std::numeric_limits<double>::lowest();

  /// Searches are costly, so they thin out while they find nothing better.
  bool search_is_due(double time_s, double first_wait_s, double longest_wait_s) {
    if (time_s < next_search_s) return false;
    next_search_s = time_s + std::min(first_wait_s * (1 + vain_searches++), longest_wait_s);
    return true;
  }

  std::vector<PersonEstimate> search(const Image& picture, bool thorough) {
    std::vector<Region> views = wide_views(picture.size);
    const std::vector<Region> close = close_views(picture.size);
    if (thorough) views.insert(views.end(), close.begin(), close.end());
    for (int i = 0; !thorough && vain_searches > 1 && i < 3; ++i)
      views.push_back(close[(3 * vain_searches + i) % close.size()]);
    if (tracking.chosen > 0) views.push_back({target.region.centre, target.region.side});

    std::vector<Region> leads = detector.find(picture, views);
    if (tracking.chosen > 0 && !following)  // The detector misses a back that is turned.
      leads.push_back({target.region.centre, 1.2f * target.region.side});
    std::vector<PersonEstimate> people = confirm_people(landmarker, picture, leads);
    tracking.most_people = std::max(tracking.most_people, static_cast<int>(people.size()));
    return people;
  }

  void jump_to(const PersonEstimate& person, double time_s) {
    target = {.region = person.region, .seen_s = time_s, .look = target.look};
    following = true;
    vain_searches = 0;
    ++jumps;
  }

  std::optional<PersonEstimate> choose_first(const PendingFrame& frame) {
    if (!search_is_due(frame.time_s, 0.1, 0.5)) return std::nullopt;
    auto people = search(frame.picture, vain_searches == 1 && wanted > 0);
    if (people.empty() && vain_searches == 1 && wanted == 0) people = search(frame.picture, true);
    if (std::ssize(people) < std::max(wanted, 1)) return std::nullopt;
    const auto chosen = wanted > 0
                            ? people.begin() + (wanted - 1)
                            : std::ranges::max_element(people, {}, [&](const PersonEstimate& p) {
                                return prominence(p, frame.picture.size);
                              });
    tracking.first_people = static_cast<int>(people.size());
    tracking.chosen = static_cast<int>(chosen - people.begin()) + 1;
    target.look = Appearance(frame.picture, chosen->marks);
    jump_to(*chosen, frame.time_s);
    return *chosen;
  }

  bool aim(const Image& picture, Vec2 pixel, double start_s) {
    const std::vector<PersonEstimate> people = search(picture, true);
    const auto away = [&](const PersonEstimate& person) { return distance_from(person, pixel); };
    const auto nearest = std::ranges::min_element(people, {}, away);
    if (nearest == people.end() || away(*nearest) > 0.3f * nearest->region.side) return false;
    tracking.chosen = static_cast<int>(nearest - people.begin()) + 1;
    target = {
        .region = nearest->region, .seen_s = start_s, .look = Appearance(picture, nearest->marks)};
    return true;
  }

  float likeness(const PendingFrame& frame, const PersonEstimate& person) const {
    return target.look.likeness(Appearance(frame.picture, person.marks));
  }

  /// Likeness, less a penalty for being far from where the target was.
  float match(const PendingFrame& frame, const PersonEstimate& person) const {
    return likeness(frame, person) - 0.3f * std::min(target.distance_to(person), 1.f);
  }

  std::optional<PersonEstimate> best_match(const PendingFrame& frame) {
    const auto people = search(frame.picture, false);

    if (people.empty()) return std::nullopt;
    return std::ranges::max(people, {},
                            [&](const PersonEstimate& person) { return match(frame, person); });
  }

  std::optional<PersonEstimate> find_again(const PendingFrame& frame) {
    if (!search_is_due(frame.time_s, 0.03, 0.5)) return std::nullopt;
    const std::optional<PersonEstimate> person = best_match(frame);
    if (!person) return std::nullopt;
    const bool alone = tracking.most_people == 1;
    const bool plausible =
        match(frame, *person) > least_match || (alone && target.distance_to(*person) < 0.5f);
    if (!plausible &&
        frame.time_s - target.seen_s < (alone ? patience_alone_s : patience_in_company_s))
      return std::nullopt;
    jump_to(*person, frame.time_s);
    return person;
  }

  /// Checks that the model has not slid onto someone who passed in front.
  PersonEstimate keep_identity(const PendingFrame& frame, const PersonEstimate& person) {
    const Appearance look(frame.picture, person.marks);
    const float alike = target.look.likeness(look);
    const bool doubt = alike < doubtful_likeness;
    if (doubt && (!live || tracking.most_people > 1) && search_is_due(frame.time_s, 0.2, 2)) {
      const std::optional<PersonEstimate> other = best_match(frame);
      if (other && !is_same_body(*other, person) && likeness(frame, *other) > alike + clear_lead) {
        jump_to(*other, frame.time_s);
        return *other;
      }
    }
    if (!doubt) vain_searches = std::max(vain_searches - 1, 0);
    const double half_life_s = doubt && tracking.most_people > 1 ? 10 : 1.5;
    target.look.learn(look, 1 - std::exp2((target.seen_s - frame.time_s) / half_life_s));
    target.move(person.region, frame.time_s);
    return person;
  }

  std::optional<PersonEstimate> resolve(const PendingFrame& frame) {
    std::optional<PersonEstimate> person = landmarker.finish(frame.lane);
    if (following && frame.jumps != jumps)
      person = landmarker.home_in(frame.picture, target.region);
    if (following && person) return keep_identity(frame, *person);
    if (following) {
      following = false;
      vain_searches = 0;
      next_search_s = frame.time_s;
    }
    return find_again(frame);
  }

  Details details_of(const PendingFrame& frame, const Landmarks& marks) {
    Details details;
    if (hands) details.hands = hands->find(frame.picture, marks);
    if (face) details.face = face->find(frame.picture, marks);
    return details;
  }

  void record(const PendingFrame& frame, const std::optional<PersonEstimate>& person) {
    tracking.sightings.push_back({frame.time_s, person.transform([](auto& p) { return p.marks; }),
                                  person ? details_of(frame, person->marks) : Details()});
  }

  void settle_until(std::size_t left) {
    while (under_way.size() > (following ? left : 0)) {
      record(under_way.front(), resolve(under_way.front()));
      under_way.pop_front();
    }
  }

  void add(PendingFrame frame) {
    if (const Size size = frame.picture.size; size != picture_size) {
      settle_until(0);
      if (picture_size.height > 0) target.reframe(picture_size, size);
      picture_size = size;
    }
    settle_until(Landmarker::lanes - 1);
    if (!following) {
      record(frame, tracking.chosen > 0 ? find_again(frame) : choose_first(frame));
      return;
    }
    frame.lane = std::exchange(next_lane, (next_lane + 1) % Landmarker::lanes);
    frame.jumps = jumps;
    landmarker.start(frame.lane, frame.picture, target.predict(frame.time_s));
    under_way.push_back(std::move(frame));
  }

  /// The hands and face start from the last frame's body, so they need not wait for this one's.
  Sighting look(PendingFrame next) {
    live = true;
    const std::vector<Sighting> before = std::exchange(tracking.sightings, {});
    add(std::move(next));
    if (under_way.empty() || before.empty() || !before.back().marks) {
      settle_until(0);
      return tracking.sightings.back();
    }
    const PendingFrame frame = std::move(under_way.front());
    under_way.clear();
    const Details details = details_of(frame, *before.back().marks);
    const std::optional<PersonEstimate> person = resolve(frame);
    return tracking.sightings.emplace_back(person ? Sighting{frame.time_s, person->marks, details}
                                                  : Sighting{frame.time_s});
  }
};

std::filesystem::path default_model_folder() {
  return find_installed(installed_models, BAOLERO_MODEL_DIR);
}

Result<PersonTracker> PersonTracker::create(const TrackerOptions& options) {
  auto loading = std::async(std::launch::async, Detector::load, options.models);
  auto hands = std::async(std::launch::async, [&]() -> Result<std::optional<HandFinder>> {
    if (!options.hands) return std::nullopt;
    return HandFinder::load(options.models, options.quality);
  });
  auto face = std::async(std::launch::async, [&]() -> Result<std::optional<FaceFinder>> {
    if (!options.face) return std::nullopt;
    return FaceFinder::load(options.models, options.least_face_px);
  });
  auto landmarker = Landmarker::load(options.models, options.quality);
  return loading.get().and_then([&](Detector&& detector) -> Result<PersonTracker> {
    auto hand_finder = hands.get();
    auto face_finder = face.get();
    if (!landmarker) return std::unexpected(landmarker.error());
    if (!hand_finder) return std::unexpected(hand_finder.error());
    if (!face_finder) return std::unexpected(face_finder.error());
    return PersonTracker(std::make_unique<State>(std::move(detector), std::move(*landmarker),
                                                 options.person, std::move(*hand_finder),
                                                 std::move(*face_finder)));
  });
}

Result<bool> PersonTracker::aim(const Image& picture, Vec2 pixel, double start_s) try {
  return state_->aim(picture, pixel, start_s);
} catch (const std::exception& cause) {
  return inference_failure(cause);
}

Result<> PersonTracker::add(Image picture, double time_s) try {
  state_->add({std::move(picture), time_s});
  return {};
} catch (const std::exception& cause) {
  return inference_failure(cause);
}

Result<Sighting> PersonTracker::look(Image picture, double time_s) try {
  return state_->look({std::move(picture), time_s});
} catch (const std::exception& cause) {
  return inference_failure(cause);
}

Result<Tracking> PersonTracker::finish() try {
  state_->settle_until(0);
  return std::move(state_->tracking);
} catch (const std::exception& cause) {
  return inference_failure(cause);
}

}  // namespace baolero
