#include "core/os/parallel.h"

#include <opencv2/core.hpp>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace stepbench {

void ParallelFor(int count, const std::function<void(int)>& body) {
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, count, body); });
}

void OnOneThread(const std::function<void()>& body) {
  thread_local tbb::task_arena alone(1);
  alone.execute(body);
}

int ThreadCount() { return tbb::this_task_arena::max_concurrency(); }

void WithThreads(int threads, const std::function<void()>& body) {
  const int count = threads > 0 ? threads : tbb::info::default_concurrency();
  cv::setNumThreads(0);  // Our own loops fill the cores; OpenCV's would only compete with them.
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, count);
  tbb::task_arena(count).execute(body);
}

}  // namespace stepbench
