#include "core/present/linear_levels.h"

#include "core/present/drawing/ranges.h"
#include "core/present/result_uff.h"
#include "core/spectra/decibels.h"

#include <algorithm>
#include <cmath>

namespace sidelobe {
namespace {

/// The unit of the result is the linear one.
std::optional<Decibels> decibelsOn(const PlotAxis& axis, const Result& result) {
    constexpr std::string_view ofUnit = "dB re 1 ";
    if ((result.name == "cross" || hasTransferFunction(result)) && axis.unit.starts_with("dB"))
        return Decibels{axis.label == "Cross spectrum" ? Scale::Power : Scale::Amplitude, 0,
                        axis.unit.starts_with(ofUnit) ? axis.unit.substr(ofUnit.size()) : ""};
    // Several scales share the name of a reference, so the one that was drawn is tried first.
    const bool ofSpectrum = result.spectrum && result.plot.x.label.empty();
    const Channel& channel = ofSpectrum ? result.spectrum->origin.channel : result.origin.channel;
    const Scale drawn = ofSpectrum     ? result.spectrum->spectrum.scale
                        : result.panes ? result.origin.settings.scale
                                       : Scale::Rms;
    for (const Scale scale :
         {drawn, Scale::Rms, Scale::Power, Scale::Density, Scale::Amplitude, Scale::Asd}) {
        if (axis.unit != decibelUnit(channel, scale))
            continue;
        const Scale shown = scale == Scale::Power ? Scale::Rms : scale;
        return Decibels{shown, referenceDb(channel, scale),
                        levelUnit(shown, channel.unit, channel.rateHz.has_value())};
    }
    return std::nullopt;
}

} // namespace

void makeLinear(PlotPane& pane, const Result& result) {
    PlotAxis& axis = pane.image ? pane.image->colourBar : pane.y;
    const std::optional<Decibels> decibels = decibelsOn(axis, result);
    if (!decibels)
        return;
    const auto convert = [&](double& level) {
        level = std::pow(10.0, (level + decibels->referenceDb) / (isRoot(decibels->scale) ? 20 : 10));
    };
    if (pane.image) {
        axis.range = drawing::rangesOf({.panes = {pane}}).front().colours;
        axis.logarithmic = true;
        std::ranges::for_each(pane.image->values, convert);
    } else {
        for (PlotTrace& trace : pane.traces)
            for (std::vector<double>* levels : {&trace.y, &trace.lowY})
                std::ranges::for_each(*levels, convert);
        for (PlotMarker& marker : pane.markers)
            convert(marker.y);
    }
    axis.unit = decibels->unit;
    if (axis.range) {
        convert(axis.range->low);
        convert(axis.range->high);
    }
}

} // namespace sidelobe
