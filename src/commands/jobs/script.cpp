#include "baolero/jobs/script.hpp"

#include "baolero/capture/solve.hpp"
#include "baolero/cast/cast.hpp"
#include "baolero/core/text.hpp"
#include "baolero/jobs/cache.hpp"
#include "baolero/media/sound_reader.hpp"
#include "baolero/music/tune.hpp"
#include "baolero/platform/file_ledger.hpp"
#include "script_film.hpp"
#include "shards.hpp"
#include "show.hpp"
#include "story.hpp"
#include "wardrobe.hpp"

namespace baolero {
namespace {

Result<Performance> capture_for_script(const ScriptJob& job, const std::filesystem::path& path,
                                       double start_s, double end_s, int person,
                                       const Monitor& monitor) {
  TrackOptions options{.start_s = start_s, .end_s = end_s, .fps = motion_fps(job.show)};
  if (!job.models.empty()) options.tracker.models = job.models;
  options.tracker.person = person;
  return VideoReader::open(path, start_s)
      .and_then(
          [&](VideoReader&& video) { return track_once(job.show.cache, video, options, monitor); })
      .transform([&](const LandmarkTrack& track) {
        return solve_motion(track, motion_fps(job.show)).performance;
      });
}

ScriptSources sources_for(const ScriptJob& job, float aspect, const Monitor& monitor) {
  const auto unknown = [](const char* kind, const std::string& name,
                          const std::vector<std::string>& known) {
    return fail(std::format("there is no {} called \"{}\".", kind, printable(name, '?')),
                suggest(name, known));
  };
  return {
      .avatar =
          [&](const std::string& name) {
            if (!name.contains('/')) return make_character(name);
            return open_avatar(name, {}, job.show.backends).transform([&](LoadedAvatar&& loaded) {
              pass_on(loaded.warnings, name, monitor);
              return loaded.avatar;
            });
          },
      .items = [unknown](const std::string& name) -> Result<std::vector<SharedItem>> {
        if (name.contains('/') || std::ranges::contains(item_names(), name))
          return open_items(name);
        return unknown("item", name, item_names());
      },
      .sound = [unknown](const std::string& name) -> Result<SoundFile> {
        if (name == "demo") return keep_sound(demo_tune_wav());
        if (!name.contains('/')) return unknown("sound", name, {"demo"});
        return cue_sound(name).transform([](const SoundCue& cue) { return cue.file; });
      },
      .capture =
          [&](const std::filesystem::path& path, double start_s, double end_s, int person) {
            return capture_for_script(job, path, start_s, end_s, person, monitor);
          },
      .story =
          [&, aspect](const std::string& message, std::uint32_t seed,
                      const std::vector<std::shared_ptr<const Avatar>>& cast) {
            return stage_message(message, {.seed = seed, .models = job.models}, cast,
                                 {job.show.fps, aspect}, monitor);
          },
      .print = job.print};
}

}  // namespace

Result<> run(const ScriptJob& job, const Monitor& monitor) {
  const ShowOptions& show = job.show;
  // A name that cannot be written is told before the script is played.
  if (auto checked = check(job).and_then([&] { return stage_outputs(show); }); !checked)
    return std::unexpected(checked.error());
  const Size size = show.size.value_or(landscape);
  const ScriptOptions options{.arguments = job.arguments,
                              .fps = show.fps,
                              .aspect = size.aspect(),
                              .start_s = show.start_s,
                              .end_s = show.end_s,
                              .background = show.background,
                              .wind_m_s = show.wind_m_s,
                              .framing = show.framing.value_or(Framing::whole),
                              .voice = show.voice,
                              .models = job.models};
  auto footage =
      play_script(job.script, options, sources_for(job, size.aspect(), monitor), monitor);
  if (!footage) return std::unexpected(footage.error());
  std::ranges::for_each(footage->inputs, note_read);
  return stage_outputs(show).and_then([&](Outputs&& outputs) {
    return film_footage(*footage, show, outputs, monitor).and_then([&] {
      return outputs.commit(monitor);
    });
  });
}

}  // namespace baolero
