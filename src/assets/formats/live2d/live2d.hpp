#pragma once

#include <map>

#include "baolero/figure/drawing.hpp"
#include "cubism_core.hpp"
#include "field.hpp"

/// The files of a Live2D model. Their readers throw `BadFile`.
namespace baolero::loading {

inline constexpr const char* model_ending = ".model3.json";
inline constexpr const char* moc_ending = ".moc3";

/// In any case. The ending is in lower case.
bool name_ends(const std::filesystem::path& path, std::string_view ending);
/// A file's name without an ending such as ".moc3" or ".exp3.json".
std::string bare_name(const std::filesystem::path& path);
/// In order. What is not a folder has none.
std::vector<std::filesystem::path> files_ending(const std::filesystem::path& folder,
                                                std::string_view ending);

/// A figure's parameters are the model's, then one for each part's opacity, then its own opacity.
struct Live2dIds {
  static constexpr const char* part_prefix = "part:";
  static constexpr const char* opacity = "model:Opacity";

  std::optional<int> find(const std::string& name) const;

  std::map<std::string, int> parameters;
  std::vector<int> eye_blink, lip_sync;
};

/// Parts of which one shows at a time. Each is its parameter and those of the parts linked to it.
using PoseGroup = std::vector<std::vector<int>>;

/// Whatever names a parameter that the model lacks is left out, as Live2D's own players do.
CutoutExpression read_exp3(const Field& root, const Live2dIds& ids);
/// `entry` is what the model3.json says of it. `keys` counts those of all the motions.
CutoutMotion read_motion3(const Field& root, const Field& entry, const Live2dIds& ids,
                          std::size_t& keys);
std::vector<PoseGroup> read_pose3(const Field& root, const Live2dIds& ids);
/// An approximation: each output is one pendulum that hangs from the head, whatever its inputs.
std::vector<Swing> read_physics3(const Field& root, const Live2dIds& ids);

/// Makes the groups EyeBlink and LipSync follow the face, whatever their parameters are called.
void express_groups(const Live2dIds& ids, Cutout& cutout);

/// Checks the model's drawables, and warns of what cannot be drawn as its author meant.
std::shared_ptr<const Backend> make_cubism_backend(const CubismModel& model,
                                                   std::vector<Image> textures,
                                                   std::vector<PoseGroup> poses,
                                                   std::vector<std::string>& warnings);

}  // namespace baolero::loading
