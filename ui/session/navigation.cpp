#include "ui/session/navigation.h"

#include "core/view/channel_view.h"
#include "ui/format.h"
#include "ui/session/file_clock.h"

namespace sidelobe::ui {
namespace {

constexpr double leastSamples = 4;
constexpr double leastBins = 4;

bool hasAxis(const Pane& pane, Dimension dimension) {
    if (pane.kind == PaneKind::Spectrogram)
        return true;
    return dimension == Dimension::Time
               ? pane.kind == PaneKind::Waveform
               : pane.kind == PaneKind::Spectrum || pane.kind == PaneKind::ChannelMap;
}

bool isLinked(const Pane& pane, Dimension dimension) {
    return dimension == Dimension::Time ? pane.linksTime : pane.linksFrequency;
}

/// Calls `take` for each channel that lies on the same axis as the pane's leading one.
template <class Take>
void eachOnAxis(const PaneModel& model, Dimension dimension, Take take) {
    for (const std::shared_ptr<PaneModel>& other : model.session().panes().models()) {
        const Pane& pane = other->pane();
        if (other.get() != &model &&
            !(hasAxis(pane, dimension) && isLinked(pane, dimension) && isLinked(model.pane(), dimension)))
            continue;
        for (const ShownChannel& shown : other->channels())
            if ((pane.kind != PaneKind::Spectrogram || &shown == other->lead()) &&
                comparable(*shown.channel, *model.lead()->channel))
                take(shown);
    }
}

void widen(Interval& interval, Interval by) {
    interval = {std::min(interval.low, by.low), std::max(interval.high, by.high)};
}

Interval secondsOf(const Channel& channel, double startSeconds) {
    return {startSeconds, startSeconds + durationOf(channel).high};
}

double binHzOf(const Channel& channel, const AnalysisSettings& settings) {
    // The usual windows are about two bins wide.
    const double wantedHz =
        settings.rbwHz ? *settings.rbwHz / 2 : channel.rateOrOne() / double(settings.size);
    return std::max(wantedHz, channel.rateOrOne() / double(std::max<int64_t>(1, channel.sampleCount())));
}

/// An axis of that dimension without any data, and the channel that it is to be for.
std::pair<Axis, ChannelPointer> blankAxis(const Session& session, const PaneModel* model,
                                          Dimension dimension) {
    Axis axis{.dimension = dimension, .fitting = {0, 1}, .bounds = {0, 1}};
    if (model != nullptr && !isLinked(model->pane(), dimension))
        axis.own = {model->pane().id, dimension == Dimension::Time ? "time" : "frequency"};
    return {axis,
            model != nullptr && model->lead() != nullptr ? model->lead()->channel : session.activeChannel()};
}

bool hasRate(const Session& session) {
    const ChannelPointer channel = session.activeChannel();
    return !channel || channel->rateHz;
}

} // namespace

double binHz(const PaneModel& model) {
    return model.lead() != nullptr ? binHzOf(*model.lead()->channel, model.analysis()) : 1;
}

Axis timeAxis(const Session& session, const PaneModel* model) {
    auto [axis, channel] = blankAxis(session, model, Dimension::Time);
    const ShownClock clock = shownClock(session);
    axis.meaning = {clock.name.toStdString(), !channel || channel->rateHz ? "s" : "samples"};
    axis.origin = clock.firstSeconds;
    if (!channel)
        return axis;
    const bool hasLead = model != nullptr && model->lead() != nullptr;
    Interval seconds = secondsOf(*channel, hasLead ? model->lead()->startSeconds : 0);
    double rateHz = channel->rateOrOne();
    if (hasLead) {
        eachOnAxis(*model, Dimension::Time, [&](const ShownChannel& shown) {
            widen(seconds, secondsOf(*shown.channel, shown.startSeconds));
            rateHz = std::max(rateHz, shown.channel->rateOrOne());
        });
    }
    axis.fitting = axis.bounds = seconds;
    axis.leastSize = leastSamples / rateHz;
    axis.step = channel->rateHz ? 0 : 1;
    return axis;
}

Axis frequencyAxis(const Session& session, const PaneModel* model) {
    auto [axis, channel] = blankAxis(session, model, Dimension::Frequency);
    axis.meaning = {"Frequency", !channel || channel->rateHz ? "Hz" : "cycles/sample"};
    if (!channel)
        return axis;
    // A band far from the leading channel's can be panned to, but would shrink that to a line.
    const Interval own = bandOf(*channel);
    Interval fitting = own;
    Interval bounds = own;
    const auto take = [&](Interval band) {
        widen(bounds, band);
        if (band.low < own.high && band.high > own.low)
            widen(fitting, band);
    };
    if (model != nullptr && model->lead() != nullptr)
        eachOnAxis(*model, Dimension::Frequency,
                   [&](const ShownChannel& shown) { take(bandOf(*shown.channel)); });
    if (const auto& reference = session.workspace().reference; reference && reference->suits(*channel))
        take({reference->axis.at(0), reference->axis.at(double(reference->axis.bins - 1))});

    const double stepHz = binHzOf(*channel, model != nullptr ? model->analysis() : session.analysis());
    axis.meaning.logarithmic = model != nullptr && model->display().logFrequency && own.high > 0;
    for (Interval* band : {&fitting, &bounds})
        if (axis.meaning.logarithmic && band->low <= 0)
            band->low = std::min(stepHz, band->high / 10);
    axis.fitting = fitting;
    axis.bounds = bounds;
    axis.leastSize = leastBins * stepHz;
    axis.step = stepHz / 100;
    return axis;
}

Axis valueAxis(AxisKey key, PlotAxis meaning, Interval fitting) {
    const bool isLevel = meaning.unit.starts_with("dB");
    const Interval bounds = meaning.logarithmic ? Interval{1e-130, 1e130}
                            : isLevel           ? Interval{-4000, 4000}
                                                : Interval{-1e200, 1e200};
    return {Dimension::Value, std::move(key), std::move(meaning), fitting, bounds, isLevel ? 0.01 : 1e-200};
}

Axis axisInView(const Session& session, Dimension dimension) {
    const Panes& panes = session.panes();
    if (dimension == Dimension::Time)
        return timeAxis(session, panes.foremost({PaneKind::Waveform, PaneKind::Spectrogram}));
    return frequencyAxis(session,
                         panes.foremost({PaneKind::Spectrogram, PaneKind::Spectrum, PaneKind::ChannelMap}));
}

std::optional<Interval> chosenRange(const View& view, const Axis& axis) {
    if (!axis.own)
        return axis.dimension == Dimension::Time ? view.seconds : view.frequenciesHz;
    const auto found = view.own.find(*axis.own);
    return found == view.own.end() ? std::nullopt : std::optional(found->second);
}

Interval allowedRange(const Axis& axis, Interval wanted) {
    return confined(wanted, axis.bounds, std::max(axis.leastSize, std::abs(wanted.center()) * 1e-13),
                    axis.meaning.logarithmic);
}

Interval shownRange(const Session& session, const Axis& axis) {
    const std::optional<Interval> chosen = chosenRange(session.workspace().view, axis);
    return chosen ? allowedRange(axis, *chosen) : axis.fitting;
}

Interval shownRange(const Session& session, Dimension dimension) {
    return shownRange(session, axisInView(session, dimension));
}

void chooseRange(View& view, const Axis& axis, std::optional<Interval> wanted) {
    if (wanted) {
        wanted = allowedRange(axis, *wanted);
        const double misfit =
            std::abs(wanted->low - axis.fitting.low) + std::abs(wanted->high - axis.fitting.high);
        if (axis.dimension != Dimension::Value && misfit < 1e-9 * axis.fitting.size())
            wanted.reset();
    }
    if (!axis.own)
        (axis.dimension == Dimension::Time ? view.seconds : view.frequenciesHz) = wanted;
    else if (wanted)
        view.own[*axis.own] = *wanted;
    else
        view.own.erase(*axis.own);
}

void refitValues(View& view) {
    std::erase_if(view.own, [](const auto& range) {
        return range.first.second != "time" && range.first.second != "frequency";
    });
}

void showRegion(Session& session, Interval seconds, std::optional<Interval> frequenciesHz) {
    session.edit([&](Workspace& workspace) {
        chooseRange(workspace.view, axisInView(session, Dimension::Time), zoomed(seconds, 1.25, 0.5));
        if (frequenciesHz)
            chooseRange(workspace.view, axisInView(session, Dimension::Frequency),
                        zoomed(*frequenciesHz, 2, 0.5));
    });
}

void selectTime(Session& session, Interval seconds) {
    const ChannelPointer channel = session.activeChannel();
    if (!channel)
        return;
    const double rateHz = channel->rateOrOne();
    Interval bounds = axisInView(session, Dimension::Time).bounds;
    widen(bounds, durationOf(*channel));
    const auto sampleAt = [&](double time) {
        return std::round(std::clamp(time, bounds.low, bounds.high) * rateHz);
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

QString formatSpan(const Session& session, const Axis& axis, double span) {
    const double step = axis.step > 0 ? axis.step : shownRange(session, axis).size() / 1000;
    const QString unit = toQString(axis.meaning.unit);
    return unit.endsWith("sample") || unit == "samples" ? formatFixed(span, decimalsFor(step)) + ' ' + unit
                                                        : formatToStep(span, unit, step);
}

QString formatPlace(const Session& session, const Axis& axis, double place) {
    return formatSpan(session, axis, place + axis.origin);
}

} // namespace sidelobe::ui
