#pragma once

#include "app/capi/sidelobe.h"
#include "core/base/error.h"
#include "core/compute/control.h"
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

/// Stops the work when the sidelobe_stop that this thread watches is requested.
Control threadsControl();

/// Throws ErrorKind::Usage unless the condition holds.
void require(bool condition, const std::string& message);
void requirePointer(const void* pointer, const char* name);
/// Throws TooSmall.
void requireCapacity(int64_t capacity, int64_t needed, const char* things);

/// As much of the text as fits before a closing zero, in whole characters.
void copyText(std::string_view text, std::span<char> buffer);

/// The size that a struct gives for itself. A field that is added later must leave `leastBytes` as it is.
size_t checkedSize(const void* callers, size_t leastBytes, const char* name);

/// The caller's list of structs. Its header may be of another release, so each struct says how far off the
/// next one is.
template <class Struct>
std::vector<Struct> readStructs(const Struct* callers, int count, const char* name) {
    require(count >= 0, std::string("The count of `") + name + "` must not be negative.");
    std::vector<Struct> read;
    for (const auto* next = reinterpret_cast<const std::byte*>(callers); std::ssize(read) < count;) {
        const std::span bytes(next, checkedSize(next, sizeof(Struct), name));
        require(std::ranges::all_of(bytes.subspan(sizeof(Struct)),
                                    [](std::byte byte) { return byte == std::byte(); }),
                std::string("One of `") + name + "` has a field set that needs a later release of Sidelobe.");
        std::memcpy(&read.emplace_back(), next, sizeof(Struct));
        next += bytes.size();
    }
    return read;
}

/// Fills as much of the caller's struct as both releases know, and zeroes the fields of a later one.
template <class Struct>
void writeStruct(Struct value, Struct* callers, const char* name, size_t leastBytes = sizeof(Struct)) {
    const size_t bytes = checkedSize(callers, leastBytes, name);
    value.size = int64_t(bytes);
    std::memset(callers, 0, bytes);
    std::memcpy(callers, &value, std::min(bytes, sizeof value));
}

} // namespace sidelobe::capi
