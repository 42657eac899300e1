#include <format>
#include <nlohmann/json.hpp>
#include <set>
#include <spanstream>

#include "baolero/core/limits.hpp"
#include "baolero/core/text.hpp"
#include "baolero/core/typed_text.hpp"

namespace baolero {
namespace {

struct SyntaxAdvice {
  std::string_view sign;  ///< A phrase in the parser's own message.
  const char* cause;
  const char* hint;
};

/// The first that fits is given.
constexpr auto syntax_advice = std::to_array<SyntaxAdvice>({
    {"; expected end of input", "there is more after its last bracket",
     "Remove that, or look above for a } or ] too many."},
    {"U+0009", "there is a tab between quotes", R"(Type a space, or \t.)"},
    {"control character", "a closing quote is missing", R"(End the text with " on the same line.)"},
    {"missing closing quote", "a closing quote is missing", R"(End the text with ".)"},
    {"invalid string", "a backslash starts no escape", R"(Type / in a path, and \\ elsewhere.)"},
    {"invalid comment", "a comment is not complete", "Start it with //, or put it in /* and */."},
    {"invalid number", "a number is not complete", "Type it as in 0.5 or -2."},
    {"number overflow", "a number is too large", "Type a smaller one."},
    {"; expected ':'", "a key has no colon", R"(Type it as in "key": value.)"},
    {"unexpected ','", "a comma has no value before it", "Remove the comma, or add the value."},
    {"unexpected ':'", "a colon has no key before it",
     "Put keys between { and }, with a comma after each value but the last."},
    {"; expected string literal", "a key is missing",
     R"(Type it as in "key": value. A fraction has a point, as in 0.5, and a list is in [ and ].)"},
});

/// What to type in place of text that starts no token of JSON.
const char* advice_for_stray_text(std::string_view text) {
  constexpr auto quotes = std::to_array<std::string_view>({"'", "“", "”", "‘", "’", "「"});
  if (std::ranges::any_of(quotes, [&](std::string_view quote) { return text.starts_with(quote); }))
    return R"(Type straight double quotes: "text".)";
  if (text.starts_with("```")) return "Remove the lines of backticks, which are Markdown.";
  if (text.starts_with("NaN") || text.starts_with("Infinity")) return "Type a finite number.";
  if (text.starts_with('#')) return "Put a colour in double quotes, and start a comment with //.";
  if (text.starts_with('.') || text.starts_with('+')) return "Type a number as in 0.5 or -2.";
  if (text.starts_with('=') || text.starts_with(';'))
    return "Type : after a key, and a comma between values.";
  if (!text.empty() && static_cast<unsigned char>(text[0]) >= 0x80)
    return "Put text in double quotes. Outside them type only ASCII, with no full-width commas, "
           "colons or spaces.";
  return "Put keys and text in double quotes. Only numbers, true, false and null go without.";
}

/// Walks through a JSON text without building it. It stops at the first mistake, and notes where
/// the field at the path `sought` is.
class JsonWalker final : public nlohmann::json_sax<nlohmann::json> {
 public:
  JsonWalker(std::string_view text, std::size_t max_values, std::string_view sought)
      : text_(text), stream_(text), max_values_(max_values), sought_(sought) {
    nlohmann::json::sax_parse(stream_, this, nlohmann::json::input_format_t::json, true, true);
  }

  const std::optional<TextFault>& fault() const { return fault_; }
  std::size_t sought_line() const { return line_at(text_, sought_offset_); }

