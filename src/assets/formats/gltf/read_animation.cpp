#include "gltf_reader.hpp"

namespace baolero::loading {
namespace {

struct AnimationSampler {
  std::vector<float> times_s;
  Values values;
  Interpolation interpolation;
};

AnimationSampler read_sampler_of(GltfFile& file, const Field& sampler) {
  const std::string kind = sampler["interpolation"].text();
  const auto smooth = kind == "CUBICSPLINE" ? Interpolation::cubic : Interpolation::linear;
  AnimationSampler read{file.accessor(sampler["input"]).numbers, file.accessor(sampler["output"]),
                        kind == "STEP" ? Interpolation::step : smooth};
  const auto finite = [](float value) { return std::isfinite(value); };
  if (!std::ranges::all_of(read.times_s, finite) || !std::ranges::is_sorted(read.times_s))
    sampler["input"].refuse("holds times that do not rise");
  if (!std::ranges::all_of(read.values.numbers, finite))
    sampler["output"].refuse("holds what is not a number");
  return read;
}

/// The `place`th of `count` values of each key. A cubic key has a slope on either side of them.
template <class T>
Keys<T> read_keys(const AnimationSampler& sampler, const Field& where, std::size_t place = 0,
                  std::size_t count = 1) {
  const bool cubic = sampler.interpolation == Interpolation::cubic;
  const std::size_t parts = cubic ? 3 : 1;
  if (sampler.values.size() != sampler.times_s.size() * parts * count)
    where.refuse("has not one value for each time");
  const auto value = [&](std::size_t key, std::size_t part) {
    const Vec4 v = sampler.values[(key * parts + part) * count + place];
    if constexpr (std::is_same_v<T, Quat>)
      return Quat(v.w, v.x, v.y, v.z);
    else if constexpr (std::is_same_v<T, Vec3>)
      return Vec3(v);
    else
      return v.x;
  };
  Keys<T> keys{.times_s = sampler.times_s, .interpolation = sampler.interpolation};
  for (std::size_t key = 0; key < sampler.times_s.size(); ++key) {
    keys.values.push_back(value(key, parts / 2));
    if (!cubic) continue;
    keys.slopes_in.push_back(value(key, 0));
    keys.slopes_out.push_back(value(key, 2));
  }
  return keys;
}

void read_channel(GltfReader& reader, const Field& animation, const Field& channel,
                  DraftClip& clip) {
  const Field node = channel["target"]["node"];
  if (!node) return;
  const std::string path = channel["target"]["path"].text();
  const Field source = channel["sampler"].in(animation["samplers"]);
  const AnimationSampler sampler = read_sampler_of(reader.file, source);
  JointTrack track{reader.joint(node)};
  if (path == "translation") track.translation = read_keys<Vec3>(sampler, source);
  if (path == "rotation") track.rotation = read_keys<Quat>(sampler, source);
  if (path == "scale") track.scale = read_keys<Vec3>(sampler, source);
  if (path != "weights") {
    clip.tracks.push_back(std::move(track));
    return;
  }
  const std::vector<int>& morphs = reader.morphs[node.index(reader.morphs.size())];
  for (std::size_t i = 0; i < morphs.size(); ++i)
    clip.morphs[morphs[i]] = read_keys<float>(sampler, source, i, morphs.size());
}

}  // namespace

void read_animations(GltfReader& reader) {
  for (const Field& animation : reader.root()["animations"].items()) {
    DraftClip& clip = reader.draft.clips.emplace_back(animation["name"].text());
    for (const Field& channel : animation["channels"].items())
      read_channel(reader, animation, channel, clip);
  }
}

void read_vrma(GltfReader& reader, const Field& vrma) {
  Draft& draft = reader.draft;
  draft.format = "VRM animation";
  draft.is_vrm = true;
  for (const auto& [name, bone] : vrma["humanoid"]["humanBones"].members())
    map_vrm_bone(reader, name, bone["node"], false);
  for (const char* group : {"preset", "custom"})
    for (const auto& [name, expression] : vrma["expressions"][group].members()) {
      if (const auto face = find_face(name))
        draft.face_joints[*face] = reader.joint(expression["node"]);
      else
        draft.warn("its expression \"" + name + "\" is not one of VRM's presets, and is left out");
    }
  if (const Field node = vrma["lookAt"]["node"]) draft.gaze_joint = reader.joint(node);
}

}  // namespace baolero::loading
