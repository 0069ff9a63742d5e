#pragma once

#include "core/analyses/result.h"

namespace sidelobe {

/// Whether it lists stretches of time, as events, bursts and pulses are.
bool listsStretches(const Result& result);

/// One for each of those, in the samples of its channel. What a row holds as text is the comment.
std::vector<Annotation> annotationsOf(const Result& result);

} // namespace sidelobe
