#pragma once

#include "scenes/props.h"

// What a vacuum eats or drags. Each lies at any angle.
namespace stepbench {

[[nodiscard]] Prop Sock(Random& random);
[[nodiscard]] Prop Cable(Random& random);
[[nodiscard]] Prop Toy(Random& random);
[[nodiscard]] Prop Shoe(Random& random);

}  // namespace stepbench
