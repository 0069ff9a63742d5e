#include "ui/session/scatter_model.h"

#include "core/view/scatter.h"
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
    if (pair.size() < 2 || pair[0].channel->source.complex != complex ||
        pair[1].channel->source.complex != complex) {
        problem = "Choose two real channels, or one with I and Q";
    } else if (pair[0].channel->rateHz != pair[1].channel->rateHz) {
        problem = "The two channels have different rates";
    } else {
        // Samples that were taken at the same time go together.
        const int64_t later =
            std::llround((pair[1].startSeconds - pair[0].startSeconds) * pair[0].channel->rateOrOne());
        const SampleRange selected = session().selectedRange(pair[0].place);
        const SampleRange shared{std::max(selected.first, later),
                                 std::min(selected.end, later + pair[1].channel->sampleCount())};
        if (shared.count() > 0)
            sides = {{pair[0].channel, shared},
                     {pair[1].channel, {shared.first - later, shared.end - later}}};
        else
            problem = "The two channels share no selected time";
    }
    if (sides != sides_ || problem != problem_) {
        sides_ = sides;
        problem_ = problem;
        plot_ = {};
        runner_.stop();
        runner_.clearHalt();
        emit changed();
    }
    if (sides.empty() || plot_.image)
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
