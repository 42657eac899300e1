#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

#include "atoms.hpp"
#include "lexicon.hpp"

namespace baolero::language {

/// A text file whose lines are read where they lie, so that opening it costs nothing.
class LineFile {
 public:
  static Result<LineFile> open(const std::filesystem::path& path);

  std::string line_at(std::streamoff offset);
  /// What follows `key` and a space on its line, or nothing. The lines must be sorted.
  std::string find(std::string_view key);

 private:
  std::ifstream stream_;
  std::streamoff size_ = 0;
};

/// What set-up brings: parts of speech for both languages, and WordNet as a thesaurus.
class Dictionaries {
 public:
  static Result<Dictionaries> open(const std::filesystem::path& folder);

  /// The commonest part of speech, in jieba's tags or the Penn Treebank's. Empty if unknown.
  std::string chinese_tag(std::string_view word);
  std::string english_tag(std::string_view word);

  /// What an English word means in our terms, if WordNet has it in that part of speech.
  std::optional<Sense> as_verb(const Atom& atom);
  std::optional<Sense> as_noun(const Atom& atom);

 private:
  struct Part {
    LineFile index;
    LineFile data;
  };

  LineFile chinese_;
  LineFile english_;
  Part verbs_;
  Part nouns_;
};

}  // namespace baolero::language
