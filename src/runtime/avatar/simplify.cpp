#include "baolero/avatar/simplify.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>

namespace baolero {
namespace {

/// A vertex as one primitive uses it. What follows `primitive` should change little.
struct Corner {
  Vec3 position{0};
  float primitive = 0;
  Vec2 uv{0};
  Vec3 normal{0};
  Vec3 colour{0};
  Vec4 skin{0};
  Vec3 morphing{0};
};

constexpr std::array<float, 15> corner_weights{2, 2, 0.25f, 0.25f, 0.25f, 1,   1,  1,
                                               1, 1, 1,     1,     100,   100, 100};

/// What may not change, from the most careful way of simplifying to the least.
enum class Preserve : std::uint8_t { faces_and_seams, seams, materials };

/// Any number of joints or morphs fit in four values, if each is given a direction of its own.
Vec4 signature(std::size_t index) {
  return glm::cos(static_cast<float>(index + 1) * Vec4(2.4f, 3.9f, 5.3f, 1.1f));
}

class Simplifier {
 public:
  explicit Simplifier(const Mesh& mesh) : primitive_count_(mesh.primitives.size()) {
    std::vector<Vec3> morphing(mesh.vertices.size(), Vec3(0));
    std::vector<bool> moves(mesh.vertices.size());
    constexpr float noticed_m = 0.001f;
    for (std::size_t m = 0; m < mesh.morphs.size(); ++m)
      for (const MorphDelta& delta : mesh.morphs[m].deltas) {
        morphing[delta.vertex] += delta.position * Vec3(signature(m));
        if (glm::length(delta.position) > noticed_m) moves[delta.vertex] = true;
      }
    std::vector<Corner> all;
    std::vector<std::uint32_t> sources;
    for (std::size_t part = 0; part < primitive_count_; ++part)
      for (const std::uint32_t index : mesh.primitives[part].indices) {
        const Vertex& vertex = mesh.vertices[index];
        const TextureUse& base = mesh.primitives[part].material.textures[Slot::base];
        Vec4 skin(0);
        for (int i = 0; i < 4; ++i)
          skin += vertex.skin.weights[i] * signature(vertex.skin.joints[i]);
        // A tongue may have no size until a morph gives it one, and would be dropped as degenerate.
        const Vec3 position = vertex.position + morphing[index] / 50.f;
        all.push_back({position, static_cast<float>(part), vertex.uvs[base.uv_set], vertex.normal,
                       vertex.colour, skin, morphing[index]});
        sources.push_back(index);
      }
    indices_.resize(all.size());
    corners_.resize(meshopt_generateVertexRemap(indices_.data(), nullptr, all.size(), all.data(),
                                                all.size(), sizeof(Corner)));
    sources_.resize(corners_.size());
    moves_.resize(corners_.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
      corners_[indices_[i]] = all[i];
      sources_[indices_[i]] = sources[i];
      moves_[indices_[i]] = moves[sources[i]];
    }
  }

  struct Level {
    std::vector<std::vector<std::uint32_t>> primitives;
    float error_m = 0;
  };

  /// Less care is taken only where it saves triangles that must go, or much of an error that is
  /// over `fair_error_m`.
  Level reduce(std::size_t most_triangles, float max_error_m, float fair_error_m) const {
    Attempt best = attempt(Preserve::faces_and_seams, most_triangles, max_error_m);
    for (const Preserve care : {Preserve::seams, Preserve::materials}) {
      const bool fits = best.indices.size() <= 3 * most_triangles;
      if (fits && best.error_m <= fair_error_m) break;
      Attempt other = attempt(care, most_triangles, max_error_m);
      if (fits ? other.error_m < best.error_m / 2 : other.indices.size() < best.indices.size())
        best = std::move(other);
    }
    Level level{std::vector<std::vector<std::uint32_t>>(primitive_count_), best.error_m};
    for (std::size_t i = 0; i < best.indices.size(); ++i) {
      const auto part = static_cast<std::size_t>(corners_[best.indices[i - i % 3]].primitive);
      level.primitives[part].push_back(sources_[best.indices[i]]);
    }
    return level;
  }

 private:
  struct Attempt {
    std::vector<std::uint32_t> indices;
    float error_m = 0;
  };

