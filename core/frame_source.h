#pragma once

#include "core/error.h"
#include "core/frame.h"
#include "core/zone.h"

namespace stepbench {

// Thrown for one damaged frame of a source whose others are still worth playing.
class UnreadableFrame : public InputError {
 public:
  using InputError::InputError;
};

// A sequence of frames: simulated, saved or recorded. It knows nothing that a detector may not.
class FrameSource {
 public:
  virtual ~FrameSource() = default;

  [[nodiscard]] virtual int FrameCount() const = 0;
  [[nodiscard]] virtual const Calibration& calibration() const = 0;
  [[nodiscard]] virtual const Zone& zone() const = 0;
  // It has at least the images that are asked for.
  [[nodiscard]] virtual Frame ReadFrame(int index, Channels channels) = 0;
};

}  // namespace stepbench
