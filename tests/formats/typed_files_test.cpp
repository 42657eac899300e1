#include "baolero/cast/cast.hpp"
#include "baolero/core/typed_text.hpp"
#include "baolero/formats/actions.hpp"
#include "baolero/formats/live_settings.hpp"
#include "baolero/formats/load.hpp"
#include "baolero/formats/motion.hpp"
#include "baolero/formats/moves.hpp"
#include "baolero/formats/outfit_file.hpp"
#include "baolero/formats/profile.hpp"
#include "baolero/formats/scenery_file.hpp"
#include "support/check.hpp"
#include "support/motion_files.hpp"

namespace baolero::test {
namespace {

using TypedPath = const std::filesystem::path&;

template <class T>
std::string message_and_hint(const Result<T>& result) {
  return result ? "" : result.error().message + " " + result.error().hint;
}

struct TypedFormat {
  const char* name;
  std::string (*open)(TypedPath);
  /// It has `key` on line 3, which ends with the last value of an object.
  std::string text;
  std::string key;
};

std::vector<TypedFormat> typed_formats() {
  return {
      {"outfit",
       [](TypedPath path) { return message_and_hint(decode_outfit(read_file(path), path, {})); },
       "{\"version\": 1, \"items\": [\n{\"name\": \"帽\", \"on\": \"top\",\n\"prop\": \"hat\"\n}]}",
       "prop"},
      {"look", [](TypedPath path) { return message_and_hint(make_character("pony", path)); },
       "{\"version\": 1,\n\"proportions\": {\n\"height\": 1\n}}", "height"},
      {"bone map", [](TypedPath path) { return message_and_hint(read_bone_map(path)); },
       "{\"version\": 1,\n\"bones\": {\n\"leftHand\": \"手\"\n}}", "leftHand"},
      {"moves",
       [](TypedPath path) { return message_and_hint(decode_moves(read_file(path), path)); },
       "{\"version\": 1, \"moves\": [{\"name\": \"a\", \"beats\": 2, \"keys\": [[0, \"lean\"]]}],\n"
       "\"poses\": {\"lean\": {\n\"spine\": [1, 0, 0]\n}}}",
       "spine"},
      {"actions", [](TypedPath path) { return message_and_hint(load_actions(path)); },
       "{\"version\": 1, \"actions\": [\n{\"name\": \"a\", \"interact\": [{\n\"seconds\": 1\n}]}]}",
       "seconds"},
      {"scenery",
       [](TypedPath path) {
         return message_and_hint(decode_scenery(read_file(path), path, {}, {}));
       },
       "{\"version\": 1, \"parts\": [\n{\"box\": 1,\n"
       "\"opacity\": 1\n}]}",
       "opacity"},
      {"profile", [](TypedPath path) { return message_and_hint(load_profile(path.string())); },
       "{\"version\": 1,\n\"mesh\": {\n\"maxDraws\": 4\n}}", "maxDraws"},
      {"state machine",
       [](TypedPath path) {
         static const auto bun = must(make_character("bun"));
         write_file(path.parent_path() / "a.bvh", foreign_bvh());
         return message_and_hint(load_graph(path, *bun));
       },
       "{\"version\": 1, \"clips\": {\"a\": {\"file\": \"a.bvh\"}},\n\"layers\": [{\"states\": "
       "[{\"name\": \"a\", \"clip\": \"a\",\n\"speed\": 2\n}]}]}",
       "speed"},
      {"live settings", [](TypedPath path) { return message_and_hint(load_live_settings(path)); },
       "{\"version\": 1,\n\"keys\": {\"a\": {\n\"expression\": \"happy\"\n}}}", "expression"},
      {"manifest",
       [](TypedPath path) {
         const Scratch pictures;
         pictures.ffmpeg("-f lavfi -i color=red:4x4 -frames:v 1 a.png");
         write_file(path.parent_path() / "a.png", read_file(pictures / "a.png"));
         return message_and_hint(load_avatar(path));
       },
       "{\"version\": 1,\n\"layers\": [{\"image\": \"a.png\",\n\"visible\": true\n}]}", "visible"},
      {"motion", [](TypedPath path) { return message_and_hint(load_motion(path)); },
       "{\"format\": \"baolero-motion\", \"version\": 1,\n\"fps\": 30,\n\"frames\": 2\n}",
       "frames"}};
}

TEST(TypedFiles, EachFormatTellsTheLineOfAMistakeAndWhatToType) {
  using testing::AllOf;
  const Scratch folder;
  for (const TypedFormat& format : typed_formats()) {
    SCOPED_TRACE(format.name);
    const auto open = [&](const std::string& text) {
      write_file(folder / "typed.json", text);
      return format.open(folder / "typed.json");
    };
    const std::size_t key_at = format.text.find("\n\"" + format.key + '"') + 2;
    const std::size_t line_end = format.text.find('\n', key_at);
    const std::string member = format.text.substr(key_at - 1, line_end - key_at + 1);
    const auto with = [&](std::size_t at, const std::string& more) {
      return auto(format.text).insert(at, more);
    };
    const auto on_line_3 = HasSubstr("typed.json: line 3: ");

    EXPECT_EQ(open("\xef\xbb\xbf// 5\" of notes\r\n" + format.text), "");
    EXPECT_THAT(open(with(line_end, ",")), AllOf(on_line_3, HasSubstr("Remove that comma")));
    EXPECT_THAT(open(with(key_at + 1, "x")),
                AllOf(on_line_3, HasSubstr("Did you mean \"" + format.key + "\"?")));
    EXPECT_THAT(open(with(line_end, ", " + member)), AllOf(on_line_3, HasSubstr("given twice")));
    EXPECT_THAT(open(with(line_end, " // \xc4\xe3\xba\xc3")),
                AllOf(on_line_3, HasSubstr("not UTF-8"), HasSubstr("Save it as UTF-8")));
    EXPECT_THAT(open(with(1, "\"hips\": 1, ")), AllOf(HasSubstr("line 1: "), HasSubstr("hips")));
  }
}

TEST(TypedFiles, WhatChangesNoResultIsNotRefused) {
  const Scratch folder;
  write_file(folder / "bones.json", R"({"about": "Ann's rig", "bones": {"head": "Skull"}})");
  EXPECT_EQ(must(read_bone_map(folder / "bones.json")).at(Bone::head), "Skull");
  EXPECT_EQ(error_of(decode_moves(R"({"version": 1, "poses": {"draft": {"todo": 1}}})", "a.json")),
            "");
}

TEST(TypedFiles, EachSlipOfJsonHasItsOwnAdvice) {
  for (const auto& [text, line, wanted] :
       std::vector<std::tuple<std::string, std::size_t, const char*>>{
           {"[1,\n2,\n\n]", 2, "trailing comma before ]"},
           {"{\"a\": [1]\r\n,\r\n}", 2, "trailing comma before }"},
           {"{\"a\": 1\r\"b\": 2}", 1, "a comma is missing"},
           {"[{}\n{}]", 1, "a comma is missing"},
           {"{\"a\": 1,,\n\"b\": 2}", 1, "a comma has no value"},
           {"{\n\"a\": \n}", 2, "a key has no value"},
           {"{\n\"a\" 1}", 2, "no colon"},
           {"{\n\"a\": 1,5}", 2, "A fraction has a point"},
           {"{\n\"a\": .5}", 2, "as in 0.5"},
           {"{\n\"a\": 1e999}", 2, "too large"},
           {"{\n\"a\": NaN}", 2, "`NaN`"},
           {"{\nname: 1}", 2, "`name`"},
           {"{\n\"a\": True}", 2, "true, false and null"},
           {"{\n'a': 1}", 2, "straight double quotes"},
           {"{\n“a”: 1}", 2, "straight double quotes"},
           {"{\n\"a\": 1，\"b\": 2}", 2, "full-width"},
           {"{\n# note\n}", 2, "start a comment with //"},
           {"{\n\"a\": \"b\n}", 2, "closing quote"},
           {"{\n\"a\": \"C:\\Users\"}", 2, "Type / in a path"},
           {"{\n\"a\": [1\n}", 3, "} cannot close the [ of line 2"},
           {"{\n\"a\": [1]\n\n", 2, "closes the { of line 1"},
           {"{}\n}", 2, "too many"},
           {"```json\n{}\n```", 1, "Markdown"},
           {"[\n\"a\": 1]", 2, "a colon has no key"},
           {"[\"a\"\n\"b\"]", 1, "a comma is missing"},
           {"// none", 1, "holds no value"},
           {"}", 1, "Start it with {"},
           {"// \"\n" + std::string(65, '['), 2, "64 levels"},
           {"[1, 2, 3, 4, 5,\n6, 7, 8, 9, 10]", 2, "over the limit of 9"}}) {
    const auto fault = find_json_fault(text, text.starts_with("[1, 2") ? 9 : 100);
    const TextFault found = fault.value_or(TextFault{0});
    EXPECT_EQ(found.line, line) << text;
    EXPECT_THAT(found.cause + found.hint, HasSubstr(wanted)) << text;
  }
}

TEST(TypedFiles, AFileWithNoFormatIsNotTakenForBrokenGltf) {
  EXPECT_THAT(message_and_hint(decode_motion(R"({"version": 1, "fps": 30,})", "a.json")),
              HasSubstr(R"(Type "format": "baolero-motion")"));
}

TEST(TypedFiles, AFieldIsFoundByItsPath) {
  const std::string text = "\n{\"ab\": 1,\n\"a\": [0,\n{\"b\": 1},\n{\n\"b\":\n2}]}";
  for (const auto& [path, line] :
       {std::pair("a", 3U), {"a[1].b", 4}, {"a[2].b", 6}, {"a[2].c", 5}, {"abc", 2}, {"", 2}})
    EXPECT_EQ(line_of_json_field(text, path), line) << path;
}

TEST(TypedFiles, TextIsUtf8OrUtf16WithItsMark) {
  using namespace std::string_literals;
  for (const std::string& bytes : {"a\n你"s,
                                   "\xef\xbb\xbf"
                                   "a\n你"s,
                                   "\xff\xfe"
                                   "a\0\n\0\x60\x4f"s,
                                   "\xfe\xff\0a\0\n\x4f\x60"s})
    EXPECT_EQ(decode_typed_text(bytes).value_or(""), "a\n你");
  // GBK, Shift-JIS, Windows-1252, half a character, a lone surrogate, and UTF-16 with no mark.
  for (const std::string& bytes :
       {"\n\xc4\xe3"s, "\r\x82\xa0"s, "\r\ncaf\xe9 "s, "\n\xe4\xbd"s, "\n\xed\xa0\x80"s, "\n\0a\0"s,
        std::string(9000, 'a') + "\n\xff"})
    EXPECT_EQ(decode_typed_text(bytes).error_or(TextFault{0}).line, 2U) << bytes;
}

}  // namespace
}  // namespace baolero::test
