#include "baolero/platform/staged_file.hpp"

#include "support/check.hpp"

namespace baolero::test {
namespace {

TEST(StagedFile, AnEarlierFileStaysUntilTheCommit) {
  const Scratch folder;
  write_file(folder / "out", "old");
  auto file = must(StagedFile::create(folder / "out"));
  must(file.write("new"));
  EXPECT_EQ(read_file(folder / "out"), "old");
  must(file.commit());
  EXPECT_EQ(read_file(folder / "out"), "new");
  EXPECT_THAT(folder.names(), ElementsAre("out"));
}

TEST(StagedFile, ADroppedDraftLeavesNothing) {
  const Scratch folder;
  must(must(StagedFile::create(folder / "out")).write("half"));
  EXPECT_THAT(folder.names(), IsEmpty());
}

TEST(StagedFile, WritesThroughALink) {
  const Scratch folder;
  write_file(folder / "real", "old");
  std::filesystem::create_symlink("real", folder / "link");
  auto file = must(StagedFile::create(folder / "link"));
  must(file.write("new"));
  must(file.commit());
  EXPECT_TRUE(std::filesystem::is_symlink(folder / "link"));
  EXPECT_EQ(read_file(folder / "real"), "new");
}

TEST(StagedFile, APlaceThatCannotBeWrittenFailsAtOnce) {
  const Scratch folder;
  EXPECT_THAT(error_of(StagedFile::create(folder / "no/out")), HasSubstr("folder does not exist"));
  EXPECT_THAT(error_of(StagedFile::create(folder.path())), HasSubstr("it is a folder"));
  EXPECT_THAT(error_of(StagedFile::create(folder / std::string(300, 'a'))), HasSubstr("too long"));
}

}  // namespace
}  // namespace baolero::test
