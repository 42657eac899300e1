#include "baolero/language/understand.hpp"

#include <algorithm>
#include <format>

#include "baolero/core/limits.hpp"
#include "dictionaries.hpp"
#include "direct.hpp"

namespace baolero {

namespace {

Result<> check_message(std::string_view message) {
  // No character takes more than four bytes.
  const bool huge = std::ssize(message) > 4L * limits::max_plan_characters;
  const auto count = language::count_characters(huge ? "" : message);
  if (!count)
    return fail("the message is not UTF-8 text.",
                "Convert it, or set the terminal's encoding to UTF-8.");
  if (huge || *count > limits::max_plan_characters)
    return fail(
        std::format("the message is over the limit of {} characters.", limits::max_plan_characters),
        "Shorten it, or make several films.");
  return {};
}

bool is_blank(const language::Atom& atom) {
  return static_cast<unsigned char>(atom.text[0]) < ' ' || atom.text == "\x7f";
}

}  // namespace

Result<Understood> understand(std::string_view message, const UnderstandOptions& options) {
  using namespace language;
  if (message.starts_with("\xef\xbb\xbf")) message.remove_prefix(3);
  if (auto checked = check_message(message); !checked) return std::unexpected(checked.error());
  auto atoms = segment(message);
  if (!atoms) return std::unexpected(atoms.error());
  if (std::ranges::all_of(*atoms, is_blank))
    return fail("the message is empty.", "Write what happens, such as \"She gives him a book.\"");
  auto dictionaries = Dictionaries::open(options.models);
  if (!dictionaries) return std::unexpected(dictionaries.error());

  std::vector<Word> words = look_up(std::move(*atoms), lexicon_of(options.verbs));
  guess(words, *dictionaries);
  const std::vector<Passage> passages = passages_of(words, message);
  for (const auto clause : clauses_of(words)) settle(clause);
  People people(message);
  std::vector<PassageEvents> story = tell(passages, people);
  arrange(story, words);

  Understood understood;
  understood.plan.seed = options.seed;
  direct(story, words, people.all(), understood);
  set_scene(words, message, understood);
  if (auto checked = check_plan(understood.plan); !checked) return std::unexpected(checked.error());
  return understood;
}

}  // namespace baolero
