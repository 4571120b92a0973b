#pragma once

#include <functional>
#include <string>

namespace stepbench {

// Hears how a library call is going. This one is deaf: override what you want to show.
class Observer {
 public:
  struct Work {
    std::string_view label;
    std::size_t done = 0;
    std::size_t total = 0;
    double spent_s = 0;
    std::string_view note;
  };

  virtual ~Observer() = default;

  [[nodiscard]] static Observer& None() {
    static Observer none;
    return none;
  }

  virtual void Note(std::string_view /*sentence*/) {}

  // What was made of the input, before the work begins. The result's notes repeat it.
  virtual void Understood(const std::string& /*sentence*/) {}

  // From any thread, but from one at a time.
  virtual void Advanced(const Work& /*work*/) {}

  // Until `mark` is called, the output stays locked and can be resumed. Put that off if the result
  // has still to be delivered.
  virtual void Finish(const std::function<void()>& mark) { mark(); }
};

}  // namespace stepbench
