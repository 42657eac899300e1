#pragma once

#include "ffmpeg.hpp"

namespace baolero::ffmpeg {

/// Whether a frame has a high dynamic range: PQ, as in HDR10, or HLG, as phones record it.
bool is_hdr(const AVFrame& frame);

/// The pixel format that `tone_map` takes.
inline constexpr AVPixelFormat hdr_signal_format = AV_PIX_FMT_GBRAP12;

/// An HDR picture as sRGB. `signal` holds its RGB values, still in their transfer function, and
/// `source` is the frame that they came from, which says how to read them.
///
/// Shadows and middle tones keep their brightness relative to the reference white of ITU-R BT.2408.
/// What is brighter is compressed, so that the video's peak becomes white.
Image tone_map(const AVFrame& signal, const AVFrame& source);

}  // namespace baolero::ffmpeg
