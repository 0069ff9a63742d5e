#include "core/io/export/json.h"
#include "core/io/export/signal_headers.h"
#include "core/platform/version.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe {
namespace {

std::string datatypeOf(const SignalHeader& header) {
    const int bits = 8 * bytesOf(header.type);
    return fmt::format("{}{}{}{}", header.channels.front().complex ? 'c' : 'r',
                       isFloat(header.type) ? 'f' : 'i', bits, bits > 8 ? "_le" : "");
}

Json annotationJson(const Annotation& annotation) {
    Json json = Json::object({{"core:sample_start", annotation.firstSample}});
    if (annotation.sampleCount > 0)
        json.set("core:sample_count", annotation.sampleCount);
    // The specification wants both edges or neither.
    if (annotation.lowHz && annotation.highHz) {
        json.set("core:freq_lower_edge", annotation.lowHz);
        json.set("core:freq_upper_edge", annotation.highHz);
    }
    if (!annotation.label.empty())
        json.set("core:label", annotation.label);
    if (!annotation.comment.empty())
        json.set("core:comment", annotation.comment);
    return json;
}

} // namespace

std::string sigmfMetadata(const SignalHeader& header) {
    Json global = Json::object({{"core:datatype", datatypeOf(header)},
                                {"core:version", "1.0.0"},
                                {"core:num_channels", int64_t(header.channels.size())},
                                {"core:recorder", fmt::format("Sidelobe {}", version())},
                                {"core:description", header.description}});
    if (header.rateHz)
        global.set("core:sample_rate", header.rateHz);
    Json capture = Json::object({{"core:sample_start", 0}});
    if (header.centerHz)
        capture.set("core:frequency", header.centerHz);

    std::vector<Annotation> ordered = header.annotations;
    std::ranges::stable_sort(ordered, {}, &Annotation::firstSample);
    Json annotations = Json::array();
    for (const Annotation& annotation : ordered)
        annotations.push(annotationJson(annotation));
    Json captures = Json::array();
    captures.push(capture);
    return Json::object({{"global", global}, {"captures", captures}, {"annotations", annotations}}).dump();
}

} // namespace sidelobe
