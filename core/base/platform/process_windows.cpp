#include "core/base/platform/process.h"

#include "core/base/platform/win32.h"

#include <io.h>

#include <cstdio>

namespace sidelobe {
namespace {

using win32::OwnedHandle;
using win32::toHandle;
using win32::toNumber;

Error cannotStart(const Path& program, DWORD code = GetLastError()) {
    return fileError(program, "cannot be started: " + win32::errorText(code));
}

/// Null if there is nothing to copy, as with the standard error of a program that has no console.
OwnedHandle copyOf(HANDLE handle, bool inheritable) {
    HANDLE self = GetCurrentProcess();
    HANDLE copy = nullptr;
    if (handle != INVALID_HANDLE_VALUE)
        DuplicateHandle(self, handle, self, &copy, 0, inheritable, DUPLICATE_SAME_ACCESS);
    return OwnedHandle(copy);
}

struct OneWayPipe {
    OwnedHandle reader;
    OwnedHandle writer;
};

OneWayPipe createPipe(const Path& program) {
    constexpr DWORD bufferBytes = 1 << 20;
    HANDLE reader = nullptr;
    HANDLE writer = nullptr;
    if (!CreatePipe(&reader, &writer, nullptr, bufferBytes))
        throw cannotStart(program);
    return {OwnedHandle(reader), OwnedHandle(writer)};
}

/// Quotes by the rules of CommandLineToArgvW, under which backslashes are special only before a quote.
std::wstring quoteArgument(std::wstring_view argument) {
    std::wstring text = L"\"";
    size_t backslashes = 0;
    for (const wchar_t character : argument) {
        if (character == L'"')
            text.append(backslashes + 1, L'\\');
        backslashes = character == L'\\' ? backslashes + 1 : 0;
        text += character;
    }
    return text.append(backslashes, L'\\') + L'"';
}

/// The child inherits these handles alone. One that strayed into another child would keep its pipe open.
PROCESS_INFORMATION start(const Path& program, std::wstring commandLine, HANDLE input, HANDLE output) {
    const OwnedHandle childInput = copyOf(input, true);
    const OwnedHandle childOutput = copyOf(output, true);
    const OwnedHandle childError = copyOf(GetStdHandle(STD_ERROR_HANDLE), true);
    std::vector<HANDLE> inherited{childInput.get(), childOutput.get()};
    if (childError)
        inherited.push_back(childError.get());

    SIZE_T listBytes = 0;
    InitializeProcThreadAttributeList(nullptr, 1, 0, &listBytes);
    std::vector<std::byte> list(listBytes);
    STARTUPINFOEXW startup{};
    startup.StartupInfo.cb = sizeof startup;
    startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
    startup.StartupInfo.hStdInput = childInput.get();
    startup.StartupInfo.hStdOutput = childOutput.get();
    startup.StartupInfo.hStdError = childError.get();
    startup.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(list.data());
    if (!InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &listBytes))
        throw cannotStart(program);

    // A child of the command line shares its console. One of the window must not open a console of its own.
    // In a group of its own, the child does not get the console's Ctrl-C.
    const DWORD flags = EXTENDED_STARTUPINFO_PRESENT | CREATE_NEW_PROCESS_GROUP |
                        (GetConsoleCP() == 0 ? CREATE_NO_WINDOW : 0);
    PROCESS_INFORMATION child{};
    const bool started =
        UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  inherited.data(), inherited.size() * sizeof(HANDLE), nullptr, nullptr) &&
        CreateProcessW(program.c_str(), commandLine.data(), nullptr, nullptr, TRUE, flags, nullptr, nullptr,
                       &startup.StartupInfo, &child);
    const DWORD error = GetLastError();
    DeleteProcThreadAttributeList(startup.lpAttributeList);
    if (!started)
        throw cannotStart(program, error);
    return child;
}

} // namespace

// ReadFile and WriteFile translate no line ends, so the handles need no binary mode.
Pipe Pipe::toParent() {
    OwnedHandle output = copyOf(GetStdHandle(STD_OUTPUT_HANDLE), false);
    if (_dup2(_fileno(stderr), _fileno(stdout)) != 0)
        std::freopen("NUL", "w", stdout);
    SetStdHandle(STD_OUTPUT_HANDLE, GetStdHandle(STD_ERROR_HANDLE));
    return {toNumber(GetStdHandle(STD_INPUT_HANDLE)), toNumber(output.release())};
}

bool Pipe::read(std::span<std::byte> out) const {
    while (!out.empty()) {
        DWORD count = 0;
        if (!ReadFile(toHandle(input_), out.data(), win32::transferSize(out.size()), &count, nullptr) ||
            count == 0)
            return false;
        out = out.subspan(count);
    }
    return true;
}

bool Pipe::write(std::span<const std::byte> bytes) const {
    while (!bytes.empty()) {
        DWORD count = 0;
        if (!WriteFile(toHandle(output_), bytes.data(), win32::transferSize(bytes.size()), &count, nullptr))
            return false;
        bytes = bytes.subspan(count);
    }
    return true;
}

ChildProcess::ChildProcess(const Path& program, const std::vector<std::string>& arguments) {
    std::wstring commandLine = quoteArgument(program.native());
    for (const std::string& argument : arguments)
        commandLine += L' ' + quoteArgument(win32::widen(argument));

    OneWayPipe toChild = createPipe(program);
    OneWayPipe fromChild = createPipe(program);
    const PROCESS_INFORMATION child =
        start(program, commandLine, toChild.reader.get(), fromChild.writer.get());
    CloseHandle(child.hThread);
    pipe_ = {toNumber(fromChild.reader.release()), toNumber(toChild.writer.release())};
    id_ = child.dwProcessId;
    handle_ = toNumber(child.hProcess);
}

ChildProcess::~ChildProcess() {
    kill();
    CloseHandle(toHandle(pipe_.input_));
    CloseHandle(toHandle(pipe_.output_));
    // A process that is stuck in a driver may not die for a long time, and must not hold up ours.
    constexpr DWORD patienceMilliseconds = 2000;
    WaitForSingleObject(toHandle(handle_), patienceMilliseconds);
    CloseHandle(toHandle(handle_));
}

void ChildProcess::kill() {
    TerminateProcess(toHandle(handle_), 1);
    CancelIoEx(toHandle(pipe_.input_), nullptr);
    CancelIoEx(toHandle(pipe_.output_), nullptr);
}

} // namespace sidelobe
