#include "baolero/codecs/xml.hpp"

#include <expat.h>

#include <algorithm>
#include <format>
#include <memory>
#include <new>
#include <optional>

namespace baolero {
namespace {

constexpr std::string_view xml_space = " \t\r\n";

/// Builds the tree from what Expat reports.
class TreeBuilder {
 public:
  /// An editor that changes a file's encoding leaves its declaration, so that is not heeded.
  TreeBuilder(std::string_view text, std::size_t max_depth)
      : parser_(XML_ParserCreate("UTF-8"), XML_ParserFree), max_depth_(max_depth) {
    if (!parser_) throw std::bad_alloc();
    // XML allows no blank line before its declaration, but one is often pasted in.
    const std::size_t start = std::min(text.find_first_not_of(xml_space), text.size());
    lines_skipped_ = static_cast<int>(std::ranges::count(text.substr(0, start), '\n'));
    text_ = text.substr(start);
  }

  std::expected<XmlElement, TextFault> build() {
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), call<&TreeBuilder::open>, call<&TreeBuilder::close>);
    XML_SetCharacterDataHandler(parser_.get(), call<&TreeBuilder::add_text>);
    XML_SetStartDoctypeDeclHandler(parser_.get(), call<&TreeBuilder::start_doctype>);
    if (XML_Parse(parser_.get(), text_.data(), static_cast<int>(text_.size()), 1) != XML_STATUS_OK)
      return std::unexpected(fault_ ? *fault_ : syntax_fault());
    return std::move(open_.front().children.front());
  }

 private:
  /// Expat may report a little more after it is stopped.
  template <auto Handler, class... Arguments>
  static void call(void* data, Arguments... arguments) {
    auto& builder = *static_cast<TreeBuilder*>(data);
    if (!builder.fault_) (builder.*Handler)(arguments...);
  }

  int line() const {
    return lines_skipped_ + static_cast<int>(XML_GetCurrentLineNumber(parser_.get()));
  }

  TextFault fault_here(std::string cause, std::string hint) const {
    return {static_cast<std::size_t>(line()), std::move(cause), std::move(hint)};
  }

  void stop(std::string message, std::string hint) {
    fault_ = fault_here(std::move(message), std::move(hint));
    XML_StopParser(parser_.get(), XML_FALSE);
  }

  void start_doctype(const char* /*name*/, const char* file, const char* /*id*/, int declares) {
    if (file || declares)
      stop("the XML may not declare entities or a DTD.",
           "Remove the DOCTYPE, and write the text out in full.");
  }

  void open(const char* name, const char** attributes) {
    if (open_.size() > max_depth_) {
      stop(std::format("elements are nested over the limit of {} deep.", max_depth_),
           "Close each one before the next, by ending its tag with />.");
      return;
    }
    XmlElement& element = open_.emplace_back(XmlElement{.name = name, .line = line()});
    for (; *attributes; attributes += 2)
      element.attributes.emplace_back(attributes[0], attributes[1]);
  }

  void close(const char* /*name*/) {
    XmlElement element = std::move(open_.back());
    open_.pop_back();
    open_.back().children.push_back(std::move(element));
  }

  void add_text(const char* letters, int length) {
    XmlElement& element = open_.back();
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

  TextFault syntax_fault() const {
    const XML_Error code = XML_GetErrorCode(parser_.get());
    const XmlElement& inner = open_.back();
    if (open_.size() > 1 && (code == XML_ERROR_TAG_MISMATCH || code == XML_ERROR_NO_ELEMENTS))
      return fault_here(
          std::format("the <{:.40}> of line {} is not closed.", inner.name, inner.line),
          std::format("End its tag with />, or close it with </{:.40}>.", inner.name));
    const bool in_text = code == XML_ERROR_INVALID_TOKEN || code == XML_ERROR_UNDEFINED_ENTITY;
    return fault_here(
        std::format("the XML is broken at column {}: {}.",
                    XML_GetCurrentColumnNumber(parser_.get()) + 1, XML_ErrorString(code)),
        in_text ? "Write & as &amp; and < as &lt;. Put values in straight quotes, with only a "
                  "space between attributes."
                : "");
  }

  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_;
  std::size_t max_depth_;
  std::string_view text_;
  int lines_skipped_ = 0;
  std::vector<XmlElement> open_ = std::vector<XmlElement>(1);  ///< The first holds the root.
  bool after_space_ = false;
  std::optional<TextFault> fault_;
};

}  // namespace

std::string XmlElement::attribute(std::string_view key, std::string_view absent) const {
  for (const auto& [own, value] : attributes)
    if (own == key) return value;
  return std::string(absent);
}

std::expected<XmlElement, TextFault> parse_xml(std::string_view bytes, std::size_t max_depth) {
  return decode_typed_text(bytes).and_then(
      [&](const std::string& text) { return TreeBuilder(text, max_depth).build(); });
}

}  // namespace baolero
