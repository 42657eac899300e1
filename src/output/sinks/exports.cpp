#include "exports.hpp"

#include <format>
#include <fstream>
#include <map>

#include "baolero/core/text.hpp"
#include "baolero/formats/bvh.hpp"
#include "baolero/formats/gltf.hpp"
#include "baolero/formats/motion.hpp"
#include "baolero/sinks/sink_table.hpp"
#include "baolero/stage/playback.hpp"

namespace baolero {
namespace {

constexpr const char* export_step = "Exporting";

/// A performer must be on stage in some frame.
const TakeFrame& first_pose(const TakeView& take) {
  std::size_t t = 0;
  while (!take.at(t)) ++t;
  return *take.at(t);
}

/// A take for a format that holds one body: at its avatar's own size, and never off stage. Its
/// frames must be asked for in order.
TakeView lone_take(const Performer& performer, const Monitor& monitor) {
  const AnimatedModel& body = performer.body;
  const auto pose = [body, size = performer.size, frame = first_pose(body.take),
                     begun = false](std::size_t t) mutable {
    const TakeFrame* shown = body.take.at(t);
    if (std::exchange(begun, true) && !shown) return &frame;
    if (shown) frame = *shown;
    const auto& joints = body.model->skeleton.joints;
    for (std::size_t j = 0; j < joints.size(); ++j) {
      if (joints[j].parent != no_joint) continue;
      Transform& root = frame.pose[j];
      const Transform& rest = joints[j].rest;
      root.translation /= size;
      // While it is smaller, it is lifted as if it had grown back from its feet.
      root.translation.y += rest.translation.y * (1 - root.scale.y / (size * rest.scale.y));
      root.scale = rest.scale;
    }
    return &frame;
  };
  return watch_models({{body.model, {body.take.fps, body.take.frames, pose}}}, export_step,
                      monitor)[0]
      .take;
}

/// The performers from the audience's left, by where their hips are when they are first on stage.
std::vector<Performer> from_the_left(const Film& film) {
  std::multimap<float, Performer> sorted;
  for (const Performer& performer : film.performers) {
    const auto& [model, take, place] = performer.body;
    const Mat4 hips =
        model_matrix(model->skeleton, first_pose(take).pose, model->skeleton.humanoid[Bone::hips]);
    sorted.emplace((place.matrix() * hips[3]).x, performer);
  }
  std::vector<Performer> performers;
  for (auto& [x, performer] : sorted) performers.push_back(std::move(performer));
  return performers;
}

void warn_of_left_out(const Film& film, const std::filesystem::path& name, const Monitor& monitor) {
  constexpr std::size_t most_named = 9;
  const auto others = std::span(film.performers).subspan(1);
  std::string list;
  for (const Performer& other : others.first(std::min(others.size(), most_named)))
    add_to_list(list, other.name);
  if (others.size() > most_named) list += std::format(" and {} more", others.size() - most_named);
  monitor.warn(
      std::format("{} holds only {}, and leaves out {}. Name it {}{{n}}{} for a file of each.",
                  name.string(), film.performers[0].name, list,
                  (name.parent_path() / name.stem()).string(), name.extension().string()));
}

Error cannot_export(const StagedFile& file, const Error& cause) {
  return {std::format("cannot write {}: {}", file.name().string(), cause.message), cause.hint};
}

}  // namespace

Result<Performance> motion_of(const Performer& performer, const Monitor& monitor) {
  if (performer.motion) return performer.motion();
  // The reader of motion files finds the feet's contacts, and stands a pony upright.
  return decode_motion(encode_vrma(*performer.body.model, lone_take(performer, monitor)),
                       performer.name + ".vrma")
      .transform([](LoadedMotion&& loaded) { return std::move(loaded.performance); });
}

Result<> export_glb(const Film& film, const StagedFile& file, const Monitor& monitor) {
  std::ofstream out(file.draft(), std::ios::binary);
  int failure = 0;
  const Result<> written =
      write_glb(watch_models(film.models, export_step, monitor, 2),
                [&](std::size_t offset, std::string_view bytes) {
                  if (failure == 0 && !(out.seekp(offset) << bytes << std::flush)) failure = errno;
                });
  if (!out) return file.write_failure(failure);
  return written.transform_error(std::bind_front(cannot_export, std::cref(file)));
}

Result<> export_fbx(const Film& film, const StagedFile& file, const Monitor& monitor) {
  return encode_fbx(watch_models(film.models, export_step, monitor, 2))
      .transform_error(std::bind_front(cannot_export, std::cref(file)))
      .and_then([&](const std::string& bytes) { return file.write(bytes); });
}

Result<> export_vrma(const Film& film, const StagedFile& file, const Monitor& monitor) {
  const AnimatedModel& body = film.performers[0].body;
  if (body.model->four_legged)
    monitor.warn(file.name().string() +
                 " is of a body on four legs, so in other programs it suits that avatar alone.");
  return file.write(encode_vrma(*body.model, lone_take(film.performers[0], monitor)));
}

Result<> export_bvh(const Film& film, const StagedFile& file, const Monitor& monitor) {
  const AnimatedModel& body = film.performers[0].body;
  return file.write(encode_bvh(*body.model, lone_take(film.performers[0], monitor)));
}

Result<> export_json(const Film& film, const StagedFile& file, const Monitor& monitor) {
  return motion_of(film.performers[0], monitor).and_then([&](const Performance& motion) {
    return file.write(encode_json(motion, monitor));
  });
}

Result<> export_plan(const Film& film, const StagedFile& file, const Monitor& /*monitor*/) {
  return file.write(film.plan);
}

Result<> write_exports(const Film& film, std::span<const std::filesystem::path> names,
                       const Outputs& outputs, const Monitor& monitor) {
  for (const AnimatedModel& each : film.models)
    if (auto held = check_sinks(names, *each.model); !held) return held;
  auto file = outputs.files().begin();
  for (const std::filesystem::path& name : names) {
    const SinkType& type = *find_sink_type(name);
    const bool one_body = is_numbered(name) || type.holds == SinkType::Holds::performer;
    if (one_body ? film.performers.empty() : type.can_be_numbered() && film.models.empty())
      return fail("cannot write " + name.string() + ": nobody is on stage.",
                  "Write a video or a PNG, or a part of the film that has an actor in it.");
    if (is_numbered(name)) {
      for (const Performer& performer : from_the_left(film))
        if (auto written = type.write(film_of({performer}), *file++, monitor); !written)
          return written;
      continue;
    }
    if (one_body && film.performers.size() > 1) warn_of_left_out(film, name, monitor);
    if (auto written = type.write ? type.write(film, *file, monitor) : Result<>(); !written)
      return written;
    ++file;
  }
  return {};
}

}  // namespace baolero
