#pragma once

#include "core/base/path.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace sidelobe {

/// The cores that this process may use.
int coreCount();
std::string processorName();
std::string hostName();
/// The most physical memory that this process has held.
int64_t peakMemoryBytes();

std::optional<std::string> environmentVariable(const char* name);
/// The arguments of main() in UTF-8, the program's name first.
std::vector<std::string> programArguments(int argc, char** argv);
bool standardErrorIsTerminal();

/// The folder of the program or library that this code is linked into.
Path moduleFolder();
/// The path of a program that is installed beside this module.
Path siblingProgram(const std::string& name);

/// The system's place for this user's Sidelobe cache.
Path defaultCacheFolder();
/// A place for it among the temporary files.
Path temporaryCacheFolder();
/// SIDELOBE_CACHE_DIR or the default. It may not exist yet.
inline Path cacheFolder() {
    const auto chosen = environmentVariable("SIDELOBE_CACHE_DIR");
    return chosen ? pathFromUtf8(*chosen) : defaultCacheFolder();
}

} // namespace sidelobe
