#include "ui/session/navigation.h"

#include "ui/format.h"
#include "ui/session/picture_model.h"
#include "ui/session/spectrum_model.h"

namespace sidelobe::ui {
namespace {

constexpr double leastSamples = 4;
constexpr double leastBins = 4;

double binHz(const Session& session) {
    if (const ChannelView* view = session.pictures().view())
        return view->resolution().axis.stepHz;
    const ChannelPointer channel = session.activeChannel();
    return (channel ? channel->rateOrOne() : 1) / double(session.analysis().size);
}

/// The active channel's band, widened to that of each trace beside it, or of those that overlap it.
Interval bandOfTraces(const Session& session, const Channel& channel, bool overlappingOnly) {
    std::vector<Interval> others;
    for (const ChannelRef overlay : session.workspace().overlays)
        if (const ChannelPointer other = session.library().channel(overlay);
            other && comparable(channel, *other))
            others.push_back(bandOf(*other));
    if (const auto& reference = session.workspace().reference; reference && reference->suits(channel))
        others.push_back({reference->axis.at(0), reference->axis.at(double(reference->axis.bins - 1))});

    const Interval own = bandOf(channel);
    Interval band = own;
    for (const Interval other : others)
        if (!overlappingOnly || (other.low < own.high && other.high > own.low))
            band = {std::min(band.low, other.low), std::max(band.high, other.high)};
    if (band.low <= 0 && isLogarithmic(session, Dimension::Frequency))
        band.low = std::min(binHz(session), band.high / 10);
    return band;
}

Interval extentOf(const Session& session, Dimension dimension, bool fitting) {
    const ChannelPointer channel = session.activeChannel();
    if (!channel)
        return {0, 1};
    return dimension == Dimension::Time ? durationOf(*channel) : bandOfTraces(session, *channel, fitting);
}

Interval confinedToData(const Session& session, Dimension dimension, Interval wanted) {
    const ChannelPointer channel = session.activeChannel();
    const double least = dimension == Dimension::Time ? leastSamples / (channel ? channel->rateOrOne() : 1)
                                                      : leastBins * binHz(session);
    return confined(wanted, extentOf(session, dimension, false), least, isLogarithmic(session, dimension));
}

bool hasRate(const Session& session) {
    const ChannelPointer channel = session.activeChannel();
    return !channel || channel->rateHz;
}

} // namespace

std::optional<Interval>& rangeIn(View& view, Dimension dimension) {
    switch (dimension) {
    case Dimension::Time: return view.seconds;
    case Dimension::Frequency: return view.frequenciesHz;
    case Dimension::Level: return view.levelsDb;
    default: return view.amplitudes;
    }
}

Interval shownRange(const Session& session, Dimension dimension) {
    View view = session.workspace().view;
    const std::optional<Interval> chosen = rangeIn(view, dimension);
    return chosen ? confinedToData(session, dimension, *chosen) : extentOf(session, dimension, true);
}

bool isLogarithmic(const Session& session, Dimension dimension) {
    const ChannelPointer channel = session.activeChannel();
    return dimension == Dimension::Frequency && session.display().logFrequency && channel &&
           bandOf(*channel).high > 0;
}

std::optional<Interval> allowedRange(const Session& session, Dimension dimension, Interval wanted) {
    if (dimension == Dimension::Level)
        return confined(wanted, {-4000, 4000}, 0.01);
    if (dimension == Dimension::Amplitude)
        return confined(wanted, {-1e200, 1e200}, std::max(1e-200, std::abs(wanted.center()) * 1e-11));
    const Interval allowed = confinedToData(session, dimension, wanted);
    const Interval fitting = extentOf(session, dimension, true);
    const double misfit = std::abs(allowed.low - fitting.low) + std::abs(allowed.high - fitting.high);
    return misfit < 1e-9 * fitting.size() ? std::nullopt : std::optional(allowed);
}

void showRegion(Session& session, Interval seconds, std::optional<Interval> frequenciesHz) {
    session.edit([&](Workspace& workspace) {
        workspace.view.seconds = allowedRange(session, Dimension::Time, zoomed(seconds, 1.25, 0.5));
        if (frequenciesHz)
            workspace.view.frequenciesHz =
                allowedRange(session, Dimension::Frequency, zoomed(*frequenciesHz, 2, 0.5));
    });
}

void selectTime(Session& session, Interval seconds) {
    const ChannelPointer channel = session.activeChannel();
    if (!channel)
        return;
    const double rateHz = channel->rateOrOne();
    const auto sampleAt = [&](double time) {
        return std::clamp(std::round(time * rateHz), 0.0, double(channel->sampleCount()));
    };
    const Interval samples{sampleAt(seconds.low), sampleAt(seconds.high)};
    session.edit([&](Workspace& workspace) {
        workspace.selectionSeconds.reset();
        if (samples.size() >= 2)
            workspace.selectionSeconds = {samples.low / rateHz, samples.high / rateHz};
    });
}

QString timeUnit(const Session& session) {
    return hasRate(session) ? "s" : "samples";
}

QString frequencyUnit(const Session& session) {
    return hasRate(session) ? "Hz" : "cycles/sample";
}

QString amplitudeUnit(const Channel& channel) {
    return channel.unit.empty() && channel.fullScale == 1.0 ? "FS" : toQString(channel.unit);
}

QString formatTime(const Session& session, double seconds) {
    if (!hasRate(session))
        return formatFixed(seconds, 0) + " samples";
    return formatToStep(seconds, "s", shownRange(session, Dimension::Time).size() / 1000);
}

QString formatFrequency(const Session& session, double frequencyHz) {
    const double stepHz = binHz(session) / 100;
    if (!hasRate(session))
        return formatFixed(frequencyHz, decimalsFor(stepHz)) + " cycles/sample";
    return formatToStep(frequencyHz, "Hz", stepHz);
}

} // namespace sidelobe::ui
