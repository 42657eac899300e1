#include <httplib.h>

#include <future>

#include "baolero/codecs/png.hpp"
#include "baolero/live/picture_sink.hpp"
#include "support/check.hpp"

namespace baolero::test {
namespace {

constexpr Size web_size{64, 32};

std::shared_ptr<const Image> plain_web_picture(char level, Size size = {1, 1}) {
  const auto value = static_cast<std::uint8_t>(level);
  return std::make_shared<Image>(size, Pixel{value, value, value, value});
}

int web_status(const httplib::Result& result) { return result ? result->status : 0; }
std::string web_body(const httplib::Result& result) { return result ? result->body : "no answer"; }

class WebPage : public testing::Test {
 protected:
  int press(const std::string& key, const httplib::Headers& headers = {}) {
    return web_status(client.Post("/key", headers, key, "text/plain"));
  }

  std::unique_ptr<PictureSink> sink = must(open_web({}, web_size));
  int port = std::stoi(sink->url().substr(sink->url().rfind(':') + 1));
  httplib::Client client{"127.0.0.1", port};
};

TEST_F(WebPage, LoadsNothingFromElsewhere) {
  EXPECT_THAT(sink->url(), testing::StartsWith("http://127.0.0.1:"));
  EXPECT_THAT(web_body(client.Get("/")), HasSubstr("<canvas"));
  EXPECT_THAT(web_body(client.Get("/live.js")), HasSubstr("putImageData"));
  for (const char* path : {"/", "/live.js"})
    EXPECT_THAT(web_body(client.Get(path)), Not(HasSubstr("://")));
  EXPECT_EQ(web_status(client.Get("/other")), 404);
  EXPECT_FALSE(sink->watched());
}

TEST_F(WebPage, SendsWhatIsNotClearWithStraightAlpha) {
  auto picture = std::make_shared<Image>(web_size, Pixel{'.', '.', '.', 0});
  picture->at(11, 5) = {'r', 'g', 'b', 'a'};
  picture->at(10, 6) = {'R', 'G', 'B', 1};
  sink->show(picture);
  const auto frame = client.Get("/frame?viewer=a");
  ASSERT_EQ(web_status(frame), 200);
  EXPECT_EQ(frame->get_header_value("Picture-Box"), "64 32 10 5 2 2");
  EXPECT_EQ(frame->body, std::string("...\0rgbaRGB\1...\0", 16));
  EXPECT_TRUE(sink->watched());
  EXPECT_EQ(web_body(client.Get("/frame.png")), must(encode_png(*picture)));

  sink->show(std::make_shared<Image>(web_size));
  const auto clear = client.Get("/frame?viewer=a");
  ASSERT_EQ(web_status(clear), 200);
  EXPECT_EQ(clear->get_header_value("Picture-Box"), "64 32 0 0 0 0");
}

TEST_F(WebPage, GivesEachViewerOnlyTheNewestPictureOnce) {
  sink->show(plain_web_picture('1'));
  EXPECT_EQ(web_body(client.Get("/frame?viewer=slow")), "1111");
  for (const char level : {'2', '3', '4'}) {
    sink->show(plain_web_picture(level));
    EXPECT_EQ(web_body(client.Get("/frame?viewer=quick")), std::string(4, level));
  }
  EXPECT_EQ(web_body(client.Get("/frame?viewer=slow")), "4444");
  auto waiting = std::async(std::launch::async, [&] { return client.Get("/frame?viewer=slow"); });
  waiting.wait_for(std::chrono::milliseconds(20));
  sink->show(plain_web_picture('5'));
  EXPECT_EQ(web_body(waiting.get()), "5555");
}

TEST_F(WebPage, AViewerThatStopsReadingHoldsUpNeitherOthersNorTheEnd) {
  sink->show(plain_web_picture('1', {2048, 2048}));
  client.Get("/frame?viewer=stuck", [&](const char*, std::size_t) {
    sink->show(plain_web_picture('2'));
    EXPECT_EQ(web_body(httplib::Client("127.0.0.1", port).Get("/frame?viewer=other")), "2222");
    sink.reset();
    EXPECT_TRUE(open_web({.port = port}, web_size));
    return false;
  });
  EXPECT_FALSE(sink);
}

TEST_F(WebPage, TurnsAwayOneViewerTooMany) {
  for (int viewer = 0; viewer <= max_web_viewers; ++viewer) {
    sink->show(plain_web_picture('1'));
    EXPECT_EQ(web_status(client.Get("/frame?viewer=" + std::to_string(viewer))),
              viewer < max_web_viewers ? 200 : 503);
  }
  EXPECT_EQ(web_status(client.Get("/frame?viewer=0")), 200);
}

TEST_F(WebPage, BringsBackKeysAndNothingElse) {
  for (const char* key : {"A", "space", "f1"}) EXPECT_EQ(press(key), 204);
  for (const char* key : {"", "QUIT", "a b", "\x1b[2J"}) EXPECT_EQ(press(key), 400) << key;
  EXPECT_EQ(press(std::string(max_web_key_bytes + 1, 'a')), 413);
  EXPECT_THAT(sink->take_keys(), ElementsAre("a", "space", "f1"));
  for (int i = 0; i <= max_web_keys_waiting; ++i) press("a");
  EXPECT_EQ(std::ssize(sink->take_keys()), max_web_keys_waiting);
}

TEST_F(WebPage, RefusesOtherSites) {
  for (const char* host : {"site.test", "localhost.site.test:80", "127.0.0.1.site.test", "["})
    EXPECT_EQ(web_status(client.Get("/", {{"Host", host}})), 403) << host;
  for (const char* host : {"LocalHost:9000", "[::1]:9000"})
    EXPECT_EQ(web_status(client.Get("/", {{"Host", host}})), 200) << host;
  for (const char* origin : {"http://site.test", "http://127.0.0.1:1", "null"})
    EXPECT_EQ(press("a", {{"Origin", origin}}), 403) << origin;
  EXPECT_EQ(press("b", {{"Origin", "http://127.0.0.1:" + std::to_string(port)}}), 204);
  EXPECT_THAT(sink->take_keys(), ElementsAre("b"));
  EXPECT_EQ(web_status(client.Get("/", {{"Range", "bytes=0-1,2-3"}})), 416);
}

TEST_F(WebPage, DoesNotShareItsPort) {
  EXPECT_THAT(error_of(open_web({.port = port}, web_size)), HasSubstr("the port is taken"));
  EXPECT_THAT(error_of(open_web({.port = 70000}, web_size)), HasSubstr("not an address"));
}

}  // namespace
}  // namespace baolero::test
