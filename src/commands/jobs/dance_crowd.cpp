#include "dance_crowd.hpp"

#include <algorithm>
#include <format>
#include <map>
#include <random>

#include "baolero/animate/liven.hpp"
#include "baolero/core/limits.hpp"
#include "baolero/core/workers.hpp"
#include "baolero/render/crowd_renderer.hpp"
#include "baolero/stage/floor.hpp"

namespace baolero {
namespace {

/// Of all parts together, at a kilobyte each. A longer song has fewer parts.
constexpr double most_crowd_frames = 250'000;
constexpr std::size_t most_crowd_parts = 4;

/// A part that many copies of one avatar share.
struct SharedPart {
  std::shared_ptr<const Performance> part;
  Bounds room;
};

std::size_t count_parts(const DanceJob& job, std::size_t kinds, double shown_s) {
  if (job.together == Together::unison || job.together == Together::mirrored) return 1;
  const auto affordable =
      static_cast<std::size_t>(most_crowd_frames / (kinds * shown_s * motion_fps(job.show) + 1));
  return std::clamp<std::size_t>(std::min<std::size_t>(affordable, job.crowd), 1, most_crowd_parts);
}

/// For each actor, so many parts.
Result<std::vector<SharedPart>> share_parts(const Show& show, const DanceJob& job,
                                            const PartMaker& make_part, std::size_t each,
                                            const Monitor& monitor) {
  const float fps = motion_fps(job.show);
  const bool varied = job.together == Together::varied;
  const bool all_ponies = std::ranges::all_of(show.members, &Avatar::four_legged);
  const std::size_t kinds = show.actors.size();
  std::vector<SharedPart> parts(kinds * each);
  Workers workers;
  for (std::size_t turn = 0; turn < each; ++turn) {
    monitor.progress("Choreographing", turn, each);
    const DancerOptions dancer{fps, job.accent,
                               job.together == Together::canon ? job.together : Together::unison,
                               static_cast<int>(turn), static_cast<int>(each)};
    std::map<bool, Performance> by_body;
    const auto body_of = [&](const Actor& actor) {
      return all_ponies || (varied && actor.avatar().four_legged);
    };
    for (const Actor& actor : show.actors) {
      if (by_body.contains(body_of(actor))) continue;
      auto part = monitor.proceed().and_then(
          [&] { return make_part(body_of(actor), job.seed + (varied ? turn : 0), dancer); });
      if (!part) return std::unexpected(part.error());
      if (!part->clean) breathe(*part);
      by_body[body_of(actor)] = std::move(*part);
    }
    workers.for_each(kinds, [&](std::size_t kind) {
      const Actor& actor = show.actors[kind];
      auto part = std::make_shared<const Performance>(
          fit_performance(actor.avatar(), by_body.at(body_of(actor)), fps));
      parts[kind * each + turn] = {part, room_needed(actor, *part)};
    });
  }
  return parts;
}

Dye choose_dye(std::size_t copy) {
  constexpr auto tints = std::to_array<std::uint32_t>(
      {0xffffff, 0xffd3dc, 0xd5ecff, 0xfff0bd, 0xe6d8ff, 0xd6f5d0, 0xffdcc0});
  // The golden angle keeps any few in a row far apart in hue.
  return {linear_colour(tints[copy % tints.size()]), wrap_angle(2.39996f * copy)};
}

/// Returns each dancer's room in the world.
std::vector<Bounds> gather(Crowd& crowd, const Show& show, const DanceJob& job,
                           std::span<const SharedPart> parts) {
  std::mt19937 random(job.seed);
  const std::size_t kinds = show.actors.size();
  const std::size_t each = parts.size() / kinds;
  const bool varied = job.together == Together::varied;
  std::vector<std::size_t> chosen(job.crowd);
  std::vector<Bounds> rooms;
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    // Each run of so many holds every avatar once, and starts with another.
    const std::size_t kind = chosen[i] =
        i % kinds == 0 ? random() % kinds : (chosen[i - 1] + 1) % kinds;
    const float scale = i < kinds ? 1 : 0.88f + 0.22f * static_cast<float>(random() % 256) / 256;
    crowd.add({.actor = show.actors[kind], .dye = choose_dye(i / kinds)});
    crowd.member(i).actor.controls().place.scale = Vec3(scale);
    // Who dances what depends on the place, so there is room for any part, either way round.
    Bounds& room = rooms.emplace_back();
    for (const SharedPart& shared : parts.subspan(kind * each, each))
      for (const Side side : both_sides)
        for (const Vec3 corner : {shared.room.low, shared.room.high})
          room.add(for_side(side, corner) * scale);
  }
  const std::vector<Vec3> places = fill_floor(rooms, job.seed);
  for (std::size_t i = 0; i < places.size(); ++i) {
    CrowdMember& member = crowd.member(i);
    member.actor.controls().place.translation = places[i];
    // A canon runs out from the front in rings.
    const auto ring = static_cast<std::size_t>(glm::length(places[i]) / 2.5f);
    member.part = parts[chosen[i] * each + (varied ? random() : ring) % each].part;
    const bool flips =
        varied ? random() % 2 == 1 : job.together == Together::mirrored && places[i].x > 0;
    member.mirrored = flips != job.show.mirror;
    rooms[i] = {rooms[i].low + places[i], rooms[i].high + places[i]};
  }
  return rooms;
}

Result<> film_crowd(Show& show, Crowd& crowd, std::span<const Camera> cameras,
                    const Monitor& monitor) {
  Film& film = show.film;
  std::vector<CrowdRenderer> renderers;
  while (std::ssize(renderers) < count_lanes(film, show.outputs)) {
    auto renderer = CrowdRenderer::create(crowd, film.avatar_size, show.options.renderer);
    if (!renderer) return std::unexpected(renderer.error());
    renderers.push_back(std::move(*renderer));
  }
  Reel reel{.fps = show.options.fps, .frames = cameras.size(), .lanes = renderers.size()};
  for (const auto& member : show.members)
    reel.credit += (reel.credit.empty() ? "" : "; ") + credit_line(*member);
  Workers workers;
  std::optional<std::size_t> last;
  const auto advance_to = [&](std::size_t t) {
    View view = view_of(cameras[t], film.avatar_size);
    view.cut = glm::distance(view.eye, cameras[last.value_or(0)].eye) > 1;
    crowd.update((t - last.value_or(0)) / reel.fps, view, workers);
    last = t;
  };
  const bool stepwise = show.outputs.needs_all_frames();
  reel.start = [&](std::size_t lane, std::size_t t) {
    // A shard plays the frames before it too, so that its springs and levels are the whole film's.
    for (std::size_t before = last ? *last + 1 : 0; stepwise && before < t; ++before)
      advance_to(before);
    advance_to(t);
    auto staged = renderers[lane].stage(crowd, cameras[t], film.backdrop_at(t / reel.fps));
    return std::async(std::launch::async,
                      [&renderer = renderers[lane], staged = std::move(staged)] {
                        return staged.and_then([&] { return renderer.draw(); });
                      });
  };
  return shoot(film, show.outputs, reel, monitor);
}

}  // namespace

