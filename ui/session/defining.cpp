#include "ui/session/defining.h"

#include "core/base/round_step.h"
#include "core/view/channel_view.h"
#include "ui/session/navigation.h"

namespace sidelobe::ui {
namespace {

void showWhenReady(Session& session, int id, std::function<void()> then) {
    auto* waiter = new QObject(&session);
    const auto look = [&session, id, then = std::move(then), waiter] {
        const bool ready = session.library().recording(id) != nullptr;
        if (!ready && session.workspace().contains(id) && session.library().problem(id).isEmpty())
            return;
        QObject::disconnect(&session, nullptr, waiter, nullptr);
        waiter->deleteLater();
        if (ready)
            session.activate({id});
        if (ready && then)
            then();
    };
    QObject::connect(&session, &Session::changed, waiter, look);
    look();
}

/// Without the digits that a drag cannot mean.
std::string edgeText(double frequencyHz, Interval band, Interval bounds) {
    const double step = powerOfTenBelow(band.size() / 50);
    const double rounded = std::clamp(std::round(frequencyHz / step) * step + 0.0, bounds.low, bounds.high);
    return QString::number(rounded, 'g', 15).toStdString();
}

} // namespace

int defineAndShow(Session& session, std::optional<int> id, const std::string& name,
                  const std::string& expression, const std::string& unit, std::function<void()> then) {
    session.edit([&](Workspace& workspace) {
        id = define(workspace, session.library().recordings(), id, name, expression);
        workspace.derivedChannel(*id)->unit = unit;
        if (workspace.active == ChannelRef{*id} && activeDerived(session)->expression != expression)
            refitValues(workspace.view);
    });
    showWhenReady(session, *id, std::move(then));
    return *id;
}

std::string expressionNameOf(const Session& session, ChannelRef channel) {
    if (const DerivedChannel* derived = session.workspace().derivedChannel(channel.file))
        return derived->name;
    const std::vector<NamedInput> offer = namesOnOffer(session.workspace(), session.library().recordings());
    return std::ranges::find(offer, channel, &NamedInput::channel)->name;
}

void extractBand(Session& session, Interval frequenciesHz, std::optional<Interval> seconds) {
    const ChannelPointer source = session.activeChannel();
    if (!source)
        return;
    // Overlays may widen the axis beyond the channel's own band.
    const Interval bounds = bandOf(*source);
    if (frequenciesHz.high <= bounds.low || frequenciesHz.low >= bounds.high)
        return;
    const std::string expression = "zoom(" + expressionNameOf(session, *session.workspace().active) + ", " +
                                   edgeText(frequenciesHz.low, frequenciesHz, bounds) + ", " +
                                   edgeText(frequenciesHz.high, frequenciesHz, bounds) + ")";
    const auto select = [&session, source, seconds] {
        if (!seconds)
            return;
        // Without a rate, time is in samples, of which the band has fewer.
        const double scale =
            source->rateHz ? 1 : durationOf(*session.activeChannel()).size() / durationOf(*source).size();
        selectTime(session, {seconds->low * scale, seconds->high * scale});
    };
    defineAndShow(session, {}, unusedName(session.workspace(), session.library().recordings(), "zoomed"),
                  expression, {}, select);
}

} // namespace sidelobe::ui
