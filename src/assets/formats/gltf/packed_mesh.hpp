#pragma once

#include "baolero/formats/packed.hpp"
#include "buffer_streams.hpp"

namespace baolero {

/// Adds the materials, meshes and skins of a pack to a document that has its skeleton and images.
MeshLayout add_packed_meshes(GlbBuilder& glb, BufferStreams& streams, const Avatar& avatar,
                             const Packing& packing);

}  // namespace baolero
