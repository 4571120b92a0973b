#include "detectors/patch_cnn/patch_cnn.h"

#include <Eigen/Eigenvalues>
#include <tbb/task_arena.h>

#include "core/os/files.h"
#include "detectors/common/point_cloud.h"
#include "detectors/patch_cnn/dense_network.h"
#include "detectors/patch_cnn/network_input.h"
#include "detectors/patch_cnn/normals.h"
#include "detectors/patch_cnn/training.h"
#include "detectors/torch.h"
#include "tests/detectors/depth_scenes.h"
#include "tests/support.h"

namespace stepbench {
namespace {

cv::Mat NoiseInput(cv::Size size, int channels, Random random) {
  cv::Mat1f values(size.height, size.width * channels);
  std::generate(values.begin(), values.end(), [&] { return random.Spread(1); });
  return cv::Mat(values).reshape(channels);
}

Weights BusyWeights(const Architecture& architecture) {
  Random random(1);
  Weights weights = Weights::Initial(architecture, random.Fork("kernels"));
  for (LayerWeights& layer : weights.layers) {
    std::ranges::generate(layer.bias, [&] { return random.Spread(0.3); });
  }
  return weights;
}

// The class is the channel that is brighter than the others.
std::vector<LabelledPatch> TintedPatches(int count, Random random) {
  std::vector<LabelledPatch> patches;
  for (int i = 0; i < count; ++i) {
    cv::Scalar tint;
    tint[i % 3] = 0.5;
    patches.push_back(
        {NoiseInput({32, 32}, 3, random.Fork(i)) + tint, static_cast<PatchClass>(i % 3)});
  }
  return patches;
}

Eigen::Vector3d DirectNormal(const PointCloud& cloud, cv::Point pixel) {
  Eigen::Matrix4d moments = Eigen::Matrix4d::Zero();
  for (int row = 0; row < cloud.Size().height; ++row) {
    for (int col = 0; col < cloud.Size().width; ++col) {
      if (const Eigen::Vector3f p = cloud({col, row}) - cloud(pixel); p.norm() < kNormalRadiusM) {
        const Eigen::Vector4d q(p.x(), p.y(), p.z(), 1);
        moments += q * q.transpose();
      }
    }
  }
  const Eigen::Vector3d sum = moments.topRightCorner<3, 1>();
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
  solver.computeDirect(moments.topLeftCorner<3, 3>() - sum * sum.transpose() / moments(3, 3));
  const Eigen::Vector3d normal = solver.eigenvectors().col(0);
  return normal.dot(cloud(pixel).cast<double>()) < 0 ? normal : Eigen::Vector3d(-normal);
}

TEST(SurfaceNormals, MatchADirectFitInTheBall) {
  StepView distorted = StepView::Robot(0.04);
  distorted.camera.distortion = {-0.15, 0.03, 0, 0, 0};
  for (const StepView& view : {StepView{.height_m = 0.06}, StepView::Robot(0.02), distorted}) {
    const Frame frame = view.Render();
    const cv::Mat3f normals = NetworkInput(frame, {{}, view.camera.Size()});
    double total_deg = 0;
    for (int i = 0; i < 12; ++i) {
      const cv::Point pixel(20 + 23 * i, view.Row(0) - 12 + 3 * i);
      const Eigen::Vector3d expected =
          view.base_from_camera.linear() * DirectNormal(PointCloud(*frame.depth), pixel);
      const Eigen::Vector3d found = Eigen::Vector3f::Map(normals(pixel).val).cast<double>();
      const double error_deg = Degrees((found - expected).norm());
      EXPECT_LT(error_deg, 5) << pixel;
      total_deg += error_deg;
    }
    EXPECT_LT(total_deg / 12, 1.5);
    EXPECT_EQ(normals(0, 0), cv::Vec3f()) << "the sky";
  }
}

TEST(SurfaceNormals, RansacFindsLevelGroundAndTheFaceOfAHighStep) {
  const StepView view{.height_m = 0.25};
  const cv::Mat3f normals = NetworkInput(view.Render(), {360, 0, 1, 960}, {.ransac = true});
  EXPECT_LT(cv::norm(normals(800, 0) - cv::Vec3f(0, 0, 1)), 0.02);
  EXPECT_LT(cv::norm(normals(view.Row(0) - 22, 0) - cv::Vec3f(-1, 0, 0)), 0.02);
}

TEST(NetworkInput, DoesNotDependOnTheAreaAndRepeatsTheBorder) {
  const Frame frame = StepView{.height_m = 0.06}.Render();
  cv::Mat whole;
  cv::copyMakeBorder(NetworkInput(frame, {0, 0, 720, 960}), whole, 50, 50, 50, 50,
                     cv::BORDER_REPLICATE);
  for (const cv::Rect area : {cv::Rect(100, 530, 32, 32), cv::Rect(-15, 521, 64, 64),
                              cv::Rect(700, 940, 32, 32), cv::Rect(-45, 965, 32, 32)}) {
    EXPECT_EQ(cv::norm(NetworkInput(frame, area), whole(area + cv::Point(50, 50))), 0) << area;
  }
}

TEST(DenseNetwork, EqualsPatchByPatchOnAll64Phases) {
  SKIP_WITHOUT_TORCH();
  for (const Architecture architecture : {Architecture::OfVariant(5), Architecture::OfVariant(9)}) {
    const Weights weights = BusyWeights(architecture);
    const int side = architecture.patch_px;
    const cv::Mat input =
        NoiseInput({side + 199, side + 7}, architecture.inputs.Count(), Random(2));
    const cv::Mat3f dense = DenseNetwork(weights).Classify(input);
    std::vector<cv::Mat> patches;
    const cv::Rect seam(96, 0, 8, 8);  // Two tiles meet in its middle.
    patches.reserve(64);
    for (int i = 0; i < 64; ++i) {
      patches.push_back(input({seam.x + i % 8, i / 8, side, side}));
    }
    const cv::Mat expected(8, 8, CV_32FC3);
    std::ranges::copy(Torch().classify_patches(weights, patches),
                      reinterpret_cast<Logits*>(expected.data));
    EXPECT_LT(cv::norm(dense(seam), expected, cv::NORM_INF), 1e-4);
    EXPECT_GT(cv::norm(dense(seam + cv::Point(1, 0)), expected, cv::NORM_INF), 0.1);
  }
}

TEST(DenseNetwork, GivesTheSameBitsWhateverTheThreadsAndTheSameValuesUnderAMask) {
  const DenseNetwork network(BusyWeights({}));
  const cv::Mat input = NoiseInput({231, 361}, 3, Random(3));
  const cv::Mat3f all = tbb::task_arena(1).execute([&] { return network.Classify(input); });
  cv::Mat1b wanted = cv::Mat1b::zeros(all.size());
  wanted({13, 101, 150, 200}) = 255;
  const cv::Mat3f some = network.Classify(input, wanted);
  EXPECT_EQ(cv::norm(all, network.Classify(input), cv::NORM_INF), 0);
  EXPECT_LT(cv::norm(all, some, cv::NORM_INF, wanted), 1e-4);
  EXPECT_EQ(cv::norm(some, cv::NORM_INF, ~wanted), 0);
}

TEST(Weights, SurviveSavingAndRefuseDamage) {
  Weights weights =
      BusyWeights({.inputs = {.grey = true, .ransac = true}, .patch_px = 64, .padded = true});
  weights.recipe = "epochs = 3";
  const std::string bytes = weights.Save();
  EXPECT_TRUE(Weights::Parse(bytes, "a.weights") == weights);
  EXPECT_THAT([&] { return Weights::Parse(bytes.substr(0, 9999), "a.weights"); },
              IsRefusedWith("a.weights", "damaged"));
  weights.layers[1].kernel.pop_back();
  EXPECT_THAT([&] { return Weights::Parse(weights.Save(), "a.weights"); },
              IsRefusedWith("layer 2"));
}

TEST(TrainNetwork, LearnsAndGivesTheSameBitsOnOneThread) {
  SKIP_WITHOUT_TORCH();
  const auto training = TintedPatches(120, Random(4));
  const auto validation = TintedPatches(30, Random(5));
  for (const bool padded : {false, true}) {
    const auto train = [&] {
      return TrainNetwork({.padded = padded}, training, validation, {.epochs = 6, .batch = 40},
                          Random(6, Use::kTraining));
    };
    const TrainedNetwork trained = train();
    EXPECT_GT(trained.validation.Accuracy(), 0.9);
    EXPECT_EQ(ScorePatches(trained.weights, validation).loss, trained.validation.loss);
    EXPECT_TRUE(tbb::task_arena(1).execute(train).weights == trained.weights);
  }
}

TEST(LossGradient, MatchesFiniteDifferencesInEveryLayer) {
  SKIP_WITHOUT_TORCH();
  for (const Architecture& architecture :
       {Architecture(), Architecture{.padded = true}, Architecture::OfVariant(9)}) {
    std::vector<LabelledPatch> batch;
    for (int i = 0; i < 7; ++i) {
      const cv::Size size(architecture.patch_px, architecture.patch_px);
      batch.push_back({NoiseInput(size, architecture.inputs.Count(), Random(i)),
                       static_cast<PatchClass>(i % 3)});
    }
    const Weights weights = BusyWeights(architecture);
    const Gradient gradient = Torch().loss_gradient(weights, batch);
    for (int layer = 0; layer < 4; ++layer) {
      for (const auto part : {&LayerWeights::kernel, &LayerWeights::bias}) {
        const std::vector<float>& slope = gradient.layers[layer].*part;
        const double length = cv::norm(slope);
        const auto loss_at = [&](double distance) {
          Weights moved = weights;
          cv::scaleAdd(slope, distance / length, weights.layers[layer].*part,
                       moved.layers[layer].*part);
          return ScorePatches(moved, batch).loss;
        };
        EXPECT_NEAR((loss_at(1e-3) - loss_at(-1e-3)) / 2e-3, length, 0.02 * length) << layer;
      }
    }
  }
}

TEST(TrainNetwork, ResumesToTheSameBits) {
  SKIP_WITHOUT_TORCH();
  const TemporaryFolder folder;
  const auto patches = TintedPatches(30, Random(4));
  std::vector<int> epochs;
  const auto train = [&](const std::filesystem::path& checkpoint, int fatal_epoch) {
    const auto watch = [&](const EpochReport& report) {
      if (epochs.emplace_back(report.epoch) == fatal_epoch) {
        throw std::runtime_error("killed");
      }
    };
    return TrainNetwork({}, patches, patches, {.epochs = 4}, Random(6), watch, checkpoint).weights;
  };
  EXPECT_THROW(train(folder / "state", 2), std::runtime_error);
  const Weights resumed = train(folder / "state", 0);
  EXPECT_THAT(epochs, testing::ElementsAre(1, 2, 3, 4));
  EXPECT_TRUE(resumed == train({}, 0));
}

TEST(PatchScores, AlwaysAnsweringPlaneGivesThePapersVariant6) {
  PatchScores scores;
  scores.confusion.col(2) << 204, 567, 643;
  EXPECT_TRUE(scores.Collapsed());
  EXPECT_NEAR(scores.Macro().precision, 0.151, 1e-3);
  EXPECT_NEAR(scores.Macro().recall, 0.333, 1e-3);
  EXPECT_NEAR(scores.Macro().f1, 0.208, 1e-3);
}

DetectorFactory PatchCnnWith(const Weights& weights) {
  const TemporaryFolder folder;
  WriteFile(folder / "own.weights", weights.Save());
  return ConfigurePatchCnn(OptionsOf({"weights=" + (folder / "own.weights").string()}));
}

TEST(PatchCnn, ScoresEachPixelOfTheZoneByItsOwnPatch) {
  SKIP_WITHOUT_TORCH();
  const Weights weights = BusyWeights({});
  const StepView view = StepView::Robot(0.02);
  Frame frame = view.Render();
  const cv::Mat1b score = view.Detect(PatchCnnWith(weights), frame).score;
  for (int row = 185; row < 230; row += 3) {
    const cv::Mat patch = NetworkInput(frame, InputArea(weights.architecture, {40, row, 1, 1}));
    EXPECT_NEAR(score(row, 40),
                255 * StepProbability(Torch().classify_patches(weights, {&patch, 1})[0]), 0.6);
  }
  EXPECT_EQ(cv::countNonZero(score.rowRange(0, 160)), 0);
  frame.depth->counts = 0;
  EXPECT_EQ(cv::countNonZero(view.Detect(PatchCnnWith(weights), frame).score), 0);
}

TEST(PatchCnn, RefusesWeightsThatItCannotRun) {
  EXPECT_THAT([] { return PatchCnnWith(BusyWeights({.padded = true})); },
              IsRefusedWith("own.weights", "padded"));
}

TEST(PatchCnn, AsksForColourOnlyIfItsWeightsReadIt) {
  EXPECT_TRUE(PatchCnnWith(BusyWeights(Architecture::OfVariant(3))).info.inputs.colour);
  EXPECT_FALSE(PatchCnnWith(BusyWeights(Architecture::OfVariant(10))).info.inputs.colour);
}

TEST(PatchCnn, BothBuiltInNetworksMarkAStepAndNotTheGroundBeforeIt) {
  const StepView view{.height_m = 0.04};
  for (const std::string name : {"variant-5", "variant-10"}) {
    const DetectorFactory factory = ConfigurePatchCnn(OptionsOf({"built_in=" + name}));
    const cv::Mat1b marked = view.Detect(factory, view.Render()).score >= kPositiveScore;
    EXPECT_NE(marked(view.Row(0) - 3, 360), 0) << name;
    EXPECT_EQ(cv::countNonZero(marked.rowRange(view.Row(0) + 40, 900)), 0) << name;
  }
}

}  // namespace
}  // namespace stepbench
