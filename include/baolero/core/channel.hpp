#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <mutex>
#include <optional>
#include <utility>

namespace baolero {

/// A bounded queue between two threads of a pipeline. The bound keeps memory use constant.
template <class T>
class Channel {
 public:
  explicit Channel(std::size_t capacity) : capacity_(capacity) {}

  /// Waits for room. Returns false, and drops the item, once the channel is closed.
  bool push(T item) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closed_ || items_.size() < capacity_; });
    if (closed_) return false;
    items_.push_back(std::move(item));
    changed_.notify_all();
    return true;
  }

  /// Waits for an item. Returns nothing once the channel is closed and empty.
  std::optional<T> pop() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closed_ || !items_.empty(); });
    if (items_.empty()) return std::nullopt;
    T item = std::move(items_.front());
    items_.pop_front();
    changed_.notify_all();
    return item;
  }

  /// Wakes all waiting threads and refuses further pushes. Producer or consumer may call it.
  void close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_all();
  }

 private:
  std::size_t capacity_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<T> items_;
  bool closed_ = false;
};

/// A slot between two steps that holds only the newest item, so that delay cannot build up.
template <class T>
class Latest {
 public:
  /// Never waits. If an item has not been taken, `merge(newer, older)` is called before it is
  /// dropped.
  template <class Merge>
  void put(T item, Merge merge) {
    const std::scoped_lock lock(mutex_);
    if (item_) merge(item, *item_);
    item_ = std::move(item);
    changed_.notify_one();
  }

  /// Waits for an item. Returns nothing once the slot is closed and empty.
  std::optional<T> take() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closed_ || item_; });
    return std::exchange(item_, std::nullopt);
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<T> item_;
  bool closed_ = false;
};

/// Closes a `Channel` or `Latest` at the end of a scope, so the other thread never hangs on it.
template <class T, template <class> class Kind = Channel>
class Closer {
 public:
  explicit Closer(Kind<T>& channel) : channel_(&channel) {}
  Closer(const Closer&) = delete;
  Closer& operator=(const Closer&) = delete;
  ~Closer() { channel_->close(); }

 private:
  Kind<T>* channel_;
};

}  // namespace baolero
