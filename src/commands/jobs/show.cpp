#include "show.hpp"

#include <algorithm>
#include <format>

#include "baolero/animate/liven.hpp"
#include "baolero/cast/cast.hpp"
#include "baolero/formats/bvh.hpp"
#include "baolero/formats/gltf.hpp"
#include "baolero/formats/motion.hpp"
#include "baolero/formats/moves.hpp"
#include "baolero/stage/group.hpp"
#include "shards.hpp"
#include "wardrobe.hpp"

namespace baolero {

float motion_fps(const ShowOptions& show) {
  return static_cast<float>(std::clamp(show.fps, 30., 60.));
}

void pass_on(std::span<const std::string> warnings, const std::string& name,
             const Monitor& monitor) {
  for (const std::string& warning : warnings) monitor.warn(std::format("{}: {}.", name, warning));
}

Result<LoadedMotion> open_motion(const std::filesystem::path& path, const MotionOptions& options,
                                 const Monitor& monitor) {
  auto motion = load_motion(path, options);
  if (motion) pass_on(motion->warnings, path.string(), monitor);
  return motion;
}

TrackerOptions for_avatar(TrackerOptions options, const Avatar& avatar) {
  options.hands &= avatar.skeleton.has(Bone::left_index_proximal) ||
                   avatar.skeleton.has(Bone::left_middle_proximal);
  options.face &= avatar.skeleton.has(Bone::left_eye) ||
                  !std::ranges::all_of(avatar.expressions, &Expression::empty);
  // A face with no gaze shows little of a real one, so it is worth the time only in a close-up.
  if (!avatar.skeleton.has(Bone::left_eye) && avatar.expression(Face::look_left).empty())
    options.least_face_px *= 2;
  return options;
}

Result<std::size_t> add_moves(std::vector<Move>& moves, const std::filesystem::path& folder) {
  if (folder.empty()) return 0;
  return load_moves(folder).transform([&](const std::vector<Move>& more) {
    moves.insert(moves.end(), more.begin(), more.end());
    return more.size();
  });
}

Result<Performance> cut(const Performance& whole, const ShowOptions& show, const std::string& what,
                        double skipped_s) {
  const double end_s = skipped_s + whole.duration_s();
  if (show.start_s >= end_s)
    return fail(
        std::format("{} ends at {:.2f} s, before the start at {} s.", what, end_s, show.start_s),
        "Give an earlier --start.");
  return trim(whole, show.start_s - skipped_s, show.end_s - skipped_s);
}

Film plain_film(const ShowOptions& show, const std::filesystem::path& sound) {
  return {.size = show.size.value_or(landscape),
          .sheet = show.sheet,
          .sound = sound,
          .sound_start_s = show.start_s,
          .orbit = show.orbit,
          .sharding = show.sharding,
          .viewer = show.viewer};
}

Result<Show> Show::cast(const ShowOptions& options, Film film, const Monitor& monitor) {
  std::vector names{options.avatar};
  names.insert(names.end(), options.partners.begin(), options.partners.end());
  std::vector<std::shared_ptr<const Avatar>> members;
  std::vector<std::string> formats;
  for (const std::string& name : names) {
    const auto loaded = open_avatar(name, options.bone_map, options.backends);
    if (!loaded) return std::unexpected(loaded.error());
    pass_on(loaded->warnings, name, monitor);
    members.push_back(loaded->avatar);
    formats.push_back(loaded->format);
  }
  const auto dressed = check_exports(members, options.outputs).and_then([&] {
    return dress_group(members, names, options.outfits, monitor);
  });
  if (!dressed) return std::unexpected(dressed.error());
  std::vector<Actor> actors;
  for (std::size_t joints = 0; const auto& member : members) {
    if (joints += member->skeleton.joints.size(); joints > UINT16_MAX)
      return fail(
          std::format("with {}, the group has over {} joints.", names[actors.size()], UINT16_MAX),
          "Use fewer or simpler avatars.");
    actors.emplace_back(member).set_wind(x_axis * options.wind_m_s);
  }
  // In a group, those who have an expression hold it.
  for (const std::string& expression : options.expressions) {
    Result<> held = actors[0].set_expression(expression, 1);
    for (Actor& actor : std::span(actors).subspan(1))
      if (actor.set_expression(expression, 1)) held = {};
    if (!held) return std::unexpected(held.error());
  }

  film.shots[0].framing = options.framing.value_or(Framing::whole);
  film.backdrop.visible = options.background.empty();
  if (!film.backdrop.visible && options.background != "none") {
    auto background = Background::open(options.background, film.avatar_size);
    if (!background) return std::unexpected(background.error());
    film.background = std::move(*background);
  }
  return stage_outputs(options).transform([&](Outputs&& outputs) {
    return Show{options,         std::move(members), std::move(actors), nullptr, std::move(outputs),
                std::move(film), std::move(formats)};
  });
}

Result<Show> Show::prepare(const ShowOptions& options, Film film, const Monitor& monitor) {
  return cast(options, std::move(film), monitor).transform([](Show&& show) {
    const auto& members = show.members;
    show.group =
        members.size() == 1 ? members[0] : std::make_shared<const Avatar>(make_group(members));
    start_renderers(show.film, show.outputs, show.group, show.options.renderer);
    return std::move(show);
  });
}

Result<> Show::present(std::vector<Performance> parts, const Monitor& monitor) {
  std::vector<Take> takes;
  for (Performance& part : parts) {
    if (options.mirror) part = mirror(std::move(part));
    if (takes.empty()) {
      film.note_feet(part);
      if (auto written = outputs.write(".json", [&] { return encode_json(part); }); !written)
        return written;
    }
    liven_face(part);
    if (!part.clean) breathe(part);
    takes.push_back(perform(actors[takes.size()], std::exchange(part, {}), options.fps));
  }
  if (auto written = write_lead(takes[0], monitor); !written) return written;
  const Take take = takes.size() == 1 ? std::move(takes[0])
                                      : join_takes(members, takes, space_out(members, takes));
  takes.clear();
  return deliver(take, monitor);
}

Result<> Show::write_lead(const Take& take, const Monitor& monitor) const {
  if (members[0]->four_legged && !outputs.with_extension(".vrma").empty())
    monitor.warn(
        "the VRMA is of a body on four legs, so in other programs it suits that avatar alone.");
  return outputs.write(".bvh", [&] { return encode_bvh(*members[0], take); }).and_then([&] {
    return outputs.write(".vrma", [&] { return encode_vrma(*members[0], take); });
  });
}

Result<> Show::deliver(const Take& take, const Monitor& monitor) {
  return outputs.write(".glb", [&] { return encode_glb(*group, take); })
      .and_then([&] { return outputs.write(".fbx", [&] { return encode_fbx(*group, take); }); })
      .and_then([&] { return shoot(film, outputs, *group, take, monitor); })
      .and_then([&] { return outputs.commit(monitor); });
}

}  // namespace baolero