Result<> check_crowd(const DanceJob& job) {
  if (job.crowd < 0 || job.crowd > limits::max_crowd)
    return fail(std::format("--crowd {} is out of range.", job.crowd),
                std::format("It may be from 1 to {}.", limits::max_crowd));
  for (const std::filesystem::path& output : job.show.outputs)
    if (job.crowd > 0 && !video_kind(output) && extension_of(output) != ".png" &&
        extension_of(output) != ".md5")
      return fail(output.string() + " cannot hold a crowd.",
                  "Give -o an .mp4, .webm, .mov, .gif or .png, or leave out --crowd.");
  return {};
}

Result<> check_crowd(const Show& show) {
  for (std::size_t i = 0; i < show.members.size(); ++i)
    if (!show.members[i]->cutouts.empty())
      return fail((i == 0 ? show.options.avatar : show.options.partners[i - 1]) +
                      " is a 2D figure, and a crowd is made of 3D avatars.",
                  "Give --avatar a 3D one, or leave out --crowd.");
  return {};
}

Result<> present_crowd(Show& show, const DanceJob& job, const PartMaker& make_part, double shown_s,
                       const Monitor& monitor) {
  const auto parts =
      share_parts(show, job, make_part, count_parts(job, show.actors.size(), shown_s), monitor);
  if (!parts) return std::unexpected(parts.error());
  Crowd crowd({.by_size = true});
  const std::vector<Bounds> rooms = gather(crowd, show, job, *parts);
  const double fps = job.show.fps;
  auto cameras = plan_floor_camera(
      rooms, show.film.shots, std::max(1L, std::lround(parts->front().part->duration_s() * fps)),
      fps, show.film.avatar_size.aspect(), job.cuts && job.show.background.empty());
  for (Camera& camera : cameras) camera = orbit_round(camera, job.show.orbit);
  return film_crowd(show, crowd, cameras, monitor).and_then([&] {
    return show.outputs.commit(monitor);
  });
}

}  // namespace baolero
