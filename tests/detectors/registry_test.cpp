#include "detectors/registry.h"

#include "tests/support.h"

namespace stepbench {
namespace {

TEST(MakeDetector, MakesEveryKindAtItsDefaults) {
  for (const DetectorKind& kind : DetectorKinds()) {
    EXPECT_NE(MakeDetector(kind.name), nullptr) << kind.name;
  }
}

TEST(MakeDetector, RefusesWhatIsWrongByName) {
  EXPECT_THAT([] { return MakeDetector("level-jmp"); }, IsRefusedWith("level-jmp", "level-jump"));
  EXPECT_THAT([] { return MakeDetector("level-jump", {"min_heigt_m=0.02"}); },
              IsRefusedWith("min_heigt_m", "min_height_m"));
  EXPECT_THAT([] { return MakeDetector("level-jump", {"min_height_m=-1"}); },
              IsRefusedWith("min_height_m"));
}

}  // namespace
}  // namespace stepbench