  std::vector<std::uint8_t> locks(Preserve care) const {
    std::vector<std::uint32_t> twins(corners_.size());
    meshopt_generatePositionRemap(twins.data(), &corners_[0].position.x, corners_.size(),
                                  sizeof(Corner));
    std::vector<std::uint8_t> flags(corners_.size());
    for (std::size_t i = 0; i < corners_.size(); ++i) {
      const Corner& own = corners_[i];
      const Corner& twin = corners_[twins[i]];
      const bool seam = own.uv != twin.uv || own.skin != twin.skin || own.morphing != twin.morphing;
      if (own.primitive != twin.primitive || (seam && care != Preserve::materials))
        flags[twins[i]] |= meshopt_SimplifyVertex_Protect;
      if (moves_[i] && care == Preserve::faces_and_seams)
        flags[twins[i]] |= meshopt_SimplifyVertex_Lock;
    }
    for (std::size_t i = 0; i < flags.size(); ++i) flags[i] = flags[twins[i]];
    return flags;
  }

  Attempt attempt(Preserve care, std::size_t most_triangles, float max_error_m) const {
    Attempt result{indices_};
    if (indices_.size() <= 3 * most_triangles) return result;
    // Pruning takes no notice of locks, and would take the eyes for specks.
    const unsigned options = meshopt_SimplifyErrorAbsolute | meshopt_SimplifyPermissive |
                             (care == Preserve::faces_and_seams ? 0 : meshopt_SimplifyPrune);
    result.indices.resize(meshopt_simplifyWithAttributes(
        result.indices.data(), indices_.data(), indices_.size(), &corners_[0].position.x,
        corners_.size(), sizeof(Corner), &corners_[0].uv.x, sizeof(Corner), corner_weights.data(),
        corner_weights.size(), locks(care).data(), 3 * most_triangles, max_error_m, options,
        &result.error_m));
    return result;
  }

  std::size_t primitive_count_;
  std::vector<Corner> corners_;
  std::vector<std::uint32_t> sources_;  ///< The mesh's vertex for each corner.
  std::vector<bool> moves_;
  std::vector<std::uint32_t> indices_;
};

}  // namespace

const std::vector<std::uint32_t>& indices_at(const Primitive& primitive, std::size_t level) {
  level = std::min(level, primitive.coarser.size());
  return level == 0 ? primitive.indices : primitive.coarser[level - 1];
}

std::size_t count_levels(const Mesh& mesh) {
  std::size_t coarser = 0;
  for (const Primitive& part : mesh.primitives) coarser = std::max(coarser, part.coarser.size());
  return coarser + 1;
}

std::size_t count_triangles(const Mesh& mesh, std::size_t level) {
  std::size_t count = 0;
  for (const Primitive& part : mesh.primitives) count += indices_at(part, level).size() / 3;
  return count;
}

float simplify(Mesh& mesh, std::size_t most_triangles, float max_error_m) {
  for (Primitive& part : mesh.primitives) part.coarser.clear();
  if (count_triangles(mesh) <= most_triangles) return 0;
  auto level = Simplifier(mesh).reduce(most_triangles, max_error_m, max_error_m);
  for (std::size_t part = 0; part < mesh.primitives.size(); ++part)
    mesh.primitives[part].indices = std::move(level.primitives[part]);
  return level.error_m;
}

std::vector<float> add_levels(Mesh& mesh, std::span<const float> shares) {
  for (Primitive& part : mesh.primitives) part.coarser.clear();
  const auto triangles = static_cast<float>(count_triangles(mesh));
  std::vector<float> errors_m;
  if (shares.empty() || triangles == 0) return errors_m;
  const Simplifier simplifier(mesh);
  const Bounds bounds = rest_bounds(mesh);
  for (const float share : shares) {
    // A level is seen at a size that goes with the root of its share.
    const float max_error_m =
        0.008f * glm::distance(bounds.low, bounds.high) / std::sqrt(std::max(share, 0.01f));
    auto level = simplifier.reduce(static_cast<std::size_t>(share * triangles), max_error_m,
                                   max_error_m / 4);
    for (std::size_t part = 0; part < mesh.primitives.size(); ++part)
      mesh.primitives[part].coarser.push_back(std::move(level.primitives[part]));
    errors_m.push_back(level.error_m);
  }
  return errors_m;
}

}  // namespace baolero
