#pragma once

#include "baolero/animate/graph.hpp"
#include "baolero/formats/load.hpp"
#include "baolero/rig/performance.hpp"
#include "baolero/rig/take.hpp"

/// Motion files. docs/reference/motion.md says what each format holds.
namespace baolero {

struct MotionOptions {
  std::string clip;  ///< Of a file that has several. Empty for the longest.
  BoneMap bones;     ///< Overrides the humanoid that the file names or suggests.
};

struct LoadedMotion {
  Performance performance;
  std::string format;
  std::vector<std::string> clips;  ///< All that the file has, the one that was read first.
  BoneMap bones;                   ///< The joints that were taken for bones.
  Vec3 up = y_axis;                ///< In the file's axes.
  std::vector<std::string> warnings;
};

/// Loads a BVH, VRMA, glTF, GLB, FBX, TRC or JSON file, going by its content.
Result<LoadedMotion> load_motion(const std::filesystem::path& path,
                                 const MotionOptions& options = {});

/// The same for a file that is already in memory.
Result<LoadedMotion> decode_motion(std::string_view bytes, const std::filesystem::path& path,
                                   const MotionOptions& options = {});

/// What a file holds, an avatar or motion or both, for people or as JSON.
Result<std::string> describe_file(const std::filesystem::path& path, const BoneMap& bones,
                                  bool as_json);

/// Loads a graph and the motion files that it names, and fits those to an avatar.
Result<std::shared_ptr<const Graph>> load_graph(const std::filesystem::path& path,
                                                const Avatar& avatar);

/// The same for a graph's text, with whatever opens the files that it names. `path` is for errors.
using MotionOpener =
    std::function<Result<Performance>(const std::string& file, const std::string& clip)>;
/// Gives the bytes of each .bclip. With none, those go to the opener too.
using FileReader = std::function<Result<std::string>(const std::string& file)>;
Result<std::shared_ptr<const Graph>> decode_graph(std::string_view bytes,
                                                  const std::filesystem::path& path,
                                                  const Avatar& avatar, const MotionOpener& open,
                                                  const FileReader& bytes_of = {});

/// Our own JSON, which holds all of a performance and belongs to no avatar.
std::string encode_json(const Performance& performance);

/// One piece of a recording. Any number of them in a row are read as one motion, even if the last
/// is cut short.
std::string encode_json_piece(const Performance& performance);

/// A VRM animation of the humanoid's bones, the expressions and the gaze.
std::string encode_vrma(const Avatar& avatar, const Take& take);

/// A binary FBX 7.4 of the skinned mesh, its materials and morphs, and the take, in centimetres.
std::string encode_fbx(const Avatar& avatar, const Take& take);

}  // namespace baolero
