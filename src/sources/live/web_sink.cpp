

#include <algorithm>
#include <format>
#include <functional>

#include <utility>

#include "baolero/codecs/png.hpp"
#include "baolero/core/detached.hpp"
#include "baolero/core/text.hpp"
#include "baolero/live/http.hpp"
#include "baolero/live/picture_sink.hpp"
#include "frame_feed.hpp"

namespace baolero {
namespace {

using httplib::Request;
using httplib::Response;

constexpr const char* web_page =
#include "live.html.inc"
    ;
constexpr const char* web_script =
#include "live.js.inc"
    ;
constexpr const char* obs_page =
#include "obs.html.inc"
    ;

void refuse_request(Response& response, int status, const std::string& reason) {
  response.status = status;
  response.set_content(reason + "\n", "text/plain");
}

/// The page for OBS as a file to save. It waits for the address by which this browser reached us.
void serve_obs_page(const Request& request, Response& response) {
  constexpr std::string_view default_host = "127.0.0.1:8080";
  const std::string host = lower_case(request.get_header_value("Host"));
  if (host.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.:-_[]") != std::string::npos) {
    refuse_request(response, 400, "The Host header is not a name and a port.");
    return;
  }
  std::string page = obs_page;
  page.replace(page.find(default_host), default_host.size(), host);
  response.set_header("Content-Disposition", R"(attachment; filename="baolero-obs.html")");
  response.set_content(std::move(page), "text/html; charset=utf-8");
}

/// "quit" is no key: a viewer may not end the stream.
bool is_web_key(const std::string& name) {
  const auto is_plain = [](unsigned char letter) { return letter > ' ' && letter != 0x7f; };
  return !name.empty() && name != "quit" && std::ranges::all_of(name, is_plain);
}

/// What the server's threads share with the sink.
struct Website {
  FrameFeed feed;
  std::mutex keys_mutex;
  std::vector<std::string> keys;
  httplib::Server server;

  void serve_frame(const Request& request, Response& response) {
    const std::string viewer = request.get_param_value("viewer").substr(0, 64);
    if (!feed.admit(viewer)) {
      refuse_request(response, 503, "There is no room for another viewer.");
      return;
    }
    const auto picture = feed.next_for(viewer);
    response.status = picture ? 200 : 204;
    if (!picture) return;
    Cropped cutout = cut_out(*picture);
    response.set_header(
        "Picture-Box", std::format("{} {} {} {} {} {}", picture->size.width, picture->size.height,
                                   cutout.left, cutout.top, cutout.size.width, cutout.size.height));
    response.set_content(std::move(cutout.rgba), "application/octet-stream");
  }

  void serve_png(Response& response, Size size) {
    const auto picture = feed.snapshot();
    auto png = picture ? encode_png(*picture) : encode_png(Image(size));
    if (!png) {
      refuse_request(response, 500, png.error().message);
      return;
    }
    response.set_content(std::move(*png), "image/png");
  }

  void press(const std::string& name, Response& response) {
    if (!is_web_key(name)) {
      refuse_request(response, 400, "Send the name of one key.");
      return;
    }
    const std::scoped_lock lock(keys_mutex);
    if (keys.size() >= max_web_keys_waiting) {
      refuse_request(response, 429, "Too many keys.");
      return;
    }
    keys.push_back(name);
    response.status = 204;
  }

  void add_routes(const std::string& host, Size size) {
    server.set_pre_routing_handler([host](const Request& request, Response& response) {
      using enum httplib::Server::HandlerResponse;
      if (!comes_from_our_page(request, host))
        refuse_request(response, 403, "Open this page as localhost, and not from another site.");
      // A thousand ranges would be a thousand copies of a frame.
      else if (request.ranges.size() > 1)
        refuse_request(response, 416, "Ask for one range at most.");
      else
        return Unhandled;
      return Handled;
    });
    server.Get("/", [](const Request&, Response& response) {
      response.set_content(web_page, "text/html; charset=utf-8");
    });
    server.Get("/live.js", [](const Request&, Response& response) {
      response.set_content(web_script, "text/javascript");
    });
    server.Get("/obs.html", serve_obs_page);
    server.Get("/frame", std::bind_front(&Website::serve_frame, this));
    server.Get("/frame.png",
               [this, size](const Request&, Response& response) { serve_png(response, size); });
    server.Post("/key", [this](const Request& request, Response& response) {
      press(lower_case(request.body), response);
    });
  }

  void set_rules() {
    // Styles may be inline, as OBS adds its own to the page.
    set_server_rules(server, max_web_connections, "default-src 'self'; style-src 'unsafe-inline'");
    server.set_payload_max_length(max_web_key_bytes);
    server.set_read_timeout(1);
    server.set_write_timeout(1);
  }
};

class WebSink final : public PictureSink {
 public:
  WebSink(const std::shared_ptr<Website>& site, std::string url)
      : site_(site),
        url_(std::move(url)),
        serving_(run_detached([kept = site] { kept->server.listen_after_bind(); })) {
    site_->server.wait_until_ready();
  }

  /// The port is free at once. A connection that is stuck is left to time out.
  ~WebSink() override {
    site_->server.stop();
    site_->feed.close();
    serving_.wait_for(std::chrono::milliseconds(200));
  }

  bool watched() const override { return site_->feed.watched(); }
  void show(std::shared_ptr<const Image> picture) override { site_->feed.show(std::move(picture)); }
  std::vector<std::string> take_keys() override {
    const std::scoped_lock lock(site_->keys_mutex);
    return std::exchange(site_->keys, {});
  }
  std::string url() const override { return url_; }

 private:
  std::shared_ptr<Website> site_;
  std::string url_;
  std::future<void> serving_;
};

std::unexpected<Error> web_listen_failure(const Address& address, int code) {
  const std::string start = "cannot serve the page at " + address.text() + ": ";
  if (code == EADDRINUSE)
    return fail(start + "the port is taken.",
                "Stop the program that has it, or give another port.");
  if (code == EACCES) return fail(start + "the port is reserved.", "Give a port from 1024 up.");
  return fail(start + "it is not an address of this computer.",
              "Give only a port, up to 65535, as in --to web:8080.");
}

}  // namespace

Result<std::unique_ptr<PictureSink>> open_web(const Address& address, Size size) {
  // The library takes an empty host for every interface, and wraps a port that is too large.
  if (address.host.empty() || !std::in_range<std::uint16_t>(address.port))
    return web_listen_failure(address, EINVAL);
  const auto site = std::make_shared<Website>();
  site->set_rules();
  site->add_routes(lower_case(address.host), size);
  const Address bound{address.host, bind_server(site->server, address.host, address.port)};
  if (bound.port < 0) return web_listen_failure(address, errno);
  return std::make_unique<WebSink>(site, "http://" + bound.text() + "/");
}

}  // namespace baolero
