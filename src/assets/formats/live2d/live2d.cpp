#include "live2d.hpp"

#include <algorithm>

#include "figure/figure_loaders.hpp"

namespace baolero::loading {

bool name_ends(const std::filesystem::path& path, std::string_view ending) {
  return lower_case(path.filename().string()).ends_with(ending);
}

std::string bare_name(const std::filesystem::path& path) {
  return (name_ends(path, "3.json") ? path.stem() : path).stem().string();
}

std::vector<std::filesystem::path> files_ending(const std::filesystem::path& folder,
                                                std::string_view ending) {
  std::vector<std::filesystem::path> found;
  std::error_code error;
  std::filesystem::directory_iterator entry(folder.empty() ? "." : folder, error);
  for (; !error && entry != decltype(entry)(); entry.increment(error))
    // macOS leaves a hidden twin of each file in an archive.
    if (const auto name = entry->path().filename();
        name_ends(name, ending) && !name.native().starts_with('.'))
      found.push_back(folder / name);
  std::ranges::sort(found);
  return found;
}

std::optional<int> Live2dIds::find(const std::string& name) const {
  const auto found = parameters.find(name);
  return found == parameters.end() ? std::nullopt : std::optional(found->second);
}

namespace {

class Live2dReader {
 public:
  explicit Live2dReader(std::filesystem::path path) : path_(std::move(path)) {}

  BackendFigure read(const std::shared_ptr<const CubismCore>& core, const Field& root) {
    const Field files = root["FileReferences"];
    if (!files["Moc"]) files["Moc"].refuse("is missing");
    if (root["Version"].number(3) != 3) root["Version"].refuse("is not 3");
    const std::string moc = files["Moc"].text();
    const std::string bytes = required(moc);
    const CubismModel model(naming(moc, [&] { return std::make_shared<CubismMoc>(core, bytes); }));
    read_model(model);
    read_groups(root["Groups"]);
    read_expressions(files["Expressions"]);
    read_motions(files["Motions"]);
    std::vector<PoseGroup> poses;
    with_json(files["Pose"].text(), [&](const Field& pose) { poses = read_pose3(pose, ids_); });
    for (const PoseGroup& group : poses)
      for (const std::vector<int>& parts : group)
        for (const int part : parts) cutout_.parameters[part].initial = &parts == group.data();
    with_json(files["Physics"].text(),
              [&](const Field& physics) { cutout_.swings = read_physics3(physics, ids_); });
    cutout_.backend =
        make_cubism_backend(model, read_textures(files["Textures"]), std::move(poses), warnings_);
    return {std::move(cutout_), "Live2D, with Cubism Core " + core->version_name(),
            std::move(warnings_)};
  }

 private:
  /// Says which of the model's files an error is in.
  template <class Read>
  static std::invoke_result_t<Read> naming(const std::string& name, Read read) {
    try {
      return read();
    } catch (const BadFile& fault) {
      throw BadFile("in " + printable(name, '?') + ", " + fault.what(), fault.hint.what());
    }
  }

  /// Models are made on systems that take any case and either slash.
  Result<std::string> bytes_of(std::string name) {
    std::ranges::replace(name, '\\', '/');
    auto bytes = read_beside(path_, name);
    if (!bytes) {
      std::filesystem::path found;
      for (const auto& step : std::filesystem::path(name)) {
        const std::string wanted = lower_case(step.string());
        auto alike = files_ending(path_.parent_path() / found, wanted);
        std::erase_if(alike,
                      [&](auto& one) { return one.filename().native().size() != wanted.size(); });
        if (alike.empty()) return bytes;
        found /= alike.front().filename();
      }
      bytes = read_beside(path_, found);
    }
    if (bytes)
      check_limit(bytes_ += bytes->size(), limits::max_avatar_bytes, "bytes in all its files");
    return bytes;
  }

  std::string required(const std::string& name) {
    auto bytes = bytes_of(name);
    if (!bytes)
      throw BadFile(printable(bytes.error().message, '?'),
                    "Keep all the files that it names in its own folder, or below.");
    return std::move(*bytes);
  }

  /// A model works without any of these, so one that cannot be had is only a warning.
  void with_json(const std::string& name, const std::function<void(const Field&)>& use) {
    if (name.empty()) return;
    const auto bytes = bytes_of(name);
    if (!bytes) {
      const std::string& cause = bytes.error().message;
      warnings_.push_back(printable(cause.substr(0, cause.size() - 1), '?') + ", and is left out");
      return;
    }
    naming(name, [&] {
      const nlohmann::json document = parse_json(decode_text(*bytes));
      use(Field(document));
    });
  }

