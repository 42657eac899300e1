// Writes the files that the tests of the studio and of the docs take for a user's own.
#include <iostream>

#include "baolero/dance/routine.hpp"
#include "baolero/formats/gltf.hpp"
#include "baolero/music/tune.hpp"
#include "formats/artwork.hpp"
#include "support/figure.hpp"
#include "support/files.hpp"
#include "support/motion_files.hpp"

int main(int argc, char** argv) try {
  using namespace baolero;
  using namespace baolero::test;
  if (argc != 2) throw std::runtime_error("usage: baolero_samples FOLDER");
  const Scratch made;
  write_file(made / "song.wav", demo_tune_wav());
  made.ffmpeg("-i song.wav song.mp3");

  // A figure waves its left hand. In the pair, its mirror image stands to its right in other
  // colours.
  constexpr Size size{270, 480};
  film_figure(made / "mute.mp4", trim(demo_routine(15), 0, 6), size, tripod(size));
  made.ffmpeg("-i mute.mp4 -i song.wav -c:v copy -shortest dance.mp4");
  made.ffmpeg(
      "-ss 0.9 -t 1 -i mute.mp4 -filter_complex split[a][b];[b]hflip,hue=h=120[c];[a][c]hstack "
      "pair.mp4");
  made.ffmpeg("-f lavfi -i color=gray:s=160x90:d=1 nobody.mp4");
  made.ffmpeg("-f lavfi -i color=0x2040c0:s=160x90 -frames:v 1 sky.png");

  write_file(made / "walk.bvh", foreign_bvh());
  write_file(made / "run.trc", foreign_trc());
  write_file(made / "hoodie.glb", encode_glb(*make_figure()));
  write_file(made / "me.psd",
             PsdWriter().write({{"body", Image({8, 4}, {200, 90, 60, 255})},
                                {"head", Image({4, 2}, {250, 220, 190, 255}), 2}}));
  using enum std::filesystem::copy_options;
  std::filesystem::copy(made.path(), argv[1], recursive | overwrite_existing);
} catch (const std::exception& cause) {
  std::cerr << cause.what() << '\n';
  return 1;
}
