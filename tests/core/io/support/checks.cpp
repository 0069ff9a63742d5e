#include "tests/core/io/support/checks.h"

#include "core/signal/block_reader.h"

#include <fmt/core.h>

#include <cmath>

namespace sidelobe::testing {

std::vector<double> numbersOf(const Channel& channel, int64_t first, int64_t count) {
    std::vector<double> values(
        size_t(std::min(count, channel.sampleCount() - first) * channel.source.parts()));
    BlockReader(channel.source).readValues(first, values);
    return values;
}

QString valuesOf(const Channel& channel, int64_t first, int64_t count) {
    std::string text;
    for (const double value : numbersOf(channel, first, count))
        text += std::isnan(value) ? " nan" : fmt::format(" {:.9g}", value + 0.0);
    return QString::fromStdString(text).trimmed();
}

QString summaryOf(const Recording& recording) {
    std::string text;
    for (const Channel& channel : recording.channels) {
        text += (text.empty() ? "" : "; ") + channel.name;
        text += channel.unit.empty() ? "" : " [" + channel.unit + "]";
        text += channel.rateHz ? fmt::format(" {:.7g} Hz", *channel.rateHz) : "";
        text += channel.centerHz ? fmt::format(" at {:.10g}", *channel.centerHz) : "";
        text += ": " + valuesOf(channel).toStdString();
    }
    return QString::fromStdString(text);
}

QString warningsOf(const Recording& recording) {
    std::string text;
    for (const std::string& warning : recording.warnings)
        text += warning + "\n";
    return QString::fromStdString(text);
}

QString refusalOf(const Path& path, const OpenOptions& options) {
    try {
        openRecording(path, options);
    } catch (const NeedsOptions& error) {
        return QString::fromStdString("needs " + error.option() + ": " + error.what());
    } catch (const Error& error) {
        return QString::fromUtf8(error.what());
    }
    return {};
}

} // namespace sidelobe::testing
