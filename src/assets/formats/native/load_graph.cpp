#include "baolero/animate/compressed_clip.hpp"
#include "baolero/avatar/actor.hpp"
#include "baolero/core/limits.hpp"
#include "baolero/platform/whole_file.hpp"
#include "motion_readers.hpp"
#include "typed_json.hpp"

namespace baolero {
namespace loading {
namespace {

class GraphReader {
 public:
  GraphReader(const Avatar& avatar, const MotionOpener& open, const FileReader& bytes_of)
      : avatar_(&avatar), open_(&open), bytes_of_(&bytes_of) {}

  Graph read(const Field& root) {
    root.allow_only({"version", "parameters", "clips", "layers"});
    check_version(root["version"], 1);
    Graph graph;
    for (const auto& [name, value] : root["parameters"].members())
      graph.parameters[name] = value.number();
    const auto clips = root["clips"].members();
    check_limit(clips.size(), limits::max_graph_items, "clips");
    for (const auto& [name, clip] : clips) clips_[name] = read_clip(clip);
    for (const Field& layer : items_of(root["layers"])) graph.layers.push_back(read_layer(layer));
    if (graph.layers.empty()) root["layers"].refuse("is missing");
    if (const auto checked = check(graph, avatar_->skeleton); !checked)
      throw BadFile(checked.error().message, checked.error().hint);
    return graph;
  }

 private:
  static std::vector<Field> items_of(const Field& list) {
    check_limit(list.size(), limits::max_graph_items, "items in a list");
    return list.items();
  }

  std::shared_ptr<const Animation> read_clip(const Field& source) const {
    source.allow_only({"file", "clip", "start", "end", "rootMotion", "events"});
    if (!source["file"]) source["file"].refuse("is missing");
    std::vector<ClipEvent> events;
    for (const Field& event : items_of(source["events"])) {
      event.allow_only({"at", "name"});
      events.push_back({event["at"].number(), event["name"].text()});
    }
    const Root root = source["rootMotion"].flag() ? Root::extracted : Root::kept;
    const std::string file = source["file"].text();
    if (*bytes_of_ && lower_case(file).ends_with(".bclip"))
      return std::make_shared<const Animation>(avatar_->skeleton, read_compressed(source, file),
                                               root, events);
    const Performance whole = source["file"].named_file((*open_)(file, source["clip"].text()));
    Clip clip = make_clip(*avatar_, trim(whole, source["start"].number(),
                                         source["end"].number(1e9f) + 1 / whole.fps));
    clip.events = std::move(events);
    return std::make_shared<const Animation>(avatar_->skeleton, clip, root);
  }

  CompressedClip read_compressed(const Field& source, const std::string& file) const {
    for (const char* key : {"clip", "start", "end"})
      if (source[key]) source[key].refuse("does not go with a .bclip, which is played whole");
    CompressedClip clip = source["file"].named_file(
        CompressedClip::decode(source["file"].named_file((*bytes_of_)(file)), file));
    if (!clip.is_for(avatar_->skeleton))
      throw BadFile(file + " was made for another skeleton",
                    "Pack the motion again for this avatar.");
    return clip;
  }

  std::shared_ptr<const Animation> clip_named(const Field& name) const {
    const auto found = clips_.find(name.text());
    if (found == clips_.end()) name.refuse("is not the name of one of the clips");
    return found->second;
  }

  State read_state(const Field& source) const {
    source.allow_only({"name", "clip", "blend", "x", "y", "loop", "speed", "speedBy"});
    State state{source["name"].text(),     {},
                source["x"].text(),        source["y"].text(),
                source["loop"].flag(true), source["speed"].number(1),
                source["speedBy"].text()};
    if (source["clip"]) state.points.push_back({clip_named(source["clip"])});
    for (const Field& point : items_of(source["blend"])) {
      point.allow_only({"clip", "x", "y"});
      state.points.push_back(
          {clip_named(point["clip"]), {point["x"].number(), point["y"].number()}});
    }
    return state;
  }

  static Transition read_transition(const Field& source) {
    source.allow_only(
        {"from", "to", "when", "trigger", "exitAt", "seconds", "inertial", "keepPhase"});
    Transition way{.from = source["from"].text(),
                   .to = source["to"].text(),
                   .trigger = source["trigger"].text(),
                   .fade = {source["seconds"].number(Fade().duration_s), source["inertial"].flag(),
                            source["keepPhase"].flag()}};
    if (source["exitAt"]) way.exit_at = source["exitAt"].number();
    for (const Field& test : items_of(source["when"])) {
      test.allow_only({"parameter", "above", "below"});
      way.when.push_back({test["parameter"].text(), test["above"].number(Condition().above),
                          test["below"].number(Condition().below)});
    }
    return way;
  }

  /// By a bone of VRM's, or by the rig's own name.
  int joint_named(const Field& name) const {
    const Skeleton& skeleton = avatar_->skeleton;
    if (const auto bone = find_bone(name.text())) return skeleton.humanoid[*bone];
    const auto found = std::ranges::find(skeleton.joints, name.text(), &Joint::name);
    if (found == skeleton.joints.end()) name.refuse("is not a bone, or a joint of the avatar");
    return static_cast<int>(found - skeleton.joints.begin());
  }

  Layer read_layer(const Field& source) const {
    source.allow_only({"name", "states", "transitions", "additive", "weight", "weightBy", "mask"});
    Layer layer{.name = source["name"].text(),
                .additive = source["additive"].flag(),
                .weight = source["weight"].number(1),
                .weight_by = source["weightBy"].text()};
    for (const Field& state : items_of(source["states"])) layer.states.push_back(read_state(state));
    for (const Field& way : items_of(source["transitions"]))
      layer.transitions.push_back(read_transition(way));
    std::vector<int> tops;
    for (const Field& name : items_of(source["mask"])) tops.push_back(joint_named(name));
    if (source["mask"]) layer.mask = make_mask(avatar_->skeleton, tops);
    return layer;
  }

  const Avatar* avatar_;
  const MotionOpener* open_;
  const FileReader* bytes_of_;
  std::map<std::string, std::shared_ptr<const Animation>> clips_;
};

}  // namespace
}  // namespace loading

Result<std::shared_ptr<const Graph>> decode_graph(std::string_view bytes,
                                                  const std::filesystem::path& path,
                                                  const Avatar& avatar, const MotionOpener& open,
                                                  const FileReader& bytes_of) {
  return loading::attempt(path, [&] {
    return loading::read_typed_json(bytes, "docs/reference/runtime.md",
                                    [&](const loading::Field& root) {
                                      return std::make_shared<const Graph>(
                                          loading::GraphReader(avatar, open, bytes_of).read(root));
                                    });
  });
}

Result<std::shared_ptr<const Graph>> load_graph(const std::filesystem::path& path,
                                                const Avatar& avatar) {
  const auto open = [&](const std::string& file, const std::string& clip) {
    return load_motion(path.parent_path() / file, {clip}).transform([](LoadedMotion&& loaded) {
      return std::move(loaded.performance);
    });
  };
  const auto bytes_of = [&](const std::string& file) {
    return read_whole_file(path.parent_path() / file, limits::max_motion_bytes);
  };
  return read_whole_file(path, limits::max_settings_bytes).and_then([&](const std::string& bytes) {
    return decode_graph(bytes, path, avatar, open, bytes_of);
  });
}

}  // namespace baolero
