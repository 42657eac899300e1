#include "arguments.hpp"

#include "baolero/jobs/choices.hpp"
#include "completions.hpp"
#include "flags.hpp"

namespace baolero::cli {
namespace {

void add_flags(CLI::App& command, CaptureJob& job) {
  command.add_option("video", job.video, "The video of the dance")->required()->type_name("");
  add_film_options(command, job.show);
  add_tracking(command, job.tracker);
  command
      .add_option_function<std::string>(
          "--follow",
          [&job](const std::string& text) {
            std::vector<double> numbers = parse_numbers("--follow", text, 2, "0.3,0.5,2");
            numbers.resize(3);
            job.follow = {Vec2(numbers[0], numbers[1]), numbers[2]};
          },
          "Follow the person at this place, from 0 to 1 across and down, at this second")
      ->type_name("X,Y,S")
      ->excludes("--person");
  command.add_flag("--compare", job.compare, "Show the source and its landmarks beside the avatar");
  command.add_flag("--sync", job.sync, "Nudge the dance onto the beats of its music, with accents");
  add_models(command, job.tracker.models);
}

void add_flags(CLI::App& command, PlayJob& job) {
  command.add_option("motion", job.motions, "BVH, VRMA, glTF, GLB, FBX, TRC or JSON files")
      ->required()
      ->type_name("");
  add_film_options(command, job.show);
  command.add_option("--audio", job.audio, "Sound to go with it")->type_name("SONG");
  command.add_flag("--sync", job.sync, "Fit the motion to the tempo of --audio, with accents");
  add_models(command, job.models);
  add_motion_options(command, job.clip, job.motion_map);
  command
      .add_option("--turn", job.turn,
                  "Turn it to the left (default: 180 if it faces away, or else 0)")
      ->type_name("DEGREES");
}

void add_flags(CLI::App& command, DanceJob& job) {
  command.add_option("song", job.song, "Any file with sound")->required()->type_name("");
  add_film_options(command, job.show);
  add_moves(command, job.moves, job.seed);
  command.add_option("--accent", job.accent, "The amplitude on a strong beat; 1 for none")
      ->type_name("N")
      ->capture_default_str();
  add_choice(command, "--together", job.together,
             {{"varied", Together::varied},
              {"unison", Together::unison},
              {"mirrored", Together::mirrored},
              {"canon", Together::canon}},
             "How a group dances: varied (default), unison, mirrored or canon");
  command.add_option("--crowd", job.crowd, "Fill the floor with so many dancers")
      ->type_name("N")
      ->check(CLI::Range(1, limits::max_crowd).description(""));
  command.add_flag_callback("--no-cuts", [&job] { job.cuts = false; }, "Keep to one shot");
  command.add_flag_callback("--no-lights", [&job] { job.lights = false; }, "Keep the light steady");
  add_models(command, job.models);
}

void add_flags(CLI::App& command, StoryJob& job) {
  command
      .add_option("text", job.text,
                  "A message in Chinese or English, a .txt file of one, or an .xml plan")
      ->required()
      ->type_name("");
  add_film_options(command, job.show);
  for (const char* flag : {"--mirror", "--framing"})
    command.remove_option(command.get_option(flag));
  command.get_option("--avatar")
      ->description("bun, pony, boy, girl, mei or a file; repeat it for each of the cast in turn");
  command.get_option("--output")
      ->description("A video, picture or motion file, or the plan as .xml; repeat it for more");
  command.add_flag("--message", job.literal,
                   "The text is a message, even if it looks like a file's name");
  command.add_option("--seed", job.seed, "Each gives another staging")->type_name("N");
  command.add_option("--actions", job.actions, "JSON of your own actions; repeat it for more")
      ->type_name("FILE")
      ->allow_extra_args(false);
  command.add_option("--audio", job.audio, "Sound to go with it")->type_name("SONG");
  command.add_flag_callback(
      "--no-captions", [&job] { job.captions = false; }, "Leave the words out of the picture");
  add_voice(command, job.show.voice);
  add_models(command, job.models);
}

void add_flags(CLI::App& command, ScriptJob& job) {
  command.add_option("script", job.script, "A Lua file")->required()->type_name("");
  command
      .add_option("arguments", job.arguments, "Words for the script, and files that it may read")
      ->type_name("");
  add_film_options(command, job.show);
  for (const char* flag :
       {"--avatar", "--bone-map", "--outfit", "--expression", "--mirror", "--orbit"})
    command.remove_option(command.get_option(flag));
  command.get_option("-o")->description(
      "An .mp4, .webm, .mov, .gif or .png to write; repeat it for more");
  add_voice(command, job.show.voice);
  add_models(command, job.models);
}

void add_flags(CLI::App& command, PackJob& job) {
  command.add_option("avatar", job.avatar, "A file, or one of our cast")->required()->type_name("");
  command.add_option("--for", job.profile, "web, mobile, desktop, vr, or a profile's file")
      ->required()
      ->type_name("NAME|FILE");
  command.add_option("--motion", job.motions, "Motion to go with it; repeat it for more")
      ->type_name("FILE")
      ->allow_extra_args(false);
  command
      .add_option("--tolerance", job.tolerance_mm,
                  "How far the motion may move the skin, in millimetres")
      ->type_name("MM");
  add_outputs(command, job.outputs, "A .glb or .vrm to write, or a .bclip of the motion alone");
  add_overwrite(command);
  add_outfits(command, job.outfits);
  add_bone_map(command, job.bone_map);
  command.add_flag("--json", job.json, "Print the report as JSON");
}

void add_flags(CLI::App& command, LearnJob& job) {
  command.add_option("file", job.clips, "Videos or motion files")->required()->type_name("");
  command.add_option("--moves", job.moves, "The folder to add them to")
      ->required()
      ->type_name("DIR");
  add_person(command, job.tracker);
  add_motion_options(command, job.clip, job.motion_map);
  add_models(command, job.tracker.models);
}

void add_flags(CLI::App& command, BeatsJob& job) {
  command.add_option("song", job.songs, "Any files with sound")->required()->type_name("");
  command.add_option("--out-dir", job.out_dir, "Write NAME.beats or NAME.json for each song here")
      ->type_name("DIR");
  add_overwrite(command);
  command.add_flag("--live", job.listening.live, "Foretell each beat, and never look ahead");
  command.add_flag("--json", job.json, "Give JSON, with tempo, strengths, sections and mood");
  add_models(command, job.listening.models);
}

void add_flags(CLI::App& command, LiveJob& job) {
  command
      .add_option(
          "--from", job.sources,
          "camera (default), mic, udp:PORT, vmc:PORT, stream:PORT or a file; repeat it for more")
      ->type_name("SOURCE")
      ->allow_extra_args(false);
  command
      .add_option("--to", job.sinks,
                  "window (default), web:PORT, vmc:HOST:PORT, stream:HOST:PORT or a file; repeat "
                  "it for more")
      ->type_name("SINK")
      ->allow_extra_args(false);
  add_show_options(command, job.show);
  for (const char* flag : {"--start", "--sheet"}) command.remove_option(command.get_option(flag));
  command.get_option("--output")->description("A video or motion file to record, as with --to");
  add_tracking(command, job.tracker);
  command.add_flag("--dance", job.dance, "Dance to the sound, in place of lip-sync");
  add_moves(command, job.moves, job.seed);
  command.add_option("--latency", job.latency_ms, "Dance so much sooner")->type_name("MS");
  command
      .add_option("--settings", job.settings,
                  "JSON of smoothing, keys and gestures, which is read again when it changes")
      ->type_name("FILE");
  command.add_flag("--calibrate", job.calibrate, "Calibrate afresh");
  command.add_option("--calibration", job.calibration, "Where the calibration is remembered")
      ->type_name("FILE");
  command
      .add_flag_callback(
          "--seated", [&job] { job.seated = true; }, "Rest the legs (default: found out)")
      ->excludes(command.add_flag_callback(
          "--standing", [&job] { job.seated = false; }, "Track the legs"));
  command.add_flag("--loop", job.loop, "Start a file again at its end");
  command.add_flag("--show-camera", job.show_camera, "Put the camera's own picture in a corner");
  command.add_flag("--vrm1-names", job.vrm1_names,
                   "Send expressions over VMC by their VRM 1.0 names");
  command.add_flag("--vmc-normalised", job.vmc_normalised,
                   "Send normalised bones over VMC, for a receiver with another model");
  add_models(command, job.tracker.models);
}

void add_flags(CLI::App& command, DemoJob& job) {
  add_film_options(command, job.show);
  add_models(command, job.models);
}

void add_flags(CLI::App& command, MakeJob& job) {
  command.add_option("character", job.character, "bun, pony, boy or girl")
      ->required()
      ->type_name("");
  add_outputs(command, job.outputs, "A .vrm or .glb to write (default: both, under its name)");
  add_overwrite(command);
  command.add_option("--look", job.look, "JSON that changes its colours and proportions")
      ->type_name("FILE");
  add_outfits(command, job.outfits);
}

void add_flags(CLI::App& command, InspectJob& job) {
  command.add_option("file", job.avatar, "An avatar or a motion file")->required()->type_name("");
  command.add_flag("--json", job.json, "Print it as JSON");
  add_bone_map(command, job.bone_map);
  add_backends(command, job.backends);
}

void add_flags(CLI::App& command, StudioJob& job) {
  command.add_option("--folder", job.folder, "The work folder (default: ~/Baolero)")
      ->type_name("DIR");
  command.add_option("--port", job.port, "The port on loopback (default: any that is free)")
      ->type_name("N")
      ->check(CLI::Range(0, UINT16_MAX).description(""));
  command.add_option("--max-upload", job.max_upload_mib, "The largest file to take")
      ->type_name("MIB")
      ->capture_default_str()
      ->check(CLI::Range(1, 1 << 20).description(""));
  command.add_flag_callback(
      "--no-browser", [&job] { job.open_browser = false; }, "Only print the address");
}

void add_flags(CLI::App& command, BatchJob& job) {
  command
      .add_option("file", job.file,
                  R"(A line for each: {"args": ["dance", "a.mp3", "-o", "a.mp4"]})")
      ->required()
      ->type_name("");
  command
      .add_option("-j,--jobs", job.at_once,
                  "How many run at once (default: half the cores, at least 2)")
      ->type_name("N");
  command.add_flag("--slurm", job.slurm, "Run them on a Slurm cluster that shares this folder");
  command
      .add_option("--sbatch", job.sbatch,
                  "For sbatch, as in --sbatch=--partition=big; repeat it for more")
      ->type_name("ARGUMENT")
      ->allow_extra_args(false);
  command
      .add_option("--shard-seconds", job.shard_s,
                  "Split longer films into shards (default: 30 on Slurm, and never here)")
      ->type_name("S");
  command
      .add_option("--retries", job.retries,
                  "More tries for a shard that fails, or a job that is killed")
      ->type_name("N")
      ->capture_default_str();
  command.add_flag("--force", job.force, "Make again what is finished");
  command
      .add_option("--state", job.state,
                  "Where it keeps its records (default: NAME.batch beside the file)")
      ->type_name("DIR");
}

void add_flags(CLI::App& command, DoctorJob& job) { add_models(command, job.models); }

struct Completions {
  std::string shell;
};

void add_flags(CLI::App& command, Completions& job) {
  command.add_option("shell", job.shell, "Which shell's")
      ->required()
      ->type_name("bash|zsh|fish")
      ->check(CLI::IsMember({"bash", "zsh", "fish"}).description(""));
}

std::string default_type(const ShowOptions& show) {
  return show.background == "none" ? ".webm" : ".mp4";
}

/// Gives a job's outputs these names, unless -o has named any.
void name_by_default(const CLI::App& command, auto& options,
                     std::vector<std::filesystem::path> names) {
  if (!options.outputs.empty()) return;
  options.outputs = std::move(names);
  options.if_taken = if_taken_by_default(command);
}

void write_by_default(const CLI::App& command, ShowOptions& show, const std::string& stem) {
  name_by_default(command, show, {stem + default_type(show)});
}

/// With no output, a video is named after the source and the avatar.
void name_output(const CLI::App& command, ShowOptions& show, const std::filesystem::path& source) {
  write_by_default(
      command, show,
      source.stem().string() + "-" + std::filesystem::path(show.avatar).stem().string());
}

/// Unless --avatar has named any.
void cast_everyone(const CLI::App& command, ShowOptions& show) {
  if (command.count("--avatar") == 0) show.partners = {"girl", "boy", "pony"};
}

// Each fills in what the arguments left out.
void fill_in(const CLI::App& /*command*/, auto& /*job*/) {}
void fill_in(const CLI::App& command, CaptureJob& job) {
  name_output(command, job.show, job.video);
}
void fill_in(const CLI::App& command, PlayJob& job) {
  name_output(command, job.show, job.motions.front());
}
void fill_in(const CLI::App& command, ScriptJob& job) {
  write_by_default(command, job.show, job.script.stem());
}

void fill_in(const CLI::App& command, DanceJob& job) {
  if (job.crowd > 0) cast_everyone(command, job.show);
  name_output(command, job.show, job.song);
}

void fill_in(const CLI::App& command, StoryJob& job) {
  job.avatars = command.get_option("--avatar")->results();
  write_by_default(command, job.show, "story");
}

void fill_in(const CLI::App& command, LiveJob& job) {
  if (command.count("--to") == 0 && !job.show.outputs.empty()) job.sinks.clear();
}

void fill_in(const CLI::App& command, PackJob& job) {
  const auto stem = [](const std::filesystem::path& name) { return name.stem().string(); };
  name_by_default(command, job, {stem(job.avatar) + "-" + stem(job.profile) + ".glb"});
}

void fill_in(const CLI::App& command, DemoJob& job) {
  cast_everyone(command, job.show);
  write_by_default(command, job.show, "demo");
}

void fill_in(const CLI::App& command, MakeJob& job) {
  name_by_default(command, job, {job.character + ".vrm", job.character + ".glb"});
}

void fill_in(const CLI::App& command, BeatsJob& job) {
  job.if_taken = if_taken_by_default(command);
}

FlagGrammar describe_flag(const CLI::Option& option) {
  FlagGrammar flag{.help = option.get_description(),
                   .takes_value = option.get_items_expected_min() > 0};
  for (const std::string& name : option.get_snames()) flag.names.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) flag.names.push_back("--" + name);
  if (!flag.takes_value) return flag;
  const std::map<std::string, std::vector<std::string>> names{
      {"--avatar", {"bun", "pony", "boy", "girl", "mei"}},
      {"character", {"bun", "pony", "boy", "girl"}},
      {"--outfit", item_names()},
      {"--for", {"web", "mobile", "desktop", "vr"}},
      {"--from", {"camera", "mic"}},
      {"--to", {"window"}}};
  if (const auto known = names.find(option.get_name()); known != names.end())
    flag.words = known->second;
  const std::string type = option.get_type_name();
  flag.takes_files = type.empty() && flag.words.empty();
  for (const std::string& word : CLI::detail::split(type.substr(0, type.find(':')), '|')) {
    flag.takes_files |=
        std::ranges::contains(std::array{"FILE", "DIR", "SONG", "SOURCE", "SINK"}, word);
    if (!word.empty() && word == lower_case(word)) flag.words.push_back(word);
  }
  return flag;
}

std::vector<CommandGrammar> describe_commands();

/// Gives the command, once its arguments are parsed.
using CommandBuilder = std::function<Result<Command>()>;

template <class Job>
CommandBuilder add_command(CLI::App& command) {
  const auto job = std::make_shared<Job>();
  add_flags(command, *job);
  return [&command, job]() -> Result<Command> {
    fill_in(command, *job);
    if constexpr (std::is_same_v<Job, Completions>)
      return Printout{completion_script(job->shell, describe_commands())};
    else if constexpr (requires { check(*job); })
      return check(*job).transform([&] { return Command(*job); });
    else
      return *job;
  };
}

struct Subcommand {
  const char* name;
  const char* help;
  CommandBuilder (*add)(CLI::App&);
};

constexpr std::array verbs{
    Subcommand{"capture", "Copy the dancer in a video onto an avatar", add_command<CaptureJob>},
    Subcommand{"play", "Have an avatar perform motion files, one after another",
               add_command<PlayJob>},
    Subcommand{"dance", "Choreograph a dance to a song", add_command<DanceJob>},
    Subcommand{"story", "Make a short film of a message", add_command<StoryJob>},
    Subcommand{"run", "Run a scene script", add_command<ScriptJob>},
    Subcommand{"pack", "Make an avatar small and cheap for a platform", add_command<PackJob>},
    Subcommand{"learn", "Cut dances into moves that dance can use", add_command<LearnJob>},
    Subcommand{"beats", "Find the beats and bars of songs", add_command<BeatsJob>},
    Subcommand{"live", "Drive an avatar as it happens, into OBS or elsewhere",
               add_command<LiveJob>},
    Subcommand{"demo", "Have our cast dance to our own music, into demo.mp4", add_command<DemoJob>},
    Subcommand{"make", "Write a character of ours as VRM 1.0 and GLB", add_command<MakeJob>},
    Subcommand{"inspect", "Say what a file holds and what is wrong with it",
               add_command<InspectJob>},
    Subcommand{"studio", "Open a page that does all this with no terminal", add_command<StudioJob>},
    Subcommand{"batch", "Run many jobs, here or on a Slurm cluster", add_command<BatchJob>},
    Subcommand{"doctor", "Check the GPU, models, codecs and devices", add_command<DoctorJob>},
    Subcommand{"completions", "Print a shell's completions", add_command<Completions>},
};

std::vector<CommandGrammar> describe_commands() {
  std::vector<CommandGrammar> commands;
  for (const Subcommand& verb : verbs) {
    CLI::App command;
    const CommandBuilder kept = verb.add(command);
    commands.emplace_back(verb.name, verb.help);
    for (const CLI::Option* option : command.get_options())
      commands.back().flags.push_back(describe_flag(*option));
  }
  return commands;
}

}  // namespace

Result<Command> parse_arguments(std::span<const std::string> arguments) {
  CLI::App app("Baolero makes a character perform.", "baolero");
  app.set_version_flag("--version", "baolero " BAOLERO_VERSION);
  app.require_subcommand(0, 1);
  // A batch reads a hundred thousand commands, so only the one that is named is set up.
  const bool named =
      !arguments.empty() && std::ranges::contains(verbs, arguments[0], &Subcommand::name);
  std::map<const CLI::App*, CommandBuilder> finishers;
  for (const Subcommand& verb : verbs)
    if (!named || verb.name == arguments[0]) {
      CLI::App* command = app.add_subcommand(verb.name, verb.help);
      finishers[command] = verb.add(*command);
    }
  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForVersion&) {
    return Printout{app.version() + "\n"};
  } catch (const CLI::Success&) {
    return Printout{app.help()};
  } catch (const CLI::ParseError& error) {
    return fail(error.what(), "See `baolero " + (named ? arguments[0] + " " : "") + "--help`.");
  }
  const auto commands = app.get_subcommands();
  return commands.empty() ? fail("no command was given.", "See `baolero --help`.")
                          : finishers.at(commands.front())();
}

}  // namespace baolero::cli
