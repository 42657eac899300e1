#pragma once

#include "baolero/capture/track.hpp"
#include "baolero/music/listen.hpp"

/// Cached versions of `listen` and `track_video`, for later runs of the same program. Shards share
/// the cache, since these results may differ between processors. Nothing is kept if the folder is
/// unset or cannot be written, and any file in it may be deleted.
namespace baolero {

Result<Song> listen_once(const std::filesystem::path& cache, const std::filesystem::path& song,
                         const ListenOptions& options, const Monitor& monitor);

Result<VideoTracks> track_once(const std::filesystem::path& cache, VideoReader& video,
                               const TrackOptions& options, const Monitor& monitor);

}  // namespace baolero
