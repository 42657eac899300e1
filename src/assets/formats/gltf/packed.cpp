#include <algorithm>
#include <charconv>

#include "baolero/core/limits.hpp"
#include "image/image_codecs.hpp"
#include "packed_mesh.hpp"

namespace baolero {
namespace {

class PackedAnimation {
 public:
  PackedAnimation(BufferStreams& streams, const std::string& name)
      : streams_(&streams), written_{{"name", name}} {}

  void add(int node, const char* path, const std::vector<float>& times_s,
           std::span<const float> values, std::size_t width,
           Interpolation interpolation = Interpolation::linear) {
    if (times_s.empty()) return;
    constexpr auto use = BufferStreams::Use::data;
    const auto [times, fresh] = timelines_.try_emplace(times_s);
    if (fresh) times->second = streams_->add_floats("times", use, times_s, 1, true);
    const std::size_t sampler = written_["samplers"].size();
    written_["channels"].push_back(
        {{"sampler", sampler}, {"target", {{"node", node}, {"path", path}}}});
    written_["samplers"].push_back(
        {{"input", times->second}, {"output", streams_->add_floats(path, use, values, width)}});
    if (interpolation != Interpolation::linear)
      written_["samplers"][sampler]["interpolation"] =
          interpolation == Interpolation::step ? "STEP" : "CUBICSPLINE";
  }

  template <class T>
  void add(int node, const char* path, const Keys<T>& keys) {
    std::vector<float> values;
    const auto append = [&](const T& value) {
      values.insert(values.end(), {value.x, value.y, value.z});
      if constexpr (std::is_same_v<T, Quat>) values.push_back(value.w);
    };
    const bool cubic = keys.interpolation == Interpolation::cubic;
    for (std::size_t key = 0; key < keys.values.size(); ++key) {
      if (cubic) append(keys.slopes_in[key]);
      append(keys.values[key]);
      if (cubic) append(keys.slopes_out[key]);
    }
    add(node, path, keys.times_s, values, T::length(), keys.interpolation);
  }

  const Json& written() const { return written_; }

 private:
  BufferStreams* streams_;
  Json written_;
  std::map<std::vector<float>, int> timelines_;
};

Json write_packed_motion(BufferStreams& streams, const MeshLayout& layout,
                         const PackedMotion& motion) {
  PackedAnimation animation(streams, motion.name);
  const auto& [clip, morph_times_s, morph_weights] = motion.keys;
  for (const JointTrack& track : clip.tracks) {
    animation.add(track.joint, "translation", track.translation);
    animation.add(track.joint, "rotation", track.rotation);
    animation.add(track.joint, "scale", track.scale);
  }
  for (const MeshLayout::Node& node : layout.nodes) {
    std::vector<float> weights;
    for (std::size_t key = 0; key < morph_times_s.size(); ++key)
      for (const int morph : node.morphs)
        weights.push_back(
            morph_weights[key * (morph_weights.size() / morph_times_s.size()) + morph]);
    if (!weights.empty()) animation.add(node.index, "weights", morph_times_s, weights, 1);
  }
  return animation.written();
}

/// Every number is a float, and needs half the digits that it would be printed with as a double.
void shorten_numbers(Json& document) {
  for (std::vector waiting{&document}; !waiting.empty();) {
    Json& value = *waiting.back();
    waiting.pop_back();
    if (value.is_structured())
      for (Json& member : value) waiting.push_back(&member);
    if (!value.is_number_float()) continue;
    std::array<char, 32> text{};
    double number = 0;
    std::from_chars(text.data(), std::to_chars(text.begin(), text.end(), value.get<float>()).ptr,
                    number);
    const bool whole = number == std::floor(number) && std::abs(number) < 1e6;
    value = whole ? Json(static_cast<int>(number)) : Json(number);
  }
}

}  // namespace

std::string encode_packed(const Avatar& avatar, const Packing& packing) {
  GlbBuilder glb;
  add_skeleton(glb, avatar);
  for (Json& node : glb.document()["nodes"])
    for (const auto& [name, usual] : {std::pair("translation", Json{0, 0, 0}),
                                      {"rotation", Json{0, 0, 0, 1}},
                                      {"scale", Json{1, 1, 1}}})
      if (node[name] == usual) node.erase(name);
  add_images(glb, avatar.textures, packing.fallbacks);
  BufferStreams streams(glb, packing.compress);
  const MeshLayout layout = add_packed_meshes(glb, streams, avatar, packing);
  for (const PackedMotion& motion : packing.motions) {
    Json animation = write_packed_motion(streams, layout, motion);
    glb.document()["animations"].push_back(std::move(animation));
  }
  streams.finish();
  add_vrm(glb, avatar, layout);
  if (!packing.thumbnail.empty()) {
    Json& document = glb.document();
    add_images(glb, std::array{Texture{.file = packing.thumbnail}});
    document["extensions"]["VRMC_vrm"]["meta"]["thumbnailImage"] = document["images"].size() - 1;
  }
  shorten_numbers(glb.document());
  return glb.encode();
}

std::optional<Image> decode_texture(std::string_view file) try {
  return decode_image(file, [](Size size) {
    if (std::max(size.width, size.height) > limits::max_texture_side_px)
      throw std::length_error("");
  });
} catch (const std::length_error&) {
  return std::nullopt;
}

}  // namespace baolero
