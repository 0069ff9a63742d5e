#pragma once

// Each format has a reader, and a test of whether a file's first bytes are of that format.
// A reader may leave channels unnamed or empty, and leaves the user's rate, gain and unit to openRecording.

#include "core/io/support/input.h"

namespace sidelobe::io {

/// With the reader that the file's first bytes and its name call for.
Recording readAnyFormat(Input& input);

bool isWav(const Input& input);
Recording readWav(Input& input);

bool isCodedAudio(const Input& input);
Recording readCodedAudio(Input& input);

bool isSigmf(const Input& input);
Recording readSigmf(Input& input);

std::vector<std::string> rawExtensions();
bool isRaw(const Input& input);
Recording readRaw(Input& input);

bool isFlac(const Input& input);
Recording readFlac(Input& input);

bool isSigmfArchive(const Input& input);
Recording readSigmfArchive(Input& input);

bool isNpy(const Input& input);
Recording readNpy(Input& input);

bool isNpz(const Input& input);
Recording readNpz(Input& input);

bool isMatlab4(const Input& input);
Recording readMatlab4(Input& input);

bool isMatlab5(const Input& input);
Recording readMatlab5(Input& input);

bool isHdf5(const Input& input);
Recording readHdf5(Input& input);

bool isTdms(const Input& input);
Recording readTdms(Input& input);

bool isUff(const Input& input);
Recording readUff(Input& input);

bool isTektronixIsf(const Input& input);
Recording readTektronixIsf(Input& input);

bool isLecroy(const Input& input);
Recording readLecroy(Input& input);

bool isKeysightBin(const Input& input);
Recording readKeysightBin(Input& input);

bool isNetcdf(const Input& input);
Recording readNetcdf(Input& input);

bool isEdf(const Input& input);
Recording readEdf(Input& input);

bool isComtrade(const Input& input);
Recording readComtrade(Input& input);

bool isBlue(const Input& input);
Recording readBlue(Input& input);

bool isSigrok(const Input& input);
Recording readSigrok(Input& input);

bool isMdf(const Input& input);
Recording readMdf(Input& input);

bool isWorkbook(const Input& input);
Recording readWorkbook(Input& input);

bool isTektronixWfm(const Input& input);
Recording readTektronixWfm(Input& input);

bool isRigolWfm(const Input& input);
Recording readRigolWfm(Input& input);

bool isSiglentBin(const Input& input);
Recording readSiglentBin(Input& input);

/// Throws if the file is of a format that has a name but no reader, and says how to get its data out.
void refuseKnownFormat(const Input& input);

bool isText(const Input& input);
Recording readText(Input& input);

} // namespace sidelobe::io
