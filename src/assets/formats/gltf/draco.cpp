#include <draco/compression/decode.h>

#include "baolero/core/limits.hpp"
#include "gltf_file.hpp"

namespace baolero::loading {

std::map<std::string, Values> decode_draco(GltfFile& file, const Field& primitive) {
  const Field packed = primitive.extension("KHR_draco_mesh_compression");
  const std::string_view bytes = file.view(packed["bufferView"]);
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) packed.refuse("cannot be decoded");
  const draco::Mesh& mesh = *decoded.value();
  check_limit(mesh.num_points(), limits::max_avatar_vertices, "vertices");
  file.spend(std::size_t{3} * mesh.num_faces());

  std::map<std::string, Values> found;
  auto& indices = found["indices"].numbers;
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face)
    for (const draco::PointIndex corner : mesh.face(face)) indices.push_back(corner.value());
  for (const auto& [name, id] : packed["attributes"].members()) {
    const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(id.count());
    if (!attribute || attribute->num_components() < 1 || attribute->num_components() > 4)
      id.refuse("is not in the packed mesh");
    Values values{attribute->num_components()};
    file.spend(values.width * mesh.num_points());
    values.numbers.resize(values.width * mesh.num_points());
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point)
      attribute->ConvertValue(attribute->mapped_index(point),
                              &values.numbers[point.value() * values.width]);
    // The accessor may know that whole numbers are fractions when Draco does not.
    const bool fractions =
        primitive["attributes"][name].in(file.root()["accessors"])["normalized"].flag();
    const int bits = 8 * draco::DataTypeLength(attribute->data_type());
    if (fractions && !attribute->normalized() && bits <= 16)
      for (float& number : values.numbers) number /= std::exp2f(bits) - 1;
    found[name] = std::move(values);
  }
  return found;
}

}  // namespace baolero::loading
