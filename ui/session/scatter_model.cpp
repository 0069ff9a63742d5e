#include "ui/session/scatter_model.h"

#include "core/view/scatter.h"
#include "ui/session/live.h"
#include "ui/session/navigation.h"

namespace sidelobe::ui {

ScatterModel::ScatterModel(Session& session, Pane pane)
    : PaneModel(session, std::move(pane)), runner_(session, "Reading", "X against Y") {
    connect(&session, &Session::resumed, this, &ScatterModel::update);
}

void ScatterModel::update() {
    const bool complex = lead() != nullptr && lead()->channel->source.complex;
    std::vector<ShownChannel> pair = complex ? std::vector{*lead(), *lead()} : channels();
    pair.resize(std::min<size_t>(pair.size(), 2));
    std::vector<Side> sides;
    QString problem;
    try {
        if (!pair.empty()) {
            const auto [x, y] = pairedRanges(
                *pair[0].channel, pair.size() < 2 ? nullptr : pair[1].channel.get(),
                pair.back().startSeconds - pair[0].startSeconds, session().measuredRange(pair[0].place));
            sides = {{pair[0].channel, x}, {pair[1].channel, y}};
        }
    } catch (const Error& error) {
        problem = messageOf(error);
    }
    // While the view scrolls, each picture is let finish, and stays until the next.
    const bool scrolls = session().live().isScrolling() && !sides.empty();
    if (scrolls && runner_.active())
        return;
    const bool isNew = sides != sides_ || problem != problem_;
    if (isNew) {
        sides_ = sides;
        problem_ = problem;
        if (!scrolls)
            plot_ = {};
        runner_.stop();
        runner_.clearHalt();
        emit changed();
    }
    if (sides.empty() || (plot_.image && !isNew))
        return;

    const auto axisOf = [&](size_t side) {
        return PlotAxis{complex ? std::array{"I", "Q"}[side] : pair[side].name,
                        amplitudeUnit(*pair[side].channel).toStdString()};
    };
    runner_.make(
        [sides, x = axisOf(0), y = axisOf(1)](const Control& control) {
            return PlotPane{.x = x,
                            .y = y,
                            .image = scatterOf(*sides[0].channel, sides[0].range.first, *sides[1].channel,
                                               sides[1].range.first, sides[0].range.count(), control)};
        },
        [this](PlotPane plot) {
            plot_ = std::move(plot);
            emit changed();
        });
}

} // namespace sidelobe::ui
