#include <format>

#include "baolero/formats/load.hpp"
#include "support/check.hpp"
#include "targets.hpp"

namespace baolero::fuzz {

// GoogleTest looks this up by its name.
// NOLINTNEXTLINE(readability-identifier-naming, misc-use-internal-linkage)
void PrintTo(const Target& target, std::ostream* out) { *out << target.name; }

namespace {

constexpr const char* findings_folder = SOURCE_DIR "/tests/fuzz/findings";

using Fuzz = testing::TestWithParam<Target>;

/// A seed that is refused would leave the fuzzer nothing to explore but the refusal.
TEST_P(Fuzz, AcceptsItsSeedsAndSurvivesWhatWasFound) {
  const Target& target = GetParam();
  const Seeds seeds = target.seeds();
  EXPECT_FALSE(seeds.empty());
  for (const std::string& seed : seeds) EXPECT_TRUE(target.run(seed)) << last_refusal();

  std::error_code none_found;
  for (const auto& finding : std::filesystem::directory_iterator(
           std::filesystem::path(findings_folder) / target.name, none_found))
    EXPECT_NO_THROW(target.run(test::read_file(finding))) << finding;
}

INSTANTIATE_TEST_SUITE_P(Each, Fuzz, testing::ValuesIn(all_targets()));

TEST(FuzzFindings, ACommentHidesNoDepthAndAddsNone) {
  using namespace std::string_literals;
  const std::string deep = std::string(300'000, '[') + std::string(300'000, ']');
  for (const std::string& comment : {"/*\"*/"s, "/*/\"*/"s, "//\"\n"s, "//\"\r"s, "//\"\0"s}) {
    const std::string gltf = std::format(R"({{{}"asset": {{"version": {}}}}})", comment, deep);
    EXPECT_THAT(test::error_of(decode_avatar(gltf, "a.gltf")), test::HasSubstr("levels of JSON"));
  }
  const std::string map = "// " + std::string(100, '[') + "\n" + released_file("bone-map.json");
  EXPECT_EQ(test::error_of(read_bone_map(write_input("bones.json", map))), "");
}

TEST(FuzzFindings, AllBelongToATarget) {
  for (const auto& folder : std::filesystem::directory_iterator(findings_folder))
    EXPECT_TRUE(
        std::ranges::contains(all_targets(), folder.path().filename().string(), &Target::name))
        << folder;
}

}  // namespace
}  // namespace baolero::fuzz
