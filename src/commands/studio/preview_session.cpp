#include "preview_session.hpp"

#include <ranges>

namespace baolero {
namespace {

/// When a foot comes down and lifts, in seconds of the film.
nlohmann::json list_stances(const Preview& preview, Side side) {
  const Film& film = *preview.film;
  nlohmann::json stances = nlohmann::json::array();
  const auto time_s = [&](std::size_t i) {
    return std::round(100. * i / preview.planted.size() * film.frames / film.fps) / 100;
  };
  for (std::size_t i = 0; i < preview.planted.size(); ++i) {
    if (!preview.planted[i][side]) continue;
    if (i == 0 || !preview.planted[i - 1][side]) stances.push_back({time_s(i), 0});
    stances.back()[1] = time_s(i + 1);
  }
  return stances;
}

}  // namespace

PreviewSession::PreviewSession(FilmJob job)
    : report_({{"state", "working"}, {"warnings", nlohmann::json::array()}}),
      thread_([this, own = std::move(job)]() mutable { work(std::move(own)); }) {}

void PreviewSession::work(FilmJob job) {
  Monitor monitor;
  monitor.cancelled = [&] { return closed_.load(); };
  monitor.progress = [&](std::string_view step, double done, double total) {
    const std::scoped_lock lock(mutex_);
    report_.update({{"step", step}, {"share", total > 0 ? done / total : 0}});
  };
  monitor.warn = [&](std::string_view warning) {
    const std::scoped_lock lock(mutex_);
    report_["warnings"].push_back(warning);
  };
  const auto show = [&](auto& film_job) {
    film_job.film.outputs.clear();
    film_job.film.viewer = std::bind_front(&PreviewSession::hold, this);
    return run(film_job, monitor);
  };
  Result<> outcome;
  try {
    outcome = std::visit(show, job);
  } catch (const std::exception& cause) {
    outcome = fail(std::string("the preview failed: ") + cause.what() + ".", "Trim it shorter.");
  }
  const std::scoped_lock lock(mutex_);
  report_["state"] = closed_ || outcome ? "gone" : "failed";
  if (!outcome)
    report_.update({{"error", outcome.error().message}, {"hint", outcome.error().hint}});
  over_ = true;
  changed_.notify_all();
}

Result<> PreviewSession::hold(const Preview& preview) {
  std::unique_lock lock(mutex_);
  film_ = &preview;
  report_.update({{"state", "ready"},
                  {"fps", preview.film->fps},
                  {"frames", preview.film->frames},
                  {"sound", preview.sound.file != nullptr},
                  {"soundStart", preview.sound.start_s},
                  {"feet", nlohmann::json::array({list_stances(preview, Side::left),
                                                  list_stances(preview, Side::right)})}});
  changed_.notify_all();
  changed_.wait(lock, [&] { return closed_.load(); });
  lock.unlock();
  const std::scoped_lock last_use(film_mutex_, mutex_);
  film_ = nullptr;
  return {};
}

void PreviewSession::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

bool PreviewSession::ready() const {
  const std::scoped_lock lock(mutex_);
  return film_ && !closed_;
}

nlohmann::json PreviewSession::describe() const {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, std::chrono::milliseconds(250), [&] { return film_ || over_; });
  return report_;
}

int PreviewSessions::start(FilmJob job) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(sessions_, [](const auto& entry) { return entry.second->over(); });
  for (int kept = 0; const auto& session : sessions_ | std::views::values | std::views::reverse)
    if (!session->ready() || ++kept > 2) session->close();
  sessions_[++last_id_] = std::make_shared<PreviewSession>(std::move(job));
  return last_id_;
}

void PreviewSessions::close(int id) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = sessions_.find(id); found != sessions_.end()) found->second->close();
}

Result<std::shared_ptr<const PreviewSession>> PreviewSessions::find(int id) const {
  const std::scoped_lock lock(mutex_);
  if (const auto found = sessions_.find(id); found != sessions_.end()) return found->second;
  return fail("that preview is gone.", "Start another.");
}

}  // namespace baolero
