#pragma once

#include "app/parser/command.h"
#include "core/base/given.h"
#include "core/engine/engine.h"
#include "core/spectra/settings.h"

namespace sidelobe::cli {

/// --json alone.
ParameterList jsonOption();
/// -o and --json.
ParameterList outputOptions(const std::string& help);
ParameterList decibelOption();

/// All that openRecording knows.
ParameterList fileOptions();

/// The channel, the time range, and those.
ParameterList recordingOptions(const std::string& defaultChannel = "0");

/// The settings of a spectrum.
ParameterList spectrumOptions();

/// --gpu-device and --gpu-memory.
ParameterList gpuOptions();
/// Those and --threads.
ParameterList engineOptions();
/// Those, --backend and --verify.
ParameterList computeOptions();
EngineOptions engineOptionsFrom(const Given& arguments, EngineOptions options = {});
BackendChoice backendChoiceFrom(const Given& arguments);

} // namespace sidelobe::cli
