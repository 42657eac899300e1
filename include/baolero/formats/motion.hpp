#pragma once

#include "baolero/animate/graph.hpp"
#include "baolero/avatar/animated_model.hpp"
#include "baolero/core/monitor.hpp"
#include "baolero/formats/load.hpp"
#include "baolero/rig/performance.hpp"
#include "baolero/rig/take.hpp"

/// Motion files. docs/reference/motion.md says what each format holds.
namespace baolero {

struct MotionOptions {
  std::string clip;  ///< The clip to read, if the file has several. Empty selects the longest.
  BoneMap bones;     ///< Overrides the humanoid that the file names or suggests.
};

struct LoadedMotion {
  Performance performance;
  std::string format;
  std::vector<std::string> clips;  ///< All the file's clips, starting with the one read.
  BoneMap bones;                   ///< The joint that was mapped to each bone.
  Vec3 up = y_axis;                ///< The up axis that was used, in the file's axes.
  std::vector<std::string> warnings;
};

/// Loads a BVH, VRMA, glTF, GLB, FBX, TRC or JSON file, going by its content.
Result<LoadedMotion> load_motion(const std::filesystem::path& path,
                                 const MotionOptions& options = {});

/// Like `load_motion`, for a file that is already in memory.
Result<LoadedMotion> decode_motion(std::string_view bytes, const std::filesystem::path& path,
                                   const MotionOptions& options = {});

/// Describes a file's avatar, motion or both, as readable text or as JSON.
Result<std::string> describe_file(const std::filesystem::path& path, const BoneMap& bones,
                                  bool as_json);

/// Loads a graph and the motion files that it names, and fits those to an avatar.
Result<std::shared_ptr<const Graph>> load_graph(const std::filesystem::path& path,
                                                const Avatar& avatar);

/// Opens a motion file for `decode_graph`, which parses a graph's text and names `path` in errors.
using MotionOpener =
    std::function<Result<Performance>(const std::string& file, const std::string& clip)>;
/// Reads a .bclip file for `decode_graph`. If none is given, those go to the `MotionOpener` too.
using FileReader = std::function<Result<std::string>(const std::string& file)>;
Result<std::shared_ptr<const Graph>> decode_graph(std::string_view bytes,
                                                  const std::filesystem::path& path,
                                                  const Avatar& avatar, const MotionOpener& open,
                                                  const FileReader& bytes_of = {});

/// Encodes a whole performance in Baolero's own JSON format, which needs no avatar. It throws
/// `Interrupted` if the monitor cancels.
std::string encode_json(const Performance& performance, const Monitor& monitor = {});

/// Encodes one chunk of a recording. Concatenated chunks load as one motion, even if the last is
/// truncated.
std::string encode_json_piece(const Performance& performance);

/// A VRM animation of the humanoid's bones, the expressions and the gaze.
std::string encode_vrma(const Avatar& avatar, const TakeView& take);

/// A binary FBX 7.4 of the skinned mesh, its materials and morphs, and the take, in centimetres.
std::string encode_fbx(const Avatar& avatar, const Take& take);

/// The same of several models, each with a skeleton and a mesh of its own. The takes are of one
/// length. It fails if they are over the limits of an export.
Result<std::string> encode_fbx(std::span<const AnimatedModel> models);

}  // namespace baolero
