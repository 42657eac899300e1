#include "server.hpp"

#include <format>
#include <random>

#include "baolero/live/http.hpp"

namespace baolero {
namespace {

using httplib::Request;
using httplib::Response;

/// 128 bits from the system.
std::string make_token() {
  std::random_device random("/dev/urandom");
  return std::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

/// It takes as long wherever the two differ.
bool starts_with_secret(std::string_view text, std::string_view secret) {
  if (text.size() < secret.size()) return false;
  unsigned difference = 0;
  for (std::size_t i = 0; i < secret.size(); ++i)
    difference |= static_cast<unsigned char>(text[i] ^ secret[i]);
  return difference == 0;
}

void send_error(Response& response, int status, const Error& error) {
  response.status = status;
  response.set_content(json_reply({{"error", error.message}, {"hint", error.hint}}).body,
                       "application/json");
}

void send(const Request& request, Response& response, Result<Reply> reply) {
  if (!reply) {
    send_error(response, request.method == "GET" ? 404 : 400, reply.error());
  } else if (!reply->file.empty()) {
    response.set_file_content(reply->file, reply->type);
  } else if (reply->stream.read) {
    response.set_header("Accept-Ranges", "bytes");
    response.set_content_provider(
        reply->stream.size, reply->type,
        [read = reply->stream.read](std::size_t offset, std::size_t most, httplib::DataSink& sink) {
          const std::string bytes = read(offset, most);
          return sink.write(bytes.data(), bytes.size());
        });
  } else {
    if (const auto size = reply->picture)
      response.set_header("Picture-Size", std::format("{} {}", size->width, size->height));
    response.set_content(std::move(reply->body), reply->type);
  }
}

ApiRequest call_of(const Request& request) {
  return {{request.params.begin(), request.params.end()}, request.body};
}

}  // namespace

struct StudioServer::State {
  Routes* routes;
  int max_upload_mib;
  /// Every path begins with the token. Unlike a cookie, that is not sent to other ports of this
  /// host.
  std::string prefix = "/" + make_token() + "/";
  std::string url;
  httplib::Server server;
  std::jthread thread;

  /// Before any of the body is read.
  std::optional<std::pair<int, Error>> refusal(const Request& request) const {
    if (!comes_from_our_page(request, "localhost"))
      return {{403, {"this is not the studio's own page.", "Open the address that it printed."}}};
    if (!starts_with_secret(request.path, prefix))
      return {{403,
               {"the address lacks the token of this launch.",
                "Open the address that the studio printed."}}};
    if (request.ranges.size() > 1)
      return {{416, {"several ranges were asked for.", "Ask for one."}}};
    if (request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding"))
      return {{411, {"the request does not give its plain length.", "Send Content-Length."}}};
    const bool upload = request.method == "PUT" && request.path == prefix + "api/file";
    const std::size_t most =
        upload ? std::size_t{1 << 20} * max_upload_mib : limits::max_order_bytes;
    if (request.get_header_value_u64("Content-Length") > most)
      return {{413,
               {std::format("it is over the limit of {} MiB.", most >> 20),
                "Trim it, or start the studio with a larger --max-upload."}}};
    return std::nullopt;
  }

  void add_routes() {
    server.set_pre_routing_handler([this](const Request& request, Response& response) {
      const auto refused = refusal(request);
      if (!refused) return httplib::Server::HandlerResponse::Unhandled;
      send_error(response, refused->first, refused->second);
      return httplib::Server::HandlerResponse::Handled;
    });
    const auto answer = [this](const Request& request, Response& response) {
      const std::string method = request.method == "HEAD" ? "GET" : request.method;
      send(request, response,
           routes->answer(method + " " + request.path.substr(prefix.size()), call_of(request)));
    };
    server.Get(".*", answer);
    server.Post(".*", answer);
    server.Put(prefix + "api/file", [this](const Request& request, Response& response,
                                           const httplib::ContentReader& content) {
      const Upload upload = [&](const auto& take) {
        return !request.is_multipart_form_data() &&
               content([&](const char* bytes, std::size_t count) { return take({bytes, count}); });
      };
      send(request, response, routes->upload(call_of(request), upload));
    });
    server.set_exception_handler([](const Request&, Response& response,
                                    const std::exception_ptr& thrown) {
      try {
        std::rethrow_exception(thrown);
      } catch (const nlohmann::json::exception&) {
        send_error(response, 400,
                   {"the request is not one that the page sends.", "Reload the page."});
      } catch (const std::exception& cause) {
        send_error(
            response, 500,
            {std::format("the studio failed: {}.", cause.what()), "Try again, or start it again."});
      }
    });
  }

  void set_rules() {
    set_server_rules(server, limits::max_studio_connections,
                     "default-src 'self'; frame-src http://127.0.0.1:*; frame-ancestors 'none'; "
                     "base-uri 'none'; form-action 'none'");
    server.set_payload_max_length(std::size_t{1 << 20} * max_upload_mib);
    // A player stops reading once it has enough, and asks again from there.
    server.set_write_timeout(2);
  }
};

Result<StudioServer> StudioServer::start(Routes& routes, int port, int max_upload_mib) {
  auto state = std::make_unique<State>(&routes, max_upload_mib);
  state->set_rules();
  state->add_routes();
  const int bound = bind_server(state->server, "127.0.0.1", port);
  if (bound < 0)
    return fail(
        std::format("cannot listen on port {}: {}.", port, std::generic_category().message(errno)),
        "Give another --port, or leave it out.");
  state->url = std::format("http://127.0.0.1:{}{}", bound, state->prefix);
  state->thread = std::jthread([server = &state->server] { server->listen_after_bind(); });
  state->server.wait_until_ready();
  return StudioServer(std::move(state));
}

StudioServer::StudioServer(std::unique_ptr<State> state) : state_(std::move(state)) {}
StudioServer::StudioServer(StudioServer&&) noexcept = default;

StudioServer::~StudioServer() {
  if (state_) state_->server.stop();
}

const std::string& StudioServer::url() const { return state_->url; }

}  // namespace baolero
