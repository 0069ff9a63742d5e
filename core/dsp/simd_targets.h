#pragma once

// Include this before Highway. Loops are compiled for plain x86-64, AVX2 and AVX-512. Highway gives better
// targets lower bits, so the last term leaves out every later kind of AVX-512, for which there is no kernel.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | (HWY_AVX3 - 1))
