#include "baolero/capture/solve.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include "baolero/animate/footwork.hpp"
#include "baolero/animate/jolts.hpp"
#include "steps.hpp"

namespace baolero {

Capture solve_motion(const LandmarkTrack& track, float fps) {
  using namespace capture;
  LandmarkTrack refined = track;
  refine_hands(refined);
  Observed seen = observe(fix_swaps(std::move(refined)), fps);
  level(seen);

  Capture result{.performance = {fps, std::vector<PerformanceFrame>(seen.size())},
                 .proportions = human_proportions(measure_body(seen))};
  solve_torso(seen, result.proportions, result.performance);
  for (const Side side : both_sides) {
    solve_arm(seen, result.proportions, side, result.performance);
    solve_leg(seen, result.proportions, side, result.performance);
    solve_fingers(track, side, result.performance);
  }
  solve_face(track, seen, result.performance);
  calm_jolts(result.proportions, result.proportions.rest[Bone::head].y + human_head_m,
             result.performance);
  find_footing(seen, result.proportions, result.performance);
  find_travel(seen, result.proportions, result.performance);
  plant_feet(result.proportions, result.performance);

  result.close_up =
      percentile(tabulate(seen.size(),
                          [&](std::size_t t) { return seen.either_seen(Mark::left_knee, t); }),
                 0.9f) < 0.5f;
  const Mat4 lens = Lens(track.size).to_pixels();
  result.to_pixels = tabulate(seen.size(), [&](std::size_t t) {
    return lens * glm::translate(Mat4(1), seen.hips_in_camera[t]) *
           glm::mat4_cast(glm::inverse(seen.camera_to_world[t]));
  });
  return result;
}

}  // namespace baolero
