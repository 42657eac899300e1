#pragma once

#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <thread>

#include "baolero/studio/studio.hpp"

namespace baolero {

/// A job that runs on a thread of its own as far as its film, and holds that for the page to draw.
class PreviewSession {
 public:
  explicit PreviewSession(FilmJob job);
  ~PreviewSession() { close(); }

  /// It never waits for the job.
  void close();
  bool over() const { return over_; }
  bool ready() const;
  /// Waits a moment for the film, and says how it stands.
  nlohmann::json describe() const;

  /// Calls `use` with the film, which stays meanwhile. One call goes at a time.
  template <class Use>
  auto with_film(Use use) const -> std::invoke_result_t<Use, const Preview&> {
    const std::scoped_lock lock(film_mutex_);
    if (!ready()) return fail("that preview is gone.", "Start another.");
    return use(*film_);
  }

 private:
  void work(FilmJob job);
  Result<> hold(const Preview& preview);

  mutable std::mutex film_mutex_;
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  const Preview* film_ = nullptr;
  nlohmann::json report_;
  std::atomic<bool> closed_ = false;
  std::atomic<bool> over_ = false;
  std::jthread thread_;
};

/// The newest previews. A new one ends any that is not ready, and all but the last two that are.
class PreviewSessions {
 public:
  int start(FilmJob job);
  void close(int id);
  Result<std::shared_ptr<const PreviewSession>> find(int id) const;

 private:
  mutable std::mutex mutex_;
  std::map<int, std::shared_ptr<PreviewSession>> sessions_;
  int last_id_ = 0;
};

}  // namespace baolero
