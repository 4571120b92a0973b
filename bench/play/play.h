#pragma once

#include <initializer_list>

#include "bench/hosts/detector_pool.h"
#include "core/frame_source.h"

namespace stepbench {

struct Answer {
  int index = 0;
  int detector = 0;
  const Frame& frame;  // Empty if it could not be read.
  const Prediction& prediction;
};

// What becomes of answers.
class Sink {
 public:
  virtual ~Sink() = default;

  [[nodiscard]] virtual bool Wants(int /*index*/, int /*detector*/) const { return true; }
  // The images that it reads itself.
  [[nodiscard]] virtual Channels Images() const { return {}; }
  virtual void AskToWatch(int /*index*/, Watch& /*watch*/) {}
  // Whether a frame is dropped if, by the measured times, it comes while its detector is busy.
  [[nodiscard]] virtual bool InRealTime() const { return false; }
  // Whether it can do without the frames from this one on, though it wanted them at first.
  [[nodiscard]] virtual bool HasEnough(int /*index*/) const { return false; }
  // In the order of the frames.
  virtual void Take(const Answer& answer) = 0;
};

// The one place where a frame meets a detector. Each is shown the frames whose answers a sink wants
// and, if it has state, all those before. Only the images that somebody needs are read.
//
// While it waits for a scarce detector, or for that detector's answers, another thread reads ahead.
void Play(FrameSource& source, const DetectorPools& detectors, std::initializer_list<Sink*> sinks);

}  // namespace stepbench
