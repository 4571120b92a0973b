#pragma once

#include <filesystem>
#include <functional>

#include "bench/play/play.h"
#include "core/io/image_file.h"

namespace stepbench {

// The sink that saves one detector's pictures, and keeps the rest of its answers.
class Saver : public Sink {
 public:
  // The pictures lie in `folder`, at patterns in which {name} is the frame's, and {stage} the
  // stage's. An empty one is not saved.
  struct Places {
    std::filesystem::path folder;
    std::function<std::string(int index)> name_of;
    std::string_view score;
    std::string_view overlay;
    std::string_view stage;
    std::function<void(const std::filesystem::path&, const cv::Mat&)> write = WriteImage;
  };

  explicit Saver(Places places) : places_(std::move(places)) {}

  void AskToWatch(int index, Watch& watch) override;
  void Take(const Answer& answer) override;

  [[nodiscard]] std::string FirstFailure() const;

  std::vector<FrameFinding> findings;

 protected:
  void Save(std::string_view pattern, int index, const cv::Mat& picture,
            std::string_view stage = "") const;

 private:
  Places places_;
};

}  // namespace stepbench
