#include "pack_clip.hpp"

#include <format>
#include "baolero/animate/compressed_clip.hpp"
#include "baolero/avatar/actor.hpp"
#include "baolero/avatar/reduce_take.hpp"
#include "common/inputs.hpp"

namespace baolero {

Result<std::string> pack_clip(const PackJob& job, const Avatar& avatar, float tolerance_m,
                              Outputs& outputs, const Monitor& monitor) {
  if (job.motions.size() != 1 || outputs.with_extension(".bclip").size() != job.outputs.size())
    return fail("a .bclip holds one motion, and is packed apart from the avatar.",
                "Give one --motion, and no other kind of output.");
  const std::filesystem::path& path = job.motions[0];
  const auto motion = open_motion(path, {}, monitor);
  if (!motion) return std::unexpected(motion.error());
  Clip clip = make_clip(avatar, motion->performance);
  clip.name = path.stem().string();
  const Tolerance tolerance{tolerance_m};
  const auto made =
      compress(avatar.skeleton, skin_shell(avatar), clip, tolerance, motion->performance.fps);
  if (!made)
    return fail("cannot pack " + path.string() + ": " + made.error().message, made.error().hint);

  const float skin_mm = 1000 * made->error.worst_m;
  const float contact_mm = 1000 * made->error.contact_m;
  if (!made->error.within(tolerance))
    monitor.warn(std::format(
        "the tolerance cannot be met; the nearest is {:.3g} mm, and {:.3g} on a planted foot.",
        skin_mm, contact_mm));
  const std::string bytes = made->clip.encode();
  const std::size_t frames = made->clip.frame_count();
  const std::string report =
      job.json ? std::format(R"({{"version": 1, "frames": {}, "rawBytes": {}, "bytes": {}, )"
                             R"("errorMm": {}, "contactErrorMm": {}}})",
                             frames, made->raw_bytes, bytes.size(), skin_mm, contact_mm)
               : std::format(
                     "{} frames in {} bytes, against {} as raw floats.\n"
                     "The skin is within {:.3f} mm, and a planted foot within {:.3f} mm.",
                     frames, bytes.size(), made->raw_bytes, skin_mm, contact_mm);
  return outputs.write(".bclip", [&]() -> const std::string& { return bytes; })
      .and_then([&] { return outputs.commit(monitor); })
      .transform([&] { return report + '\n'; });
}

}  // namespace baolero
