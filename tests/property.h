#pragma once

// Properties are checked on made-up cases. The seeds are fixed, and a failure names its case.

#include <string>

#include <gtest/gtest.h>

#include "core/config/value.h"
#include "core/random.h"

namespace stepbench {

// Calls `check` with a stream of its own for each case, until one fails.
void ForAll(int cases, const auto& check) {
  for (int index = 0; index < cases && !testing::Test::HasFailure(); ++index) {
    SCOPED_TRACE(testing::Message() << "case " << index);
    Random random = Random(0).Fork("property").Fork(index);
    check(random);
  }
}

// UTF-8 that is rich in what some format treats as special.
inline std::string AnyText(Random& random) {
  std::string text;
  for (int count = random.Below(12); count > 0; --count) {
    if (random.Chance(0.5)) {
      text += static_cast<char>(1 + random.Below(127));
    } else {
      text += random.Pick({"\"", "'", "\\", "\n", "\x7f", "<", "&", "|", "$(", "`", "&amp;", "é",
                           "段", "\xc2\x9b", "\xef\xbf\xbf"});
    }
  }
  return text;
}

inline double AnyNumber(Random& random) {
  return random.Normal() * random.Pick({0.0, 1e-300, 1e-7, 1.0, 1e15, 1e19, 1e300});
}

inline Value AnyValue(Random& random, int depth = 2) {
  switch (random.Below(depth > 0 ? 5 : 4)) {
    case 0:
      return {random.Chance(0.5)};
    case 1:
      return {static_cast<std::int64_t>(random.Bits()) >> random.Below(64)};
    case 2:
      return {AnyNumber(random)};
    case 3:
      return {AnyText(random)};
    default:
      Value::List list(random.Below(4));
      for (Value& item : list) {
        item = AnyValue(random, depth - 1);
      }
      return {list};
  }
}

}  // namespace stepbench
