#include "app/capi/arrays.h"
#include "app/capi/call.h"
#include "app/capi/library.h"
#include "app/capi/memory.h"
#include "app/capi/options.h"
#include "app/capi/recording.h"
#include "core/base/platform/file.h"
#include "core/project/derived.h"
#include "core/spectra/settings.h"

#include <fmt/core.h>

namespace sidelobe::capi {
namespace {

template <class Value>
void addNamed(auto& names, const char* name, Value value) {
    requirePointer(name, "name");
    require(isChannelName(name),
            fmt::format("An input cannot be named \"{}\". A name has letters, digits and _, starts with no "
                        "digit, and is not t, n, pi or j.",
                        name));
    require(names.emplace(name, std::move(value)).second, fmt::format("Two inputs are named {}.", name));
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
                      const NamedChannels& arrays) {
    const auto isOverwritten = [&](const auto& array) {
        return overlap(array.second.source.file->ownMemory(), std::as_bytes(out));
    };
    if (std::ranges::none_of(arrays, isOverwritten))
        return backend.samples(job, out, threadsControl());
    // A filter reads around each sample, and a fall back to the CPU reads them all again.
    std::vector<double> apart(out.size());
    JobReport report = backend.samples(job, apart, threadsControl());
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
        const std::vector<sidelobe_array> described = readStructs(arrays, array_count, "arrays");
        const std::vector<Channel> channels = channelsOf(described);
        NamedChannels given;
        for (const sidelobe_array& array : described)
            addNamed(given, array.name, channels[given.size()]);
        const Precision precision =
            settingsFrom(readOptions(options, settingParameters({"precision"}), "sidelobe_eval")).precision;
        const std::shared_ptr<Backend> chosen = backendFor(backend);
        const Calculated calculated = calculate(*chosen, expression, given, precision, threadsControl());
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

int sidelobe_derive(const char* expression, const sidelobe_input* inputs, int input_count,
                    const char* options, sidelobe_recording** recording, int backend) {
    return guardedCall([&](JobReport& report) {
        requirePointer(static_cast<void*>(recording), "recording");
        *recording = nullptr;
        requirePointer(expression, "expression");
        const Given given = readOptions(
            options, settingParameters({"precision"}) + ParameterList{{"name", "TEXT"}, {"unit", "U"}},
            "sidelobe_derive");
        Derivation derivation{.name = given.text("name").value_or(expression),
                              .expression = expression,
                              .unit = given.text("unit").value_or("")};
        std::vector<std::shared_ptr<Backend>> backends{backendFor(backend)};
        for (const sidelobe_input& input : readStructs(inputs, input_count, "inputs")) {
            channelOf(input.recording, input.channel);
            addNamed(derivation.inputs, input.name,
                     std::pair(input.recording->recording, int(input.channel)));
            derivation.shifts[input.name] = 0;
            std::ranges::copy(input.recording->backends, std::back_inserter(backends));
        }
        Recording made =
            derive(*backends.front(), derivation, settingsFrom(given).precision, threadsControl());
        report.warnings = made.warnings;
        *recording = new sidelobe_recording(std::move(made), std::move(backends));
    });
}
