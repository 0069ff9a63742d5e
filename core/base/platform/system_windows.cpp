#include "core/base/platform/system.h"

#include "core/base/platform/win32.h"

#include <psapi.h>
#include <shellapi.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>
#include <thread>

namespace sidelobe {
namespace {

using win32::mostCharacters;

/// Makes the console take our text as UTF-8, and gives the shell its own code page back at the end.
class Utf8Console {
public:
    Utf8Console() { SetConsoleOutputCP(CP_UTF8); }
    ~Utf8Console() {
        std::fflush(nullptr);
        SetConsoleOutputCP(previous_);
    }
    Utf8Console(const Utf8Console&) = delete;
    Utf8Console& operator=(const Utf8Console&) = delete;

private:
    UINT previous_ = GetConsoleOutputCP();
};

} // namespace

int coreCount() {
    DWORD_PTR allowed = 0;
    DWORD_PTR present = 0;
    if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present) && allowed != 0)
        return std::popcount(allowed);
    return std::max(1, int(std::thread::hardware_concurrency()));
}

std::string processorName() {
    std::array<wchar_t, 256> name{};
    DWORD bytes = sizeof name;
    if (RegGetValueW(HKEY_LOCAL_MACHINE, L"HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0",
                     L"ProcessorNameString", RRF_RT_REG_SZ, nullptr, name.data(), &bytes) != ERROR_SUCCESS)
        return {};
    const std::string padded = win32::narrow(name.data());
    return padded.substr(0, padded.find_last_not_of(' ') + 1);
}

std::string hostName() {
    return environmentVariable("COMPUTERNAME").value_or("");
}

int64_t peakMemoryBytes() {
    PROCESS_MEMORY_COUNTERS counters{};
    GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    return int64_t(counters.PeakWorkingSetSize);
}

std::optional<std::string> environmentVariable(const char* name) {
    std::wstring value(mostCharacters, L'\0');
    value.resize(GetEnvironmentVariableW(win32::widen(name).c_str(), value.data(), mostCharacters));
    if (value.empty())
        return std::nullopt;
    return win32::narrow(value);
}

// The arguments of main() are in the system's code page, which cannot spell every file name.
std::vector<std::string> programArguments(int /*argc*/, char** /*argv*/) {
    // Every program starts here, and what it takes in as UTF-8 it prints as UTF-8.
    static const Utf8Console console;

    int count = 0;
    wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> arguments(count);
    std::transform(wide, wide + count, arguments.begin(), win32::narrow);
    LocalFree(wide);
    return arguments;
}

bool standardErrorIsTerminal() {
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) != 0;
}

Path moduleFolder() {
    HMODULE module = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       reinterpret_cast<LPCWSTR>(&coreCount), &module);
    std::wstring path(mostCharacters, L'\0');
    path.resize(GetModuleFileNameW(module, path.data(), mostCharacters));
    return Path(path).parent_path();
}

Path siblingProgram(const std::string& name) {
    return moduleFolder() / pathFromUtf8(name + ".exe");
}

Path defaultCacheFolder() {
    const auto local = environmentVariable("LOCALAPPDATA");
    return local ? pathFromUtf8(*local) / "Sidelobe" / "cache" : temporaryCacheFolder();
}

Path temporaryCacheFolder() {
    std::wstring folder(mostCharacters, L'\0');
    folder.resize(GetTempPathW(mostCharacters, folder.data()));
    return Path(folder) / pathFromUtf8("Sidelobe-" + environmentVariable("USERNAME").value_or(""));
}

} // namespace sidelobe
