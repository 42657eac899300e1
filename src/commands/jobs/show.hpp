#pragma once

#include "baolero/avatar/actor.hpp"
#include "baolero/formats/load.hpp"
#include "baolero/formats/motion.hpp"
#include "baolero/jobs/jobs.hpp"
#include "film.hpp"

namespace baolero {

inline constexpr Size landscape{1280, 720};
inline constexpr Size portrait{720, 1280};

/// Motion is made at 30 frames a second or more, however few of them are shown.
float motion_fps(const ShowOptions& show);

/// A name that is one of our characters means that one, whatever files there are.
bool is_cast_name(const std::string& name);
/// An empty path is an empty map.
Result<BoneMap> open_bone_map(const std::filesystem::path& path);
Result<LoadedAvatar> open_avatar(const std::string& name, const std::filesystem::path& bone_map,
                                 const BackendOptions& backends = {});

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

/// The part from --start to --end. `what` names the whole in an error, and `skipped_s` is the time
/// at which it begins.
Result<Performance> cut(const Performance& whole, const ShowOptions& show, const std::string& what,
                        double skipped_s = 0);

/// With the sound of a file, if one is named.
Film plain_film(const ShowOptions& show, const std::filesystem::path& sound);

/// The avatars of a job, ready to perform, and where that goes.
struct Show {
  const ShowOptions& options;
  std::vector<std::shared_ptr<const Avatar>> members;
  std::vector<Actor> actors;
  std::shared_ptr<const Avatar> group;  ///< All of them as one.
  Outputs outputs;
  Film film;
  std::vector<std::string> formats;  ///< Of each member's file, such as "VRM 1.0".

  /// Does all that can fail early, and starts the renderers.
  static Result<Show> prepare(const ShowOptions& options, Film film, const Monitor& monitor);

  /// The same with no group and no renderers yet.
  static Result<Show> cast(const ShowOptions& options, Film film, const Monitor& monitor);

  /// Writes the formats that hold one body, which is the first.
  Result<> write_lead(const Take& take, const Monitor& monitor) const;
  /// Writes the group's files and pictures, and moves every output into place.
  Result<> deliver(const Take& take, const Monitor& monitor);

  /// Has each avatar perform its part, and writes every output.
  Result<> present(std::vector<Performance> parts, const Monitor& monitor);
};

}  // namespace baolero