  /// Models for streaming programs list no expressions or motions, and keep them close by.
  std::vector<std::string> unlisted(std::string_view ending) const {
    const std::filesystem::path home = path_.has_parent_path() ? path_.parent_path() : ".";
    std::vector<std::filesystem::path> folders{home};
    for (const char* usual : {"expressions", "motions", "animations"})
      std::ranges::move(files_ending(home, usual), std::back_inserter(folders));
    std::vector<std::string> names;
    for (const auto& folder : folders)
      for (const auto& file : files_ending(folder, ending))
        names.push_back(file.lexically_relative(home).string());
    return names;
  }

  void read_model(const CubismModel& model) {
    check_limit(model.parameters.size() + model.parts.size(), limits::max_figure_parameters - 1,
                "parameters and parts");
    const CubismCore& core = *model.core;
    for (std::size_t i = 0; i < model.parameters.size(); ++i) {
      const auto of = [&](auto array) { return array(model.handle)[i]; };
      cutout_.parameters.emplace_back(of(core.parameter_ids), of(core.parameter_defaults),
                                      of(core.parameter_minima), of(core.parameter_maxima));
    }
    for (std::size_t i = 0; i < model.parts.size(); ++i)
      cutout_.parameters.emplace_back(
          std::string(Live2dIds::part_prefix) + core.part_ids(model.handle)[i], model.parts[i], 0,
          1);
    cutout_.parameters.emplace_back(Live2dIds::opacity, 1, 0, 1);
    for (int i = 0; i < std::ssize(cutout_.parameters); ++i)
      ids_.parameters.emplace(cutout_.parameters[i].name, i);
    const Vec2 size_px = glm::round(glm::min(model.size_px, Vec2(1e9f)));
    cutout_.canvas = {static_cast<int>(size_px.x), static_cast<int>(size_px.y)};
    cutout_.pixel_m = 0;
  }

  void read_groups(const Field& groups) {
    for (const Field& group : groups.items())
      for (const Field& id : group["Ids"].items()) {
        const auto parameter = ids_.find(id.text());
        const std::string name = group["Name"].text();
        if (!parameter || (name != "EyeBlink" && name != "LipSync")) continue;
        std::vector<int>& members = name == "EyeBlink" ? ids_.eye_blink : ids_.lip_sync;
        if (!std::ranges::contains(members, *parameter)) members.push_back(*parameter);
      }
    express_groups(ids_, cutout_);
  }

  void read_expressions(const Field& listed) {
    std::size_t count = 0;
    const auto add = [&](const std::string& given, const std::string& file) {
      check_limit(++count, limits::max_avatar_expressions, "expressions");
      const std::string name = name_ends(given, ".exp3.json") ? bare_name(given) : given;
      with_json(file, [&](const Field& root) {
        std::erase_if(cutout_.expressions, [&](const auto& other) { return other.name == name; });
        cutout_.expressions.emplace_back(read_exp3(root, ids_)).name = name;
      });
    };
    for (const Field& entry : listed.items())
      add(entry["Name"].text(entry["File"].text()), entry["File"].text());
    if (count == 0)
      for (const std::string& file : unlisted(".exp3.json")) add(file, file);
  }

  void read_motions(const Field& groups) {
    std::size_t count = 0;
    std::size_t keys = 0;
    std::map<std::string, std::string> file_of;
    const auto add = [&](const std::string& file, const Field& entry, bool may_loop) {
      check_limit(++count, limits::max_figure_motions, "motions");
      std::string name = bare_name(file);
      if (file_of.contains(name) && file_of[name] != file) name = file;
      if (!file_of.emplace(name, file).second) return;
      with_json(file, [&](const Field& root) {
        CutoutMotion& motion = cutout_.motions.emplace_back(read_motion3(root, entry, ids_, keys));
        motion.name = name;
        motion.loop = motion.loop && may_loop;
      });
    };
    // The editor marks every motion as a loop, and players repeat only the idle ones.
    for (const auto& [group, entries] : groups.members())
      for (const Field& entry : entries.items())
        add(entry["File"].text(), entry, lower_case(group) == "idle");
    const nlohmann::json no_entry;
    if (count == 0)
      for (const std::string& file : unlisted(".motion3.json"))
        add(file, Field(no_entry), lower_case(file).contains("idle"));
  }

  std::vector<Image> read_textures(const Field& names) {
    Draft decoder;
    std::vector<Image> images;
    for (const Field& name : names.items()) {
      const int added = decoder.add_texture(required(name.text()), printable(name.text(), '?'));
      images.push_back(std::move(decoder.avatar.textures[added].image));
    }
    return images;
  }

  std::filesystem::path path_;
  std::size_t bytes_ = 0;
  Live2dIds ids_;
  Cutout cutout_;
  std::vector<std::string> warnings_;
};

}  // namespace

FigureLoader open_cubism_core(const SharedLibrary& library) {
  return [core = std::make_shared<const CubismCore>(library)](const std::filesystem::path& path) {
    return attempt_file(path, limits::max_settings_bytes, [&](const std::string& text) {
      const nlohmann::json document = parse_json(decode_text(text));
      return Live2dReader(path).read(core, Field(document));
    });
  };
}

}  // namespace baolero::loading
