#include "baolero/story/story.hpp"

#include <algorithm>
#include <format>

#include "baolero/animate/splice.hpp"
#include "baolero/cast/cast.hpp"
#include "baolero/core/text.hpp"
#include "baolero/formats/actions.hpp"
#include "baolero/language/understand.hpp"
#include "baolero/media/captions.hpp"
#include "baolero/plan/xml.hpp"
#include "baolero/stage/group.hpp"
#include "show.hpp"
#include "story.hpp"
#include "story_text.hpp"
#include "story_voices.hpp"

namespace baolero {
namespace {

Result<Plan> plan_for(const StoryJob& job, std::span<const Action> added, const Monitor& monitor) {
  const StoryText text = classify_text(job);
  if (text == StoryText::plan)
    return load_plan(job.text).transform([&](Plan&& plan) {
      plan.seed = job.seed.value_or(plan.seed);
      return std::move(plan);
    });
  UnderstandOptions options{.seed = job.seed.value_or(0), .models = job.models};
  for (const Action& action : added)
    options.verbs.push_back({action.name, action.words, action.for_two});
  const Result<std::string> message = read_message(job);
  if (!message) return std::unexpected(message.error());
  auto understood = understand(*message, options);
  if (!understood)
    return fail((text == StoryText::message ? "" : job.text + ": ") + understood.error().message,
                understood.error().hint);
  for (const std::string& warning : understood->warnings) monitor.warn(warning);
  return std::move(understood->plan);
}

/// Files get their whole paths, so that the plan can be written to any folder.
void recast(const StoryJob& job, Plan& plan, const Monitor& monitor) {
  const auto settle = [](std::string& name, const std::filesystem::path& folder) {
    std::error_code error;
    if (name.contains('.') || name.contains('/'))
      name = std::filesystem::absolute(folder / name, error).lexically_normal().string();
  };
  const std::filesystem::path folder = plan.file.parent_path();
  settle(plan.scene.set, folder);
  for (CastMember& member : plan.cast) settle(member.avatar, folder);
  for (PlannedProp& prop : plan.props) settle(prop.kind, folder);
  for (PlannedAction& action : plan.actions) settle(action.motion, folder);
  for (std::size_t i = 0; i < job.avatars.size(); ++i) {
    if (i < plan.cast.size())
      settle(plan.cast[i].avatar = job.avatars[i], "");
    else
      monitor.warn("the story has no part for " + job.avatars[i] + ".");
  }
}

/// A motion file, the move of that name, or two of our grooves that the seed picks.
Result<Performance> motion_for(const PlannedAction& action, std::uint32_t seed,
                               const Monitor& monitor) {
  if (action.motion.contains('.'))
    return open_motion(action.motion, {}, monitor).transform([](LoadedMotion&& loaded) {
      return std::move(loaded.performance);
    });
  if (action.motion.empty() && action.name == "motion")
    return fail("the action names no motion.", "Add motion=\"FILE\".");
  std::vector<Performance> fitting;
  std::string names;
  for (const Move& move : own_moves()) {
    if (move.four_legged) continue;
    add_to_list(names, move.name);
    if (action.motion.empty() ? move.role == Role::groove && move.style == "pop"
                              : move.name == action.motion)
      fitting.push_back(move.motion);
  }
  if (fitting.empty())
    return fail("there is no move called \"" + printable(action.motion, '?') + "\".",
                "Name a motion file, or one of " + names + ".");
  const std::size_t first = seed % fitting.size();
  return fitting.size() == 1
             ? fitting[0]
             : splice(std::array{fitting[first], fitting[(first + 5) % fitting.size()]});
}

/// Keeps the part from --start to --end.
Result<> cut_story(Story& story, const ShowOptions& show) {
  auto lead = cut(story.lead, show, "the story");
  if (!lead) return std::unexpected(lead.error());
  story.lead = std::move(*lead);
  const std::size_t count = story.lead.frames.size();
  const std::size_t first =
      std::min<std::size_t>(std::lround(show.start_s * show.fps), story.cameras.size() - count);
  const auto keep = [&](auto& list) {
    list.erase(list.begin(), list.begin() + first);
    list.resize(count);
  };
  keep(story.cameras);
  keep(story.lead_take.frames);
  for (Take& take : story.takes) keep(take.frames);
  for (Utterance& caption : story.captions) caption.start_s -= static_cast<float>(show.start_s);
  return {};
}

Result<> add_captions(Film& film, const Story& story, const Monitor& monitor) {
  return Captioner::create(film.size).transform([&](Captioner&& made) {
    std::string all;
    for (const Utterance& caption : story.captions) all += caption.text;
    if (const std::string lacking = made.missing(all); !lacking.empty())
      monitor.warn("the captions' fonts lack " + lacking + ".");
    film.overlay = [captioner = std::move(made), &story](Image& picture, double time_s) mutable {
      for (const Utterance& caption : story.captions)
        if (const auto since_s = static_cast<float>(time_s - caption.start_s);
            since_s >= 0 && since_s < caption.duration_s)
          captioner.draw(picture, caption.text,
                         ramp(-0.05f, 0.1f, std::min(since_s, caption.duration_s - since_s)));
    };
  });
}

Result<> film_story(const StoryJob& job, const Plan& plan, std::span<const Action> actions,
                    const Monitor& monitor) {
  ShowOptions options = job.show;
  options.avatar = plan.cast[0].avatar;
  options.partners.clear();
  for (const CastMember& member : std::span(plan.cast).subspan(1))
    options.partners.push_back(member.avatar);
  for (const CastMember& member : plan.cast)
    if (const auto made = is_cast_name(member.avatar) && !is_character(member.avatar)
                              ? make_character(member.avatar)
                              : nullptr;
        !made)
      return std::unexpected(error_at(plan, member.line, made.error().message, made.error().hint));
  auto show = Show::cast(options, plain_film(options, job.audio), monitor);
  if (!show) return std::unexpected(show.error());
  if (auto written = show->outputs.write(".xml", [&] { return encode_plan(plan); }); !written)
    return written;

  Film& film = show->film;
  const auto motion = [&](const PlannedAction& action) {
    return motion_for(action, plan.seed, monitor);
  };
  StoryVoices voices(plan, monitor);
  if (auto opened = voices.open(options.voice); !opened) return opened;
  const auto speech = [&](const PlannedAction& action) { return voices.record(action); };
  auto story =
      stage_story(plan, std::move(show->actors), actions,
                  {options.fps, film.size.aspect(), film.backdrop.visible, motion, speech});
  if (!story) return std::unexpected(story.error());
  for (const std::string& warning : story->warnings) monitor.warn(warning);
  if (auto kept = cut_story(*story, options); !kept) return kept;

  std::size_t joints = 0;
  for (const auto& member : story->members) joints += member->skeleton.joints.size();
  if (joints > UINT16_MAX)
    return fail(std::format("the cast, props and set have over {} joints.", UINT16_MAX),
                "Use fewer or simpler avatars.");

  if (auto mixed = voices.add_sound(film, show->outputs, *story); !mixed) return mixed;
  if (film.backdrop.visible) film.backdrop = story->backdrop;
  film.note_feet(story->lead);
  film.cameras = std::move(story->cameras);
  show->group = std::make_shared<const Avatar>(make_group(story->members));
  start_renderers(film, show->outputs, show->group, options.renderer);
  if (film.renderers.valid() && job.captions && !story->captions.empty())
    if (auto added = add_captions(film, *story, monitor); !added) return added;
  return show->outputs.write(".json", [&] { return encode_json(story->lead); })
      .and_then([&] { return show->write_lead(story->lead_take, monitor); })
      .and_then([&] {
        return show->deliver(
            join_takes(story->members, story->takes, std::vector(story->members.size(), Vec3(0))),
            monitor);
      });
}

}  // namespace

Result<Story> stage_message(const std::string& message, const UnderstandOptions& reading,
                            std::span<const std::shared_ptr<const Avatar>> cast,
                            StoryOptions staging, const Monitor& monitor) {
  const auto understood = understand(message, reading);
  if (!understood) return std::unexpected(understood.error());
  for (const std::string& warning : understood->warnings) monitor.warn(warning);
  std::vector<Actor> actors;
  for (const CastMember& member : understood->plan.cast) {
    const auto avatar =
        actors.size() < cast.size() ? cast[actors.size()] : make_character(member.avatar);
    if (!avatar) return std::unexpected(avatar.error());
    actors.emplace_back(*avatar);
  }
  staging.motion = [&](const PlannedAction& action) {
    return motion_for(action, reading.seed, monitor);
  };
  auto story = stage_story(understood->plan, std::move(actors), own_actions(), staging);
  if (story)
    for (const std::string& warning : story->warnings) monitor.warn(warning);
  return story;
}

Result<> run(const StoryJob& job, const Monitor& monitor) {
  if (auto checked = check(job).and_then([&] { return check_text_exists(job); }); !checked)
    return checked;
  if (!job.audio.empty())
    if (const auto sound = SoundReader::open(job.audio); !sound)
      return std::unexpected(sound.error());
  std::vector<Action> actions = own_actions();
  const std::size_t ours = actions.size();
  for (const std::filesystem::path& file : job.actions) {
    auto more = load_actions(file);
    if (!more) return std::unexpected(more.error());
    std::ranges::move(*more, std::back_inserter(actions));
  }
  return plan_for(job, std::span(actions).subspan(ours), monitor).and_then([&](Plan&& plan) {
    recast(job, plan, monitor);
    return film_story(job, plan, actions, monitor);
  });
}

}  // namespace baolero
