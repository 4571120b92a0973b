#pragma once

#include <functional>

namespace stepbench {

// Calls `body(0)` to `body(count - 1)` on whatever threads are free. While the caller waits it
// takes on no outside work, so a nested loop never holds up the task that started it.
void ParallelFor(int count, const std::function<void(int)>& body);

// Runs `body` with every loop inside it confined to the calling thread.
void OnOneThread(const std::function<void()>& body);

// How many threads a loop started here may use.
[[nodiscard]] int ThreadCount();

// Runs `body` with at most `threads` threads, or one for each core if that is 0.
void WithThreads(int threads, const std::function<void()>& body);

}  // namespace stepbench
