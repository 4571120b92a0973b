#pragma once

#include <algorithm>
#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <optional>

namespace stepbench {

// Keeps the most recently used of a few costly values. Threads that want the same value wait for
// one of them to make it, while threads that want others carry on.
template <typename Key, typename Value>
class Cache {
 public:
  explicit Cache(std::size_t capacity) : capacity_(capacity) {}

  template <typename Make>
  [[nodiscard]] std::shared_ptr<const Value> Get(const Key& key, const Make& make) {
    const std::shared_ptr<Slot> slot = Find(key);
    const std::scoped_lock lock(slot->mutex);
    if (!slot->value) {
      slot->value.emplace(make());
    }
    return {slot, &*slot->value};
  }

 private:
  struct Slot {
    explicit Slot(Key wanted) : key(std::move(wanted)) {}
    Key key;
    std::mutex mutex;
    std::optional<Value> value;
  };

  std::shared_ptr<Slot> Find(const Key& key) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(slots_, [&](auto& slot) { return slot->key == key; });
    if (found != slots_.end()) {
      slots_.splice(slots_.begin(), slots_, found);
    } else {
      slots_.push_front(std::make_shared<Slot>(key));
      slots_.resize(std::min(slots_.size(), capacity_));
    }
    return slots_.front();
  }

  std::size_t capacity_;
  std::mutex mutex_;
  std::list<std::shared_ptr<Slot>> slots_;
};

}  // namespace stepbench