  bool null() override { return value(); }
  bool boolean(bool /*value*/) override { return value(); }
  bool number_integer(number_integer_t /*value*/) override { return value(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return value(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return value(); }
  bool string(string_t& /*value*/) override { return value(); }
  bool binary(binary_t& /*value*/) override { return value(); }
  bool start_object(std::size_t /*size*/) override { return open('{'); }
  bool start_array(std::size_t /*size*/) override { return open('['); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    advance();
    open_.back().key = name;
    awaits_value_ = true;
    if (!open_.back().keys.insert(name).second)
      return refuse(offset_, printable(current_path(), '?') + " is given twice.",
                    "Keep one of the two.");
    note_if_sought();
    return true;
  }

  bool parse_error(std::size_t bytes_read, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    const std::string_view whole = error.what();
    // The rest quotes the text, which could hold any phrase.
    const std::string_view said = whole.substr(0, whole.find("; last read"));
    const std::size_t at = std::min(std::max<std::size_t>(bytes_read, 1) - 1, text_.size());
    if (said.contains("invalid literal")) return refuse_stray_text(at);
    if (said.contains("unexpected end of input")) return refuse_early_end();
    if (!open_.empty() && (said.contains("unexpected '}'") || said.contains("unexpected ']'")))
      return refuse_bracket(at);
    for (const auto& [sign, cause, hint] : syntax_advice)
      if (said.contains(sign)) return refuse_syntax(at, cause, hint);
    if (open_.empty()) return refuse_syntax(at, "it starts with no value", "Start it with {.");
    return refuse_syntax(offset_, "a comma is missing",
                         "Type a comma after each value but the last.");
  }

 private:
  /// An object or a list that has not been closed yet.
  struct Container {
    char bracket;
    std::size_t offset;
    std::string path;
    std::size_t values = 0;
    std::string key;  ///< The latest.
    std::set<std::string> keys;

    char closing() const { return bracket == '{' ? '}' : ']'; }
  };

  void advance() {
    const std::streamoff read = stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
    offset_ = static_cast<std::size_t>(read) - 1;
  }

  /// A long key is cut, as it is in errors.
  std::string current_path() const {
    constexpr std::size_t max_key_bytes = 60;
    if (open_.empty()) return "";
    const Container& inner = open_.back();
    if (inner.bracket == '[') return std::format("{}[{}]", inner.path, inner.values - 1);
    return inner.path + (inner.path.empty() ? "" : ".") + inner.key.substr(0, max_key_bytes);
  }

  void note_if_sought() {
    if (sought_.empty() || !sought_.starts_with(open_.back().path)) return;
    const std::string path = current_path();
    if (path.size() <= sought_length_ || !sought_.starts_with(path)) return;
    if (path.size() < sought_.size() && !std::string_view(".[").contains(sought_[path.size()]))
      return;
    sought_length_ = path.size();
    sought_offset_ = offset_;
  }

  bool value() {
    advance();
    awaits_value_ = false;
    if (open_.empty()) {
      sought_offset_ = offset_;
    } else {
      ++open_.back().values;
      note_if_sought();
    }
    return ++values_ <= max_values_ ||
           refuse(offset_, std::format("it is over the limit of {} JSON values.", max_values_),
                  "Split it into several files.");
  }

  bool open(char bracket) {
    if (!value()) return false;
    open_.push_back({bracket, offset_, current_path()});
    return open_.size() <= limits::max_json_depth ||
           refuse(offset_,
                  std::format("it is over the limit of {} levels of JSON.", limits::max_json_depth),
                  "Close each { and [ before the next.");
  }

  bool close() {
    advance();
    open_.pop_back();
    return true;
  }

  bool refuse(std::size_t offset, std::string cause, std::string hint) {
    fault_ = {line_at(text_, offset), std::move(cause), std::move(hint)};
    return false;
  }

  bool refuse_syntax(std::size_t offset, const std::string& cause, std::string hint) {
    return refuse(offset, "the JSON is broken: " + cause + ".", std::move(hint));
  }

  bool refuse_stray_text(std::size_t at) {
    // The parser may have taken the first letters for those of true, false or null.
    while (at > 0 && text_[at - 1] >= 'a' && text_[at - 1] <= 'z') --at;
    constexpr std::size_t max_shown_bytes = 40;
    const std::string_view rest = text_.substr(at);
    std::size_t length =
        std::min({rest.find_first_of(" \t\r\n,:]}\"", 1), rest.size(), max_shown_bytes});
    // Show whole characters.
    while (length < rest.size() && (static_cast<unsigned char>(rest[length]) & 0xc0U) == 0x80)
      ++length;
    return refuse_syntax(
        at, "it has `" + printable(rest.substr(0, length), '?') + "` outside double quotes",
        advice_for_stray_text(rest));
  }

  bool refuse_early_end() {
    if (open_.empty()) return refuse_syntax(0, "it holds no value", "Start it with {.");
    const Container& inner = open_.back();
    return refuse_syntax(offset_,
                         std::format("it is cut short before the {} that closes the {} of line {}",
                                     inner.closing(), inner.bracket, line_at(text_, inner.offset)),
                         std::format("Add the {}.", inner.closing()));
  }

  bool refuse_bracket(std::size_t at) {
    const Container& inner = open_.back();
    if (awaits_value_)
      return refuse_syntax(offset_, "a key has no value", R"(Type it as in "key": value.)");
    if (text_[at] == inner.closing())
      return refuse_syntax(std::min(text_.find(',', offset_), at),
                           std::format("there is a trailing comma before {}", inner.closing()),
                           "Remove that comma: the last value has none.");
    return refuse_syntax(at,
                         std::format("{} cannot close the {} of line {}", text_[at], inner.bracket,
                                     line_at(text_, inner.offset)),
                         std::format("Close it with {}.", inner.closing()));
  }

  std::string_view text_;
  std::ispanstream stream_;
  std::size_t max_values_;
  std::string_view sought_;
  std::size_t sought_length_ = 0;
  std::size_t sought_offset_ = 0;
  /// Of the last byte of the latest good token, or for a number of the byte after it.
  std::size_t offset_ = 0;
  std::size_t values_ = 0;
  bool awaits_value_ = false;
  std::vector<Container> open_;
  std::optional<TextFault> fault_;
};

}  // namespace

std::optional<TextFault> find_json_fault(std::string_view text, std::size_t max_values) {
  return JsonWalker(text, max_values, "").fault();
}

std::size_t line_of_json_field(std::string_view text, std::string_view path) {
  return JsonWalker(text, SIZE_MAX, path).sought_line();
}

}  // namespace baolero
