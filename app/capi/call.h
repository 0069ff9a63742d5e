#pragma once

#include "app/capi/sidelobe.h"
#include "core/base/error.h"
#include "core/compute/job_report.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <span>
#include <string_view>

namespace sidelobe::capi {

/// The caller's buffer cannot hold the result.
class TooSmall : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Runs the body of a C function, which adds to the report, and leaves the outcome for this thread to ask.
/// Returns the status.
int guardedCall(const std::function<void(JobReport&)>& body) noexcept;

/// Throws ErrorKind::Usage unless the condition holds.
void require(bool condition, const std::string& message);
void requirePointer(const void* pointer, const char* name);
/// Throws TooSmall.
void requireCapacity(int64_t capacity, int64_t needed, const char* things);

/// As much of the text as fits before a closing zero, in whole characters.
void copyText(std::string_view text, std::span<char> buffer);

/// The size that a struct gives for itself. A field that is added later must leave `leastBytes` as it is.
size_t checkedSize(const void* callers, size_t leastBytes, const char* name);

/// Fills as much of the caller's struct as both releases know, and zeroes the fields of a later one.
template <class Struct>
void writeStruct(Struct value, Struct* callers, const char* name, size_t leastBytes = sizeof(Struct)) {
    const size_t bytes = checkedSize(callers, leastBytes, name);
    value.size = int64_t(bytes);
    std::memset(callers, 0, bytes);
    std::memcpy(callers, &value, std::min(bytes, sizeof value));
}

} // namespace sidelobe::capi
