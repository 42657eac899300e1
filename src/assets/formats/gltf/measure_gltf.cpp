#include "baolero/formats/packed.hpp"
#include "gltf_file.hpp"

namespace baolero {

std::optional<FileCost> measure_gltf(std::string_view bytes, const std::filesystem::path& path) {
  const auto measured = loading::attempt(path, [&] {
    const std::string text = bytes.starts_with("glTF") ? "" : decode_text(bytes);
    loading::GltfFile file(text.empty() ? bytes : text, path);
    const loading::Field root = file.root();
    FileCost cost{.bytes = bytes.size(), .nodes = root["nodes"].size()};
    for (const char* list : {"buffers", "images"})
      for (const loading::Field& item : root[list].items())
        if (const std::string uri = item["uri"].text(); !uri.empty() && !uri.starts_with("data:"))
          cost.bytes += file.fetch(item["uri"]).size();
    for (const loading::Field& node : root["nodes"].items()) {
      if (!node["mesh"].is_set()) continue;
      cost.draws += node["mesh"].in(root["meshes"])["primitives"].size();
      if (node["skin"].is_set())
        cost.bones_per_draw =
            std::max(cost.bones_per_draw, node["skin"].in(root["skins"])["joints"].size());
    }
    return cost;
  });
  return measured ? std::optional(*measured) : std::nullopt;
}

}  // namespace baolero
