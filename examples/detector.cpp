// Walks up each column of the depth image, and marks where it leaves the floor.
//   stepbench run quick-robot --detector mine=exec:build/example_detector -o runs/mine
#include <iostream>

#include <nlohmann/json.hpp>
#include <opencv2/imgcodecs.hpp>

int main() try {
  std::cout << R"({"task": "step-edge", "inputs": ["depth"], "stateless": true})" << '\n';
  nlohmann::json camera;
  for (std::string line; std::getline(std::cin, line);) {  // Reading std::cin flushes std::cout.
    const auto message = nlohmann::json::parse(line);
    if (message.contains("sequence")) {
      camera = message["sequence"];
      continue;
    }
    const auto& frame = message["frame"];
    const cv::Mat1w counts = cv::imread(frame["depth"], cv::IMREAD_UNCHANGED);
    const std::array<double, 16> m = camera["base_from_camera"];
    const cv::Vec4d k(camera["fx"], camera["fy"], camera["cx"], camera["cy"]);
    const double counts_per_m = frame["depth_scale"];
    cv::Mat1b mask = cv::Mat1b::zeros(counts.size());
    for (int col = 0; col < counts.cols; ++col) {
      for (int row = counts.rows - 1, off_floor = 0; row >= 0 && off_floor < 3; --row) {
        const double depth_m = counts(row, col) / counts_per_m;
        const double height_m =
            depth_m * (m[8] * (col - k[2]) / k[0] + m[9] * (row - k[3]) / k[1] + m[10]) + m[11];
        off_floor = depth_m > 0 && std::abs(height_m) > 0.005 + 0.01 * depth_m ? off_floor + 1 : 0;
        if (off_floor == 3) {
          mask(cv::Rect(col, row, 1, 3)) = 255;
        }
      }
    }
    cv::imwrite(frame["mask"], mask);
    std::cout << "{}\n";
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';  // This reaches the report.
  return 1;
}
