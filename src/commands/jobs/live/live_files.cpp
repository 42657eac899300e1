#include "live_files.hpp"

#include "baolero/core/text.hpp"
#include "baolero/platform/paths.hpp"

namespace baolero {
namespace {

/// A video is of somebody else, or from another day, so only a device's calibration is remembered.
std::filesystem::path usual_calibration_path(const Endpoints& ends) {
  const auto source = std::ranges::find_if(ends.sources, [](const Endpoint& end) {
    return end.kind == Endpoint::Kind::camera || end.kind == Endpoint::Kind::udp;
  });
  const std::filesystem::path configuration = environment_value("XDG_CONFIG_HOME");
  const std::filesystem::path home = environment_value("HOME");
  if (source == ends.sources.end() || (configuration.empty() && home.empty())) return {};
  return (configuration.empty() ? home / ".config" : configuration) / "baolero" /
         (source->kind == Endpoint::Kind::udp ? "calibration-udp.json" : "calibration-camera.json");
}

}  // namespace

SettingsFile::SettingsFile(std::filesystem::path path, const Avatar& avatar,
                           std::span<const Move> moves)
    : path_(std::move(path)) {
  for (const Expression& expression : avatar.expressions) expressions_.push_back(expression.name);
  for (const Move& move : moves) moves_.push_back(move.name);
}

std::pair<std::filesystem::file_time_type, std::uintmax_t> SettingsFile::stamp() const {
  std::error_code error;
  return {std::filesystem::last_write_time(path_, error), std::filesystem::file_size(path_, error)};
}

Result<LiveSettings> SettingsFile::read() {
  read_ = stamp();
  auto settings = load_live_settings(path_);
  if (!settings) return settings;
  std::vector<Reaction> reactions(settings->gestures.values.begin(),
                                  settings->gestures.values.end());
  for (const auto& [key, reaction] : settings->keys) reactions.push_back(reaction);
  for (const Reaction& reaction : reactions)
    for (const auto& [what, name, known] :
         {std::tuple("expression", &reaction.expression, &expressions_),
          {"move", &reaction.move, &moves_}}) {
      if (name->empty() || std::ranges::contains(*known, *name)) continue;
      std::string list;
      for (const std::string& each : *known) add_to_list(list, each);
      return fail(path_.string() + " names the " + what + " \"" + *name + "\", and there is none.",
                  "There are: " + list + ".");
    }
  return settings;
}

void SettingsFile::refresh(Session& session, const Monitor& monitor) {
  if (path_.empty() || stamp() == read_) return;
  if (auto settings = read())
    session.configure(std::move(*settings));
  else
    monitor.warn(settings.error().message + " The settings stay as they were.");
}

CalibrationFile::CalibrationFile(const LiveJob& job, const Endpoints& ends, const Monitor& monitor)
    : path_(job.calibration.empty() ? usual_calibration_path(ends) : job.calibration) {
  if (std::error_code error; !std::filesystem::exists(path_, error)) return;
  const auto read = load_calibration(path_);
  if (!read) {
    monitor.warn(read.error().message +
                 " It is left alone, and this calibration is not remembered.");
    path_.clear();
    return;
  }
  // What was usual in a chair is not so on foot.
  const bool sat = read->contains("seated") && read->at("seated") > 0.5f;
  if (!job.calibrate && job.seated.value_or(sat) == sat) known_ = *read;
}

void CalibrationFile::keep(const Calibration& calibration, const Monitor& monitor) {
  if (path_.empty() || !calibration.contains("torso") || calibration == known_) return;
  known_ = calibration;
  std::error_code error;
  std::filesystem::create_directories(path_.parent_path(), error);
  if (const Result<> saved = save_file(path_, encode_calibration(known_)); !saved) {
    monitor.warn(saved.error().message + " This calibration is not remembered.");
    path_.clear();
  }
}

}  // namespace baolero
