#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "baolero/batch/events.hpp"
#include "baolero/platform/drafts.hpp"
#include "baolero/platform/paths.hpp"

namespace baolero {
namespace {

constexpr std::size_t most_warnings = 100;

/// Anything but a whole number gives a stamp that matches no file.
std::int64_t stamp_number(const nlohmann::json& value) {
  return value.is_number_integer() ? value.get<std::int64_t>() : -2;
}

void apply_end(const nlohmann::json& event, RunRecord& record) {
  for (const char* list : {"read", "written"})
    for (const nlohmann::json& file : event.at(list))
      record.files.emplace_back(file.at("path").get<std::string>(), stamp_number(file.at("size")),
                                stamp_number(file.at("changed")));
  record.written.assign(record.files.end() - std::ssize(event.at("written")), record.files.end());
  if (event.contains("error")) record.outcome = fail(event.at("error"), event.at("hint"));
  record.interrupted = event.value("interrupted", false);
  record.ended = true;
}

void apply_event(const nlohmann::json& event, RunRecord& record) {
  const std::string kind = event.at("event");
  if (kind == "progress") {
    const double total = event.at("total");
    record.step = event.at("step");
    record.share = total > 0 ? std::clamp(event.at("done").get<double>() / total, 0., 1.) : 0;
  } else if (kind == "warning" && record.warnings.size() < most_warnings) {
    record.warnings.push_back(event.at("text"));
  } else if (kind == "status") {
    record.status = event.at("text");
  } else if (kind == "draft") {
    record.drafts.emplace_back(event.at("path").get<std::string>());
  } else if (kind == "end") {
    apply_end(event, record);
  }
}

}  // namespace

bool RunRecord::fresh(const std::filesystem::path& ignored) const {
  return succeeded() && std::ranges::all_of(files, [&](const FileStamp& stamp) {
           return (!ignored.empty() && begins_with(stamp.path, ignored)) ||
                  FileStamp::of(stamp.path) == stamp;
         });
}

void RunRecord::remove_drafts() const {
  std::error_code error;
  for (const std::filesystem::path& draft : drafts)
    if (is_draft(draft)) std::filesystem::remove(draft, error);
}

const RunRecord& EventReader::update() {
  std::ifstream file(path_, std::ios::binary);
  file.seekg(offset_);
  // A last line with no end is still being written.
  for (std::string line; std::getline(file, line) && !file.eof();) {
    offset_ += std::ssize(line) + 1;
    try {
      const auto event = nlohmann::json::parse(line);
      if (event.contains("version")) known_version_ = event.at("version") == 1;
      if (known_version_) apply_event(event, record_);
    } catch (const nlohmann::json::exception&) {
      known_version_ = false;  // A damaged record counts as that of a run that never ended.
    }
  }
  return record_;
}

}  // namespace baolero
