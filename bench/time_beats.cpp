// Times `listen` for beats.py. Each line of input names a file of mono 32-bit floats at the
// listening rate, and is answered with the wall and CPU seconds of one whole analysis.
#include <chrono>
#include <cstring>
#include <ctime>
#include <iostream>

#include "baolero/music/listen.hpp"
#include "baolero/platform/whole_file.hpp"

int main(int argc, char** argv) try {
  using namespace baolero;
  const ListenOptions options{.live = argc > 1 && std::string_view(argv[1]) == "--live"};
  for (std::string name; std::getline(std::cin, name);) {
    const std::string bytes = read_whole_file(name, std::size_t{1} << 30).value();
    std::vector<float> samples(bytes.size() / sizeof(float));
    std::memcpy(samples.data(), bytes.data(), samples.size() * sizeof(float));

    const auto began = std::chrono::steady_clock::now();
    const std::clock_t cpu_began = std::clock();
    const Result<Song> song = listen(samples, options);
    const double cpu_s = static_cast<double>(std::clock() - cpu_began) / CLOCKS_PER_SEC;
    const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - began;
    if (!song) throw std::runtime_error(song.error().message);
    std::cout << wall.count() << ' ' << cpu_s << '\n' << std::flush;
  }
  return 0;
} catch (const std::exception& cause) {
  std::cerr << "error: " << cause.what() << '\n';
  return 1;
}
