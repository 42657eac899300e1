// Baolero's side of the comparison with three-vrm: the same still and the same timed sway as
// three-vrm/draw.js, from the same shot file. avatars.py calls it.

#include <chrono>
#include <future>
#include <iostream>
#include <nlohmann/json.hpp>

#include "baolero/animate/retarget.hpp"
#include "baolero/avatar/actor.hpp"
#include "baolero/codecs/png.hpp"
#include "baolero/core/compositing.hpp"
#include "baolero/formats/gltf.hpp"
#include "baolero/formats/load.hpp"
#include "stand_in.hpp"
#include "support/avatar_renderer.hpp"
#include "support/files.hpp"
#include "support/swatches.hpp"

namespace {

using namespace baolero;
using namespace baolero::test;
using Json = nlohmann::json;

Vec3 vec(const Json& list) {
  return {list.at(0).get<float>(), list.at(1).get<float>(), list.at(2).get<float>()};
}

struct Viewpoint {
  Size size;
  Camera camera;
  Backdrop backdrop;
  PerformanceFrame frame;

  explicit Viewpoint(const Json& json)
      : size{json.at("size").at(0), json.at("size").at(1)},
        camera{vec(json.at("eye")), vec(json.at("target")),
               json.at("fov_y_degrees").get<float>() * degree},
        backdrop{.visible = false,
                 .to_light = glm::normalize(vec(json.at("to_light"))),
                 .light_colour = vec(json.at("light")),
                 .sky_colour = vec(json.at("ambient")),
                 .ground_colour = vec(json.at("ambient")),
                 .environment_colour = Vec3(0)} {
    const Json rotations = json.value("rotations", Json::object());
    const Json expressions = json.value("expressions", Json::object());
    for (const Bone bone : all_bones)
      if (const auto turn = rotations.find(bone_name(bone)); turn != rotations.end())
        frame.pose.rotations[bone] = glm::normalize(Quat(turn->at(3).get<float>(), vec(*turn)));
    for (const Face face : all_faces) frame.face[face] = expressions.value(face_name(face), 0.f);
  }
};

Image draw_still(Avatar avatar, const Json& json) {
  avatar.springs = {};
  const auto still = std::make_shared<const Avatar>(std::move(avatar));
  const Viewpoint shot(json);
  TakeFrame frame = Actor(still).update(shot.frame, 0);
  frame.time_s = json.value("time_s", 0.);
  const glm::u8vec3 colour = vec(json.at("background"));
  Image picture(shot.size, {colour.r, colour.g, colour.b, 255});
  lay_over(picture, AvatarRenderer(still, shot.size).draw(frame, shot.camera, shot.backdrop));
  return picture;
}

/// Frames a second, with this many under way at once. Unlike the peer's, they have a backdrop and a
/// shadow.
double time_frames(const std::shared_ptr<const Avatar>& avatar, Viewpoint shot, int frames,
                   int lanes, RendererKind kind) {
  shot.backdrop.visible = true;
  std::vector<AvatarRenderer> renderers;
  while (std::ssize(renderers) < lanes) renderers.emplace_back(avatar, shot.size, kind);
  Actor actor(avatar);
  std::vector<std::future<void>> under_way(lanes);
  const auto play = [&](int from, int to) {
    for (int t = from; t < to; ++t) {
      PerformanceFrame frame = shot.frame;
      for (const auto& [bone, turn] : {std::pair(Bone::hips, 0.4f * y_axis),
                                       {Bone::spine, 0.2f * z_axis},
                                       {Bone::left_upper_arm, 0.6f * z_axis},
                                       {Bone::right_upper_arm, -0.6f * z_axis}})
        frame.pose.rotations[bone] =
            from_rotation_vector(turn * std::sin(2 * pi * t / 30)) * frame.pose.rotations[bone];
      if (under_way[t % lanes].valid()) under_way[t % lanes].get();
      under_way[t % lanes] =
          std::async(std::launch::async, [&, t, shown = actor.update(frame, 1. / 30)] {
            renderers[t % lanes].draw(shown, shot.camera, shot.backdrop);
          });
    }
    for (std::future<void>& last : under_way)
      if (last.valid()) last.get();
  };
  constexpr int warm_up = 5;
  play(0, warm_up);
  const auto began = std::chrono::steady_clock::now();
  play(warm_up, warm_up + frames);
  return frames / std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() == 2 && arguments[0] == "--make") {
    write_file(arguments[1] + "/swatches.vrm", encode_vrm(make_swatches()));
    write_file(arguments[1] + "/stand-in.vrm", encode_vrm(make_stand_in()));
    return 0;
  }
  if (arguments.size() != 3) {
    std::cerr << "usage: baolero_shot AVATAR SHOT.json OUT.png, or baolero_shot --make FOLDER\n";
    return 2;
  }
  const auto avatar = must(load_avatar(arguments[0])).avatar;
  const Json shot = Json::parse(read_file(arguments[1]));
  write_file(arguments[2], must(encode_png(draw_still(*avatar, shot))));
  Json report = Json::object();
  if (const int frames = shot.value("frames", 0); frames > 0)
    report = {{"fps", time_frames(avatar, Viewpoint(shot), frames, 1, RendererKind::automatic)},
              {"fps_vulkan", time_frames(avatar, Viewpoint(shot), frames, 1, RendererKind::vulkan)},
              {"fps_two_lanes",
               time_frames(avatar, Viewpoint(shot), frames, 2, RendererKind::automatic)}};
  std::cout << report << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
