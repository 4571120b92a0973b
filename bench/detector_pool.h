#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "bench/predictor.h"
#include "core/options.h"

namespace stepbench {

// The instances of one detector with one set of options. A sequence borrows one, so that there are
// never more than there are threads, and each is made and warmed up only once.
class DetectorPool {
 public:
  DetectorPool(std::string name, DetectorFactory factory, std::vector<Declaration> options);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const DetectorFactory& factory() const { return factory_; }
  [[nodiscard]] const std::vector<Declaration>& options() const { return options_; }

  // The name and the options' values.
  [[nodiscard]] std::string Identity() const;

  // Times each call on one thread, and turns an exception into a failed frame. The pool must
  // outlive the predictor.
  [[nodiscard]] std::unique_ptr<Predictor> Borrow();

 private:
  class Loan;
  struct Instance {
    std::unique_ptr<Detector> detector;
    bool warm = false;
  };

  std::string name_;
  DetectorFactory factory_;
  std::vector<Declaration> options_;
  std::mutex mutex_;
  std::vector<Instance> idle_;
};

// Reads `detectors`, and [detector.NAME] for every known detector, listed or not.
[[nodiscard]] std::vector<std::shared_ptr<DetectorPool>> ConfigureDetectors(Options options);

}  // namespace stepbench
