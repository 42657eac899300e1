#include "baolero/studio/studio.hpp"

#include <format>
#include <fstream>

#include "baolero/platform/folder_lock.hpp"
#include "baolero/platform/paths.hpp"
#include "baolero/platform/staged_file.hpp"
#include "server.hpp"

namespace baolero {
namespace {

/// Anyone on the computer can read a program's arguments, so the browser gets the address in a
/// file that only this user can read. The shell lets the browser outlive the studio.
Result<> open_in_browser(const std::string& url, const std::filesystem::path& page) {
  const std::filesystem::path opener = find_program("xdg-open");
  if (opener.empty() ||
      (environment_value("DISPLAY").empty() && environment_value("WAYLAND_DISPLAY").empty()))
    return fail("there is no desktop to open a browser on.");
  return StagedFile::create(page)
      .and_then([&](StagedFile&& file) {
        using enum std::filesystem::perms;
        std::error_code error;
        std::filesystem::permissions(file.draft(), owner_read | owner_write, error);
        return file
            .write(std::format(
                R"(<!doctype html><meta http-equiv="refresh" content="0;url={0}"><a href="{0}">Baolero</a>)",
                url))
            .and_then([&] { return file.commit(); });
      })
      .and_then([&] { return Child::start({"/bin/sh", "-c", R"("$0" "$1" &)", opener, page}); })
      .transform([](Child&& shell) {
        while (!shell.poll()) std::this_thread::sleep_for(std::chrono::milliseconds(5));
      });
}

}  // namespace

Flags flags_of(StudioJob& job) {
  return {{"--folder", "DIR", &job.folder, "The work folder (default: ~/Baolero)"},
          {"--port",
           "N",
           &job.port,
           "The port on loopback (default: any that is free)",
           {.range = {{0, UINT16_MAX}}}},
          {"--max-upload",
           "MIB",
           &job.max_upload_mib,
           "The largest file to take",
           {.range = {{1, 1 << 20}}, .shows_default = true}},
          {"--no-browser", "", [&job] { job.open_browser = false; }, "Only print the address"}};
}

Result<> run(const StudioJob& job, const Monitor& monitor) {
  if (job.port < 0 || job.port > UINT16_MAX || job.max_upload_mib < 1)
    return fail("--port or --max-upload is out of range.",
                "A port is at most 65535, and an upload at least 1 MiB.");
  const std::filesystem::path root =
      real_path(job.folder.empty() ? std::filesystem::path(environment_value("HOME")) / "Baolero"
                                   : job.folder);
  const auto lock = FolderLock::take(root, "studio", "--folder");
  if (!lock) return std::unexpected(lock.error());
  Routes routes(job, root);
  const auto server = StudioServer::start(routes, job.port, job.max_upload_mib);
  if (!server) return std::unexpected(server.error());
  job.ready(server->url());
  const std::filesystem::path page = root / "open-studio.html";
  if (const auto opened = job.open_browser ? open_in_browser(server->url(), page) : Result<>();
      !opened)
    monitor.warn(opened.error().message + " Open the address yourself.");
  while (!monitor.cancelled()) std::this_thread::sleep_for(std::chrono::milliseconds(50));
  std::error_code error;
  std::filesystem::remove(page, error);
  return {};
}

}  // namespace baolero
