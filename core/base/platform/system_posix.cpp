#include "core/base/platform/system.h"

#include <dlfcn.h>
#include <link.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <thread>

namespace sidelobe {
namespace {

/// The value of the first "KEY: value" line in one of the kernel's tables.
std::string kernelField(const char* table, std::string_view key) {
    std::ifstream lines(table);
    for (std::string line; std::getline(lines, line);) {
        const size_t value = line.find_first_not_of("\t :", key.size());
        if (line.starts_with(key) && value != std::string::npos)
            return line.substr(value);
    }
    return {};
}

} // namespace

int coreCount() {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
    return std::max(1, int(std::thread::hardware_concurrency()));
}

std::string processorName() {
    return kernelField("/proc/cpuinfo", "model name");
}

std::string hostName() {
    std::array<char, 256> name{};
    gethostname(name.data(), name.size() - 1);
    return name.data();
}

int64_t peakMemoryBytes() {
    return std::strtoll(kernelField("/proc/self/status", "VmHWM").c_str(), nullptr, 10) * 1024;
}

std::optional<std::string> environmentVariable(const char* name) {
    const char* value = std::getenv(name);
    if (value == nullptr || *value == '\0')
        return std::nullopt;
    return value;
}

std::vector<std::string> programArguments(int argc, char** argv) {
    return {argv, argv + argc};
}

bool standardErrorIsTerminal() {
    return isatty(STDERR_FILENO) != 0;
}

Path moduleFolder() {
    Dl_info info{};
    link_map* module = nullptr;
    dladdr1(reinterpret_cast<void*>(&coreCount), &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP);
    // The loader gives a library its path, and the main program no name.
    const bool isLibrary = module != nullptr && module->l_name[0] != '\0';
    std::error_code ignored;
    if (isLibrary)
        return std::filesystem::weakly_canonical(module->l_name, ignored).parent_path();
    return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
}

Path siblingProgram(const std::string& name) {
    return moduleFolder() / name;
}

Path defaultCacheFolder() {
    if (const auto cache = environmentVariable("XDG_CACHE_HOME"))
        return Path(*cache) / "sidelobe";
    if (const auto home = environmentVariable("HOME"))
        return Path(*home) / ".cache" / "sidelobe";
    return temporaryCacheFolder();
}

Path temporaryCacheFolder() {
    return Path(environmentVariable("TMPDIR").value_or("/tmp")) / ("sidelobe-" + std::to_string(geteuid()));
}

} // namespace sidelobe
