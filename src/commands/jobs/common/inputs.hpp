#pragma once

#include "baolero/animate/move.hpp"
#include "baolero/formats/load.hpp"
#include "baolero/formats/motion.hpp"
#include "baolero/jobs/film_options.hpp"
#include "baolero/vision/tracker.hpp"

/// Opens the avatars, motions and moves that a command names.
namespace baolero {

/// A name that is one of our characters means that one, whatever files there are.
bool is_cast_name(const std::string& name);
/// An empty path is an empty map.
Result<BoneMap> open_bone_map(const std::filesystem::path& path);
Result<LoadedAvatar> open_avatar(const std::string& name, const std::filesystem::path& bone_map,
                                 const BackendOptions& backends = {});

/// Describes an avatar or a motion file.
Result<std::string> describe_input(const std::string& name, const std::filesystem::path& bone_map,
                                   const BackendOptions& backends, bool json);

/// Warns of each thing that was wrong with a file but did not stop it loading.
void pass_on(std::span<const std::string> warnings, const std::string& name,
             const Monitor& monitor);

/// Passes its warnings on.
Result<LoadedMotion> open_motion(const std::filesystem::path& path, const MotionOptions& options,
                                 const Monitor& monitor);

/// Nothing is tracked that the avatar cannot show.
TrackerOptions for_avatar(TrackerOptions options, const Avatar& avatar);

/// Appends those of a folder, if one is named, and returns how many.
Result<std::size_t> add_moves(std::vector<Move>& moves, const std::filesystem::path& folder);

}  // namespace baolero
