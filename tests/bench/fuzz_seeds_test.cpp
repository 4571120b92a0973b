#include <tuple>

#include "core/os/files.h"
#include "tests/fuzz/targets.h"
#include "tests/support.h"

namespace stepbench {
namespace {

class FuzzSeeds : public testing::TestWithParam<FuzzTarget> {};

TEST_P(FuzzSeeds, AreReadUnlessNamedBad) {
  const std::filesystem::path seeds = STEPBENCH_SOURCE_DIR "/tests/fuzz/seeds";
  for (const std::filesystem::path& seed :
       std::filesystem::directory_iterator(seeds / GetParam().name)) {
    const TemporaryFolder scratch;
    EXPECT_EQ(GetParam().Accepts(ReadFile(seed), scratch.path()),
              !seed.filename().string().starts_with("bad-"))
        << seed;
  }
}

TEST_P(FuzzSeeds, EndlessNestingDoesNotOverflowTheStack) {
  constexpr std::size_t kDepth = 200'000;
  const std::string lists = std::string(kDepth, '[') + std::string(kDepth, ']');
  std::string key = "a";
  while (key.size() < kDepth) {
    key += "." + key;
  }
  const std::string cbor_lists(kDepth, '\x81');
  const TemporaryFolder scratch;
  for (const std::string& bytes : {R"({"a": )" + lists + R"(, "b": 1, "steps": 1})", "a = " + lists,
                                   key + " = 1", cbor_lists}) {
    EXPECT_NO_THROW(std::ignore = GetParam().Accepts(bytes, scratch.path()));
  }
}

INSTANTIATE_TEST_SUITE_P(All, FuzzSeeds, testing::ValuesIn(FuzzTargets()), NameOfEntry());

}  // namespace
}  // namespace stepbench
