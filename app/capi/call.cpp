#include "app/capi/call.h"

#include "core/base/per_thread.h"
#include "core/base/platform/host.h"

#include <fmt/format.h>
#include <xmmintrin.h>

#include <cfenv>

namespace sidelobe::capi {
namespace {

/// Of a thread's last call.
struct Outcome {
    std::array<char, 2048> error;
    std::array<char, 4096> warnings;
    int backend;
};

/// A host may trap on NaN or round another way, as some instrument software does.
class DefaultArithmetic {
public:
    DefaultArithmetic() {
        std::fegetenv(&hosts_);
        std::fesetenv(FE_DFL_ENV);
        // MinGW's default environment leaves the SSE unit as it is.
        _mm_setcsr(_MM_MASK_MASK);
    }
    ~DefaultArithmetic() {
        std::fesetenv(&hosts_);
        _mm_setcsr(hostsSse_);
    }
    DefaultArithmetic(const DefaultArithmetic&) = delete;
    DefaultArithmetic& operator=(const DefaultArithmetic&) = delete;

private:
    std::fenv_t hosts_{};
    unsigned hostsSse_ = _mm_getcsr();
};

int fail(sidelobe_status status, const char* message) {
    copyText(message, perThread<Outcome>().error);
    return status;
}

sidelobe_status statusOf(ErrorKind kind) {
    switch (kind) {
    case ErrorKind::Usage: return SIDELOBE_ERROR_USAGE;
    case ErrorKind::CheckFailed: return SIDELOBE_ERROR_CHECK;
    case ErrorKind::GpuUnusable: return SIDELOBE_ERROR_GPU;
    default: return SIDELOBE_ERROR_INPUT;
    }
}

} // namespace

int guardedCall(const std::function<void(JobReport&)>& body) noexcept {
    const DefaultArithmetic arithmetic;
    Outcome& outcome = perThread<Outcome>();
    outcome.error[0] = outcome.warnings[0] = '\0';
    outcome.backend = 0;
    // Threads and caches outlive a call, and could not outlive the library's code.
    [[maybe_unused]] static const bool kept = keepModuleLoaded();
    try {
        JobReport report;
        body(report);
        if (!report.warnings.empty())
            copyText(fmt::to_string(fmt::join(report.warnings, "\n")), outcome.warnings);
        if (!report.backend.empty())
            outcome.backend = report.backend == "gpu" ? SIDELOBE_GPU : SIDELOBE_CPU;
        return SIDELOBE_OK;
    } catch (const Error& error) {
        return fail(statusOf(error.kind()), error.what());
    } catch (const Cancelled&) {
        return fail(SIDELOBE_ERROR_STOPPED, "The call was stopped.");
    } catch (const TooSmall& error) {
        return fail(SIDELOBE_ERROR_CAPACITY, error.what());
    } catch (const std::bad_alloc&) {
        return fail(SIDELOBE_ERROR_MEMORY, "There is not enough memory.");
    } catch (const std::exception& error) {
        return fail(SIDELOBE_ERROR_INTERNAL, error.what());
    } catch (...) {
        return fail(SIDELOBE_ERROR_INTERNAL, "An unknown fault.");
    }
}

void require(bool condition, const std::string& message) {
    if (!condition)
        throw Error(ErrorKind::Usage, message);
}

void requirePointer(const void* pointer, const char* name) {
    if (pointer == nullptr)
        throw Error(ErrorKind::Usage, fmt::format("`{}` must not be NULL.", name));
}

void requireCapacity(int64_t capacity, int64_t needed, const char* things) {
    if (capacity < needed)
        throw TooSmall(
            fmt::format("The result has {} {}, but the capacity is {}.", needed, things, capacity));
}

void copyText(std::string_view text, std::span<char> buffer) {
    size_t length = std::min(text.size(), buffer.size() - 1);
    const auto continuesCharacter = [&](size_t at) { return at < text.size() && (text[at] & 0xc0) == 0x80; };
    while (length > 0 && continuesCharacter(length))
        --length;
    buffer[text.copy(buffer.data(), length)] = '\0';
}

size_t checkedSize(const void* callers, size_t leastBytes, const char* name) {
    requirePointer(callers, name);
    // No release will come near this, so a larger size was never set.
    constexpr int64_t mostBytes = 4096;
    int64_t bytes = 0;
    std::memcpy(&bytes, callers, sizeof bytes);
    require(bytes >= int64_t(leastBytes) && bytes <= mostBytes,
            fmt::format("The field `size` of `{}` is {}. Set it to the struct's sizeof.", name, bytes));
    return size_t(bytes);
}

} // namespace sidelobe::capi

const char* sidelobe_last_error() {
    return sidelobe::perThread<sidelobe::capi::Outcome>().error.data();
}

const char* sidelobe_last_warnings() {
    return sidelobe::perThread<sidelobe::capi::Outcome>().warnings.data();
}

int sidelobe_last_backend() {
    return sidelobe::perThread<sidelobe::capi::Outcome>().backend;
}
