#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "words.hpp"

namespace baolero::language {

struct Person {
  std::string id;
  std::string gender;  ///< "boy", "girl" or empty.
};

/// Numbers in `People::all`.
using Group = std::vector<int>;

/// Everyone that a message speaks of, and who its pronouns mean.
class People {
 public:
  explicit People(std::string_view message) : message_(message) {}

  const std::vector<Person>& all() const { return all_; }

  /// Whom a word means. A "him" is nobody in `besides`, as one does not hug oneself.
  Group named_by(const Word& word, const Group& besides = {});
  /// Whom someone does a thing for two with, when the message does not say.
  int partner_of(int person);

  int speaker();
  /// "Mum, thank you": from now on she is "you".
  void address(const Word& word);
  /// Begins a passage. In a quotation, "I" is the one who is quoted.
  void listen(std::optional<int> quoted, bool narrated, bool chinese);

 private:
  int find_or_add(const std::string& id, const std::string& gender = {});
  int listener();
  int latest(const std::string& gender, const Group& besides);
  Group several();
  Group by_noun(const Word& word);
  Group by_pronoun(const Word& word, const Group& besides);

  std::string_view message_;
  std::vector<Person> all_;
  Group recent_;      ///< The last named is first.
  int unnamed_ = -1;  ///< A partner that had to be made up. The next one named takes the part.
  int me_ = -1;
  int you_ = -1;
  std::optional<int> quoted_;
  bool narrated_ = false;
  bool chinese_ = false;
};

}  // namespace baolero::language
