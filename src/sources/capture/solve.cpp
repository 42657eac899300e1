#include "baolero/capture/solve.hpp"

#include "baolero/animate/footwork.hpp"
#include "baolero/animate/jolts.hpp"
#include "steps.hpp"

namespace baolero {
namespace {

CapturedDancer solve_dancer(const LandmarkTrack& track, float fps,
                            std::vector<FilmingCamera>& cameras) {
  using namespace capture;
  LandmarkTrack refined = track;
  refine_hands(refined);
  Observed seen = observe(fix_swaps(std::move(refined)), fps);
  level(seen);

  CapturedDancer result{.performance = {fps, std::vector<PerformanceFrame>(seen.size())},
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
  if (cameras.empty())
    cameras = tabulate(seen.size(), [&](std::size_t t) {
      const Vec3 hips =
          pose_body(result.proportions, result.performance.frames[t].pose).positions[Bone::hips];
      return FilmingCamera{hips - seen.camera_to_world[t] * seen.hips_in_camera[t],
                           seen.camera_to_world[t], Lens(track.size).focal_px};
    });
  result.place = flatten(cameras[0].eye + cameras[0].rotation * seen.hips_in_camera[0]);
  return result;
}

}  // namespace

Capture solve_motion(const VideoTracks& tracks, float fps, const Monitor& monitor) {
  Capture capture;
  for (const LandmarkTrack& track : tracks.dancers) {
    monitor.throw_if_cancelled();
    capture.dancers.push_back(solve_dancer(track, fps, capture.cameras));
  }
  return capture;
}

}  // namespace baolero
