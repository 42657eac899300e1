#include "baolero/jobs/job_files.hpp"

#include "baolero/formats/actions.hpp"
#include "baolero/plan/xml.hpp"
#include "baolero/platform/file_ledger.hpp"
#include "baolero/platform/paths.hpp"
#include "endpoints.hpp"
#include "show.hpp"
#include "story_text.hpp"
#include "wardrobe.hpp"

namespace baolero {
namespace {

using InputKind = InputFile::Kind;

void add_input(JobFiles& files, const std::filesystem::path& path,
               InputKind kind = InputKind::plain) {
  if (!path.empty()) files.inputs.emplace_back(path, kind);
}

void add_inputs(JobFiles& files, const auto& paths, InputKind kind = InputKind::plain) {
  for (const auto& path : paths) add_input(files, path, kind);
}

void add_backend_inputs(JobFiles& files, const BackendOptions& backends) {
  add_input(files, backends.cubism_core);
  add_inputs(files, backends.plugins);
}

JobFiles show_files(const ShowOptions& show) {
  JobFiles files{.outputs = show.outputs, .if_taken = show.if_taken};
  std::vector<std::string> avatars = show.partners;
  avatars.push_back(show.avatar);
  add_inputs(files, avatars, InputKind::model);
  for (const std::filesystem::path& outfit : show.outfits)
    add_input(files, split_wearer(outfit, avatars).second, InputKind::outfit);
  add_inputs(files, std::array{show.bone_map, std::filesystem::path(show.background)});
  add_backend_inputs(files, show.backends);
  return files;
}

std::vector<InputFile> files_in_plan(const Plan& plan) {
  JobFiles files;
  const auto add = [&](const std::string& name, InputKind kind) {
    if (!name.empty()) add_input(files, plan.file.parent_path() / name, kind);
  };
  add(plan.scene.set, InputKind::model);
  for (const CastMember& member : plan.cast) add(member.avatar, InputKind::model);
  for (const PlannedProp& prop : plan.props) add(prop.kind, InputKind::model);
  for (const PlannedAction& action : plan.actions) add(action.motion, InputKind::plain);
  return files.inputs;
}

std::vector<InputFile> files_in_actions(std::span<const Action> actions,
                                        const std::filesystem::path& folder) {
  JobFiles files;
  const auto add = [&](const std::string& prop) {
    if (!prop.empty()) add_input(files, folder / prop, InputKind::model);
  };
  for (const Action& action : actions) {
    for (const std::string& prop : action.props) add(prop);
    for (const auto& [prop, used] : action.swaps) add(used);
  }
  return files.inputs;
}

InputFile folder_of(const InputFile& input) { return {real_path(input.path.parent_path())}; }

/// What a model or an outfit reads as it loads. If it fails to load, the rest are not known.
std::vector<InputFile> files_loaded_with(const InputFile& input) {
  const FileLedger trial;
  const bool loaded = input.kind == InputKind::outfit ? open_items(input.path).has_value()
                                                      : open_avatar(input.path, {}).has_value();
  std::vector<InputFile> named;
  for (const FileStamp& read : trial.read()) named.emplace_back(read.path);
  if (!loaded) named.push_back(folder_of(input));
  return named;
}

bool is_plain_file(const std::filesystem::path& path) {
  std::error_code error;
  return std::filesystem::is_regular_file(path, error);
}

}  // namespace

JobFiles list_files(const CaptureJob& job) {
  JobFiles files = show_files(job.show);
  add_input(files, job.video);
  return files;
}

JobFiles list_files(const DemoJob& job) { return show_files(job.show); }

JobFiles list_files(const PlayJob& job) {
  JobFiles files = show_files(job.show);
  add_inputs(files, job.motions);
  add_inputs(files, std::array{job.motion_map, job.audio});
  return files;
}

JobFiles list_files(const DanceJob& job) {
  JobFiles files = show_files(job.show);
  add_inputs(files, std::array{job.song, job.moves});
  return files;
}

JobFiles list_files(const StoryJob& job) {
  JobFiles files = show_files(job.show);
  const StoryText text = classify_text(job);
  if (text != StoryText::message)
    add_input(files, job.text, text == StoryText::plan ? InputKind::plan : InputKind::plain);
  const std::filesystem::path plan = text == StoryText::plan ? job.text : "";
  for (const std::filesystem::path& actions : job.actions)
    files.inputs.emplace_back(actions, InputKind::actions, plan.parent_path());
  add_input(files, job.audio);
  return files;
}

JobFiles list_files(const ScriptJob& job) {
  JobFiles files = show_files(job.show);
  add_input(files, job.script, InputKind::script);
  for (const std::string& argument : job.arguments)
    add_input(files, argument,
              extension_of(argument) == ".json" ? InputKind::outfit : InputKind::model);
  return files;
}

JobFiles list_files(const LiveJob& job) {
  JobFiles files = show_files(job.show);
  const Endpoints ends = parse_endpoints(job).value_or(Endpoints());
  files.outputs = ends.recordings;
  for (const Endpoint& source : ends.sources)
    if (source.kind == Endpoint::Kind::file) add_input(files, source.name);
  add_inputs(files, std::array{job.moves, job.settings});
  if (!job.calibration.empty()) files.updated = {job.calibration};
  return files;
}

JobFiles list_files(const LearnJob& job) {
  JobFiles files{.updated = {job.moves}};
  add_inputs(files, job.clips);
  add_input(files, job.motion_map);
  return files;
}

JobFiles list_files(const MakeJob& job) {
  JobFiles files{.outputs = job.outputs, .if_taken = job.if_taken};
  add_input(files, job.look);
  add_inputs(files, job.outfits, InputKind::outfit);
  return files;
}

JobFiles list_files(const PackJob& job) {
  JobFiles files{.outputs = job.outputs, .if_taken = job.if_taken};
  add_input(files, job.avatar, InputKind::model);
  add_inputs(files, job.outfits, InputKind::outfit);
  add_inputs(files, job.motions);
  add_inputs(files, std::array{std::filesystem::path(job.profile), job.bone_map});
  return files;
}

JobFiles list_files(const InspectJob& job) {
  JobFiles files;
  add_input(files, job.avatar, InputKind::model);
  add_input(files, job.bone_map);
  add_backend_inputs(files, job.backends);
  return files;
}

JobFiles list_files(const BeatsJob& job) {
  JobFiles files{.if_taken = job.if_taken};
  add_inputs(files, job.songs);
  for (const std::filesystem::path& song : job.songs)
    if (!job.out_dir.empty()) files.outputs.push_back(beats_file(job, song));
  return files;
}

std::vector<InputFile> files_named_by(const InputFile& input) {
  if (input.kind == InputKind::plain || !is_plain_file(input.path)) return {};
  if (input.kind == InputKind::script) return {folder_of(input)};
  // A plan or a file of actions that cannot be read ends its job before anything else is read.
  if (input.kind == InputKind::plan)
    return load_plan(input.path).transform(files_in_plan).value_or(std::vector<InputFile>());
  if (input.kind == InputKind::actions)
    return files_in_actions(load_actions(input.path).value_or(std::vector<Action>()),
                            input.props_folder);
  return files_loaded_with(input);
}

void note_inputs(const JobFiles& files) {
  // Many of the names may be those of our own cast, props and colours.
  const auto note = [](const InputFile& input) {
    if (is_plain_file(input.path)) note_read(input.path);
  };
  for (const InputFile& input : files.inputs) {
    note(input);
    if (input.kind == InputKind::plan || input.kind == InputKind::actions)
      std::ranges::for_each(files_named_by(input), note);
  }
  std::ranges::for_each(files.updated, note_read);
}

}  // namespace baolero
