#pragma once

#include "baolero/capture/track.hpp"
#include "baolero/music/listen.hpp"

/// The two slow readings of a file, kept in a folder for later runs of this same program. They are
/// also what may differ between two kinds of processor, so shards share them. A folder that is not
/// named or cannot be written keeps nothing, and any file in it may be deleted.
namespace baolero {

Result<Song> listen_once(const std::filesystem::path& cache, const std::filesystem::path& song,
                         const ListenOptions& options, const Monitor& monitor);

Result<LandmarkTrack> track_once(const std::filesystem::path& cache, VideoReader& video,
                                 const TrackOptions& options, const Monitor& monitor);

}  // namespace baolero
