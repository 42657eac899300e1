#pragma once

#include "baolero/animate/recording.hpp"
#include "baolero/formats/motion.hpp"
#include "draft.hpp"

/// The readers of motion. They throw `BadFile`, as those of avatars do.
namespace baolero::loading {

enum class MotionKind : std::uint8_t { bvh, trc, json, vrma, other };

MotionKind kind_of_motion(std::string_view bytes);

LoadedMotion read_bvh(std::string_view text, const BoneMap& bones);
LoadedMotion read_trc(std::string_view text);
LoadedMotion read_motion_json(std::string_view text);

/// As in RFC 7464, it starts each JSON text of a sequence.
inline constexpr char record_separator = '\x1e';
LoadedMotion read_motion_pieces(std::string_view text);
/// From a glTF or FBX file.
LoadedMotion read_scene_motion(Draft draft, const MotionOptions& options);

/// Refuses a rate or a length that is out of range.
void check_timing(double fps, std::size_t frames);

/// Retargets motion on a draft's mapped skeleton. What is faster than we keep is thinned out.
LoadedMotion retarget_draft(Draft& draft, Recording recording);

}  // namespace baolero::loading
