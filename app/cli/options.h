#pragma once

#include "app/cli/arguments.h"
#include "app/cli/command.h"
#include "core/engine/engine.h"
#include "core/spectra/settings.h"

namespace sidelobe::cli {

/// --json alone.
Options jsonOption();
/// -o and --json.
Options outputOptions(const std::string& help);
Options decibelOption();

/// The channel, the time range, and all that openRecording knows.
Options recordingOptions(const std::string& defaultChannel = "0");

/// These entries of settingsTable().
Options settingOptions(const std::vector<std::string>& names, const std::string& group,
                       bool withDefaults = true);
/// The settings of frames, levels and precision, and one more, such as "average".
Options analysisOptions(const std::string& pooling, bool withDefaults = true);
/// `settings`, changed by whatever options are given.
AnalysisSettings settingsFrom(const Arguments& arguments, AnalysisSettings settings = {});

/// --gpu-device and --gpu-memory.
Options gpuOptions();
/// Those and --threads.
Options engineOptions();
/// Those, --backend and --verify.
Options computeOptions();
EngineOptions engineOptionsFrom(const Arguments& arguments, EngineOptions options = {});
BackendChoice backendChoiceFrom(const Arguments& arguments);

} // namespace sidelobe::cli
