#pragma once

// Each format has a reader, and a test of whether a file's first bytes are of that format.
// A reader may leave channels unnamed or empty, and leaves the user's rate, gain and unit to openRecording.

#include "core/io/support/input.h"

namespace sidelobe::io {

bool isWav(const Input& input);
Recording readWav(Input& input);

bool isCodedAudio(const Input& input);
Recording readCodedAudio(Input& input);

bool isSigmf(const Input& input);
Recording readSigmf(Input& input);

std::vector<std::string> rawExtensions();
bool isRaw(const Input& input);
Recording readRaw(Input& input);

bool isText(const Input& input);
Recording readText(Input& input);

} // namespace sidelobe::io
