#include "app/capi/arrays.h"
#include "app/capi/call.h"
#include "app/capi/library.h"
#include "app/capi/memory.h"
#include "app/capi/options.h"
#include "core/spectra/settings.h"

namespace sidelobe::capi {
namespace {

Precision precisionFrom(const char* options) {
    return settingsFrom(readOptions(options, settingParameters({"precision"}), "sidelobe_eval")).precision;
}

sidelobe_result resultOf(const Calculated& calculated) {
    const std::optional<Channel>& channel = calculated.channel;
    if (!channel)
        return {.count = 1, .is_complex = calculated.complex, .is_scalar = 1};
    return {.count = channel->sampleCount(),
            .is_complex = channel->source.complex,
            .rate_hz = channel->rateHz.value_or(0),
            .center_hz = channel->offsetHz()};
}

JobReport computeInto(std::span<double> out, Backend& backend, const SamplesJob& job,
                      const CallersArrays& arrays) {
    if (std::ranges::none_of(arrays.memory, [&](auto array) { return overlap(array, std::as_bytes(out)); }))
        return backend.samples(job, out, {});
    // A filter reads around each sample, and a fall back to the CPU reads them all again.
    std::vector<double> apart(out.size());
    JobReport report = backend.samples(job, apart, {});
    std::ranges::copy(apart, out.begin());
    return report;
}

} // namespace
} // namespace sidelobe::capi

using namespace sidelobe;
using namespace sidelobe::capi;

int sidelobe_eval(const char* expression, const sidelobe_array* arrays, int array_count, const char* options,
                  double* out, int64_t capacity, sidelobe_result* result, int backend) {
    return guardedCall([&](JobReport& report) {
        requirePointer(expression, "expression");
        const CallersArrays given = readArrays(arrays, array_count);
        const Precision precision = precisionFrom(options);
        const std::shared_ptr<Backend> chosen = backendFor(backend);
        const Calculated calculated = calculate(*chosen, expression, given.channels, precision);
        report = calculated.report;

        const sidelobe_result shape = resultOf(calculated);
        if (result != nullptr)
            writeStruct(shape, result, "result");
        if (out == nullptr)
            return;
        const int64_t numbers = shape.count * (shape.is_complex != 0 ? 2 : 1);
        requireCapacity(capacity, numbers, "doubles");
        if (calculated.channel) {
            const SamplesJob job{calculated.channel->source, 0, shape.count, precision};
            report.add(computeInto({out, size_t(numbers)}, *chosen, job, given));
        } else {
            const std::array value{calculated.value.real(), calculated.value.imag()};
            std::copy_n(value.begin(), numbers, out);
        }
    });
}
