#include "core/project/batch/plot_parts.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

namespace sidelobe {

std::string shortName(const Summary& summary, uint32_t row) {
    const uint32_t file = summary.rows[row].file;
    return fmt::format("{}: {}", file + 1, toUtf8(pathFromUtf8(summary.files[file].name).filename()));
}

std::vector<uint32_t> namedRows(const ChannelKind& kind, std::optional<uint32_t> chosen,
                                std::vector<uint32_t> others) {
    others.resize(std::min(others.size(), mostNamed));
    if (chosen && std::ranges::binary_search(kind.rows, *chosen)) {
        std::erase(others, *chosen);
        others.insert(others.begin(), *chosen);
    }
    return others;
}

PlotTrace spectrumOf(const Summary& summary, const ResultStore& store, uint32_t row) {
    PlotTrace trace;
    try {
        trace =
            store.spectrum(summary.files[summary.rows[row].file].resultName, int(summary.rows[row].channel));
    } catch (const Error&) {
        return {};
    }
    const double factor = toDecibels(std::numbers::e, summary.scale);
    for (double& level : trace.y)
        level = factor * std::log(level);
    return trace;
}

int64_t cellAlong(double value, double low, double high, int64_t cells) {
    return int64_t(std::clamp((value - low) / (high - low) * double(cells), 0.0, double(cells - 1)));
}

} // namespace sidelobe
