#include "temporary.hpp"

#include <fstream>

#include "baolero/platform/drafts.hpp"

namespace baolero::dialogue {

Result<SoundFile> make_temporary_file() {
  std::error_code error;
  const std::filesystem::path folder = std::filesystem::temp_directory_path(error);
  if (error) return no_temporary_room();
  const auto name = create_draft(folder, std::filesystem::perms{0600});
  if (!name) return no_temporary_room();
  return SoundFile(new std::filesystem::path(*name), [](const std::filesystem::path* path) {
    std::error_code ignored;
    std::filesystem::remove(*path, ignored);
    delete path;
  });
}

std::unexpected<Error> no_temporary_room() {
  return fail("cannot write sound into the temporary folder.", "Make room there, or set TMPDIR.");
}

}  // namespace baolero::dialogue

namespace baolero {

Result<SoundFile> keep_sound(const std::string& bytes) {
  auto file = dialogue::make_temporary_file();
  if (file && !(std::ofstream(**file, std::ios::binary) << bytes << std::flush))
    return dialogue::no_temporary_room();
  return file;
}

}  // namespace baolero
