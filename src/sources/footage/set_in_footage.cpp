#include <algorithm>
#include <cmath>

#include "baolero/footage/stand_in.hpp"
#include "timeline.hpp"

namespace baolero {
namespace {

/// The way to the light, in the axes of a level camera, when it is fully to the right.
constexpr Vec3 to_side_light{0.75f, 0.7f, 0.55f};
/// What a full shadow leaves of the floor's light.
constexpr float shadow_light = 0.12f;
constexpr float nearest_target_m = 0.5f;

/// The camera at the moment of a picture, which may lie between two solved frames.
FilmingCamera camera_of_picture(const VideoTracks& tracks, const Capture& capture,
                                std::size_t picture) {
  const auto& cameras = capture.cameras;
  const double frame = std::clamp((footage::time_of(tracks, picture) - tracks.dancers[0].start_s) *
                                      capture.dancers[0].performance.fps,
                                  0., cameras.size() - 1.);
  constexpr double rounding = 0.06;
  const FilmingCamera& from = cameras[static_cast<std::size_t>(frame + rounding)];
  const FilmingCamera& to = cameras[static_cast<std::size_t>(std::ceil(frame - rounding))];
  if (footage::starts_shot(tracks, picture)) return to;
  if (footage::starts_shot(tracks, picture + 1)) return from;
  const auto share = static_cast<float>(frame - std::floor(frame));
  return {blend(from.eye, to.eye, share), blend(from.rotation, to.rotation, share),
          blend(from.focal_px, to.focal_px, share)};
}

Camera stage_camera(FilmingCamera filming, Size tracked, Vec3 subject, bool flipped) {
  const float distance_m = std::max(glm::distance(filming.eye, subject), nearest_target_m);
  if (flipped) {
    filming.eye.x = -filming.eye.x;
    filming.rotation = mirror(filming.rotation);
  }
  const Vec3 back = filming.rotation * z_axis;
  Camera camera{filming.eye, filming.eye - back * distance_m,
                2 * std::atan(tracked.height / (2 * filming.focal_px))};
  camera.roll = angle_about(back, camera.rotation() * y_axis, filming.rotation * y_axis);
  return camera;
}

/// `heading` is that of the camera, about +Y.
void light_like(Backdrop& backdrop, const FootageLight& light, float heading) {
  backdrop.to_light =
      glm::angleAxis(heading, y_axis) * glm::normalize(to_side_light * Vec3(light.side, 1, 1));
  for (Vec3* colour : {&backdrop.light_colour, &backdrop.sky_colour, &backdrop.ground_colour,
                       &backdrop.environment_colour})
    *colour *= light.colour;
  backdrop.shadow_tint = Vec3(shadow_light);
}

Overlay flip_after(Overlay paint) {
  return [paint = std::move(paint)](Image& picture) {
    return paint(picture).transform([&] {
      for (int y = 0; y < picture.size.height; ++y)
        std::ranges::reverse(std::span(&picture.at(0, y), picture.size.width));
    });
  };
}

/// What a frame of the film takes from the footage.
struct FootageFrame {
  std::size_t picture;
  Camera camera;
  float shot_heading;  ///< That of the shot's first camera, so that the light stays in its place.
  std::vector<std::size_t> absent;  ///< The dancers who are not in the picture, from the last.
};

}  // namespace

void set_in_footage(Film& film, CleanFootage footage, const VideoTracks& tracks,
                    const Capture& capture, bool mirror) {
  const LandmarkTrack& track = tracks.dancers[0];
  const CapturedDancer& lead = capture.dancers[0];
  std::vector<FootageFrame> frames;
  for (std::size_t t = 0, checked = 0; t < film.frames; ++t) {
    const std::size_t picture = footage::picture_at(tracks, track.start_s + t / film.fps);
    const Vec3 subject = lead.place + sample(lead.performance, t / film.fps).pose.travel *
                                          lead.proportions.leg_length_m();
    FootageFrame frame{picture, stage_camera(camera_of_picture(tracks, capture, picture),
                                             track.size, subject, mirror)};
    frame.shot_heading = t > 0 ? frames.back().shot_heading : 0;
    for (; checked <= picture; ++checked)
      if (footage::starts_shot(tracks, checked))
        frame.shot_heading = heading_of(frame.camera.rotation());
    for (std::size_t dancer = tracks.dancers.size(); dancer-- > 0;)
      if (footage::marks_near(tracks, dancer, picture).empty()) frame.absent.push_back(dancer);
    film.cameras.push_back(frame.camera);
    frames.push_back(std::move(frame));
  }
  film.backdrop.visible = false;
  film.has_setting = true;
  film.touches.emplace_back([clean = std::make_shared<CleanFootage>(std::move(footage)),
                             frames = std::move(frames), mirror](SceneFrame& scene, std::size_t t) {
    const FootageFrame& frame = frames[t];
    scene.camera = frame.camera;  // A preview cannot orbit round footage.
    for (const std::size_t dancer : frame.absent)
      scene.instances.erase(scene.instances.begin() + static_cast<std::ptrdiff_t>(dancer));
    Result<CleanPicture> picture = clean->prepare(frame.picture);
    if (!picture) {
      scene.paint_background = [error = picture.error()](Image&) -> Result<> {
        return std::unexpected(error);
      };
      return;
    }
    if (mirror) picture->light.side = -picture->light.side;
    light_like(scene.backdrop, picture->light, frame.shot_heading);
    scene.paint_background = mirror ? flip_after(picture->paint) : picture->paint;
  });
}

}  // namespace baolero
