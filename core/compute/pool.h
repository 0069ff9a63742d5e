#pragma once

#include <cstdint>

namespace sidelobe {

enum class Precision : int32_t { Single, Double };

/// How the powers under one cell become one number.
enum class Pool : int32_t { Mean, Max, Min, Histogram };

} // namespace sidelobe
