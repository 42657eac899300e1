#include "endpoints.hpp"

#include <charconv>
#include "baolero/core/limits.hpp"

namespace baolero {
namespace {

constexpr const char* sources_hint =
    "A source is camera, mic, udp:PORT, vmc:PORT, stream:PORT or a file.";
constexpr const char* sinks_hint =
    "A sink is window, web:PORT, vmc:HOST:PORT, stream:HOST:PORT or a file.";

std::optional<Address> parse_address(std::string_view text) {
  Address address;
  if (const std::size_t colon = text.rfind(':'); colon != std::string_view::npos) {
    const bool bracketed = text.starts_with('[') && text.substr(0, colon).ends_with(']');
    address.host = bracketed ? text.substr(1, colon - 2) : text.substr(0, colon);
    text.remove_prefix(colon + 1);
  }
  const auto [end, error] = std::from_chars(text.begin(), text.end(), address.port);
  if (error != std::errc() || end != text.end() || address.port < 1 || address.port > UINT16_MAX ||
      address.host.empty())
    return std::nullopt;
  return address;
}

Result<Endpoint> parse_endpoint(const std::string& text, bool source) {
  using enum Endpoint::Kind;
  constexpr auto words =
      std::to_array<std::string_view>({"camera", "mic", "udp", "vmc", "stream", "window", "web"});
  const char* hint = source ? sources_hint : sinks_hint;
  const std::size_t colon = std::min(text.find(':'), text.size());
  const auto* word = std::ranges::find(words, text.substr(0, colon));
  if (word == words.end()) {
    std::error_code error;
    if (text.contains('.') || (source && std::filesystem::exists(text, error)))
      return Endpoint{file, text};
    return fail("\"" + text + "\" is not a " + (source ? "source." : "sink."), hint);
  }

  Endpoint endpoint{static_cast<Endpoint::Kind>(word - words.begin() + 1),
                    text.substr(std::min(colon + 1, text.size()))};
  if (source ? endpoint.kind > stream : endpoint.kind < vmc)
    return fail(text + " cannot be a " + (source ? "source." : "sink."), hint);
  if (endpoint.kind <= mic || text == "window") return endpoint;
  const std::optional<Address> address = parse_address(endpoint.name);
  if (!address || endpoint.kind == window)
    return fail(text + " does not end in a port from 1 to 65535.", hint);
  endpoint.address = *address;
  return endpoint;
}

/// What is sent to a port that we listen on would come back, faster and faster.
Result<> check_no_echo(const Endpoints& ends) {
  const auto local = [](const std::string& host) {
    return host == "localhost" || host.starts_with("127.") || host == "::1";
  };
  for (const Endpoint& sink : ends.sinks)
    for (const Endpoint& source : ends.sources)
      if (const int port = sink.address.port; sink.kind != Endpoint::Kind::web && port != 0 &&
                                              port == source.address.port &&
                                              local(sink.address.host))
        return fail("port " + std::to_string(port) + " is both a source and a sink.",
                    "Send to another port.");
  return {};
}

}  // namespace

Result<Endpoints> parse_endpoints(const LiveJob& job) {
  if (job.sources.empty() || job.sources.size() > limits::max_live_ends ||
      job.sinks.size() + job.film.outputs.size() > limits::max_live_ends)
    return fail("there are no sources, or too many sources or sinks.",
                "Give up to " + std::to_string(limits::max_live_ends) + " of each.");
  Endpoints ends{.recordings = job.film.outputs};
  for (const bool source : {true, false})
    for (const std::string& text : source ? job.sources : job.sinks) {
      const Result<Endpoint> end = parse_endpoint(text, source);
      if (!end) return std::unexpected(end.error());
      if (!source && end->kind == Endpoint::Kind::file)
        ends.recordings.emplace_back(text);
      else
        (source ? ends.sources : ends.sinks).push_back(*end);
    }
  return check_no_echo(ends).transform([&] { return ends; });
}

}  // namespace baolero
