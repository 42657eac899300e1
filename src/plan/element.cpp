#include "element.hpp"

#include <expat.h>

#include <algorithm>
#include <format>
#include <memory>
#include <new>
#include <optional>

#include "baolero/core/limits.hpp"
#include "baolero/core/typed_text.hpp"
#include "names.hpp"

namespace baolero::planning {
namespace {

constexpr std::string_view xml_space = " \t\r\n";

/// Builds the tree from what Expat reports.
class TreeBuilder {
 public:
  /// An editor that changes a file's encoding leaves its declaration, so that is not heeded.
  explicit TreeBuilder(std::string_view text) : parser_(XML_ParserCreate("UTF-8"), XML_ParserFree) {
    if (!parser_) throw std::bad_alloc();
    // XML allows no blank line before its declaration, but one is often pasted in.
    const std::size_t start = std::min(text.find_first_not_of(xml_space), text.size());
    lines_skipped_ = static_cast<int>(std::ranges::count(text.substr(0, start), '\n'));
    text_ = text.substr(start);
  }

  std::expected<Element, Slip> build() {
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), call<&TreeBuilder::open>, call<&TreeBuilder::close>);
    XML_SetCharacterDataHandler(parser_.get(), call<&TreeBuilder::add_text>);
    XML_SetStartDoctypeDeclHandler(parser_.get(), call<&TreeBuilder::start_doctype>);
    if (XML_Parse(parser_.get(), text_.data(), static_cast<int>(text_.size()), 1) != XML_STATUS_OK)
      return std::unexpected(slip_ ? *slip_ : syntax_slip());
    return std::move(open_.front().children.front());
  }

 private:
  /// Expat may report a little more after it is stopped.
  template <auto Handler, class... Arguments>
  static void call(void* data, Arguments... arguments) {
    auto& builder = *static_cast<TreeBuilder*>(data);
    if (!builder.slip_) (builder.*Handler)(arguments...);
  }

  int line() const {
    return lines_skipped_ + static_cast<int>(XML_GetCurrentLineNumber(parser_.get()));
  }

  void stop(std::string message, std::string hint) {
    slip_ = Slip{line(), std::move(message), std::move(hint)};
    XML_StopParser(parser_.get(), XML_FALSE);
  }

  void start_doctype(const char* /*name*/, const char* file, const char* /*id*/, int declares) {
    if (file || declares)
      stop("a plan may not declare entities or a DTD.",
           "Remove the DOCTYPE, and write the text out in full.");
  }

  void open(const char* name, const char** attributes) {
    if (open_.size() > limits::max_plan_depth) {
      stop(std::format("elements are nested over the limit of {} deep.", limits::max_plan_depth),
           R"(Close each one before the next, as in <action name="wave" who="boy"/>.)");
      return;
    }
    Element& element = open_.emplace_back(Element{.name = name, .line = line()});
    for (; *attributes; attributes += 2)
      element.attributes.emplace_back(attributes[0], attributes[1]);
  }

  void close(const char* /*name*/) {
    Element element = std::move(open_.back());
    open_.pop_back();
    open_.back().children.push_back(std::move(element));
  }

  void add_text(const char* letters, int length) {
    Element& element = open_.back();
    const bool reference =
        text_.substr(XML_GetCurrentByteIndex(parser_.get())).starts_with("&#") && length == 1;
    for (const char letter : std::string_view(letters, length)) {
      const bool layout = !reference && xml_space.contains(letter);
      if (!layout) {
        if (element.text.empty())
          element.text_line = line();
        else if (after_space_)
          element.text += ' ';
        element.text += letter;
      }
      after_space_ = layout;
    }
  }

  Slip syntax_slip() const {
    const XML_Error code = XML_GetErrorCode(parser_.get());
    const Element& inner = open_.back();
    if (open_.size() > 1 && (code == XML_ERROR_TAG_MISMATCH || code == XML_ERROR_NO_ELEMENTS))
      return {line(),
              std::format("the <{}> of line {} is not closed.", excerpt(inner.name), inner.line),
              std::format("End its tag with />, or close it with </{}>.", excerpt(inner.name))};
    const bool in_text = code == XML_ERROR_INVALID_TOKEN || code == XML_ERROR_UNDEFINED_ENTITY;
    return {line(),
            std::format("the XML is broken at column {}: {}.",
                        XML_GetCurrentColumnNumber(parser_.get()) + 1, XML_ErrorString(code)),
            in_text ? "Write & as &amp; and < as &lt;. Put values in straight quotes, with only a "
                      "space between attributes."
                    : "Correct that line. docs/reference/plan.md has a whole plan."};
  }

  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_;
  std::string_view text_;
  int lines_skipped_ = 0;
  std::vector<Element> open_ = std::vector<Element>(1);  ///< The first holds the root.
  bool after_space_ = false;
  std::optional<Slip> slip_;
};

}  // namespace

std::expected<Element, Slip> parse_xml(std::string_view bytes) {
  const auto text = decode_typed_text(bytes);
  if (text) return TreeBuilder(*text).build();
  const auto& [line, cause, hint] = text.error();
  return std::unexpected(Slip{static_cast<int>(line), cause, hint});
}

}  // namespace baolero::planning
