// What a box round a signal offers to measure.

#include "core/project/arranging.h"
#include "ui/format.h"
#include "ui/panels/measure/measure_menus.h"
#include "ui/panels/measure/request_form.h"
#include "ui/panes/pane_view.h"
#include "ui/shell/main_window.h"
#include "ui/shell/page_bar.h"

#include <QMenu>

namespace sidelobe::ui {
namespace {

/// A new box moves a measurement of that kind that holds no limit, so that trying boxes piles up no pages.
void measure(MainWindow& window, const Analysis& analysis, std::optional<Interval> bandHz, PaneKind drawnIn) {
    Session& session = window.session();
    if (!session.activeChannel())
        return;
    Request request = suggestedRequest(session, analysis);
    const Parameters ofBand =
        bandHz ? valuesForBand(*session.activeChannel(), analysis.parameters, *bandHz) : Parameters();
    session.setTool(Tool::Pan);
    session.edit([&](Workspace& workspace) {
        std::vector<Request>& held = workspace.settings.measurements;
        const auto known = std::ranges::find_if(held, [&](const Request& other) {
            return other.name == analysis.name && other.limits.empty() &&
                   !other.parameters.contains("channel");
        });
        const bool isNew = known == held.end();
        Request& own = isNew ? request : *known;
        // A grid that was set by hand is for the earlier box.
        if (own.parameters.erase("symbol-edge") > 0)
            own.parameters.erase("symbol-rate");
        for (const auto& [name, value] : ofBand)
            own.parameters[name] = value;
        showMeasurement(workspace, Request(own));
        // The new page begins with what the box was drawn in.
        Arrangement& arrangement = workspace.settings.arrangement;
        if (std::vector<Layout>& parts = arrangement.pages[workspace.focus.page].layout.parts;
            isNew && parts.size() == 2 && drawnIn == PaneKind::Spectrogram) {
            arrangement.pane(parts[0].pane)->kind = drawnIn;
            parts[0].share = std::max(parts[0].share, 2.0);
        }
    });
    window.pageBar().turnTo(session.workspace().focus.page);
}

void offer(MainWindow& window, std::optional<Interval> bandHz) {
    auto* menu = new QMenu(&window);
    menu->setObjectName("boxMenu");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->setToolTipsVisible(true);
    QMenu* const others = bandHz ? new QMenu("All frequencies of this time", menu) : menu;
    const PaneKind drawnIn = window.currentPane().pane().kind;
    std::vector<const Analysis*> analyses;
    for (const Analysis& analysis : analysisTable())
        analyses.push_back(&analysis);
    std::ranges::sort(analyses, {}, &Analysis::title);
    for (const Analysis* analysis : analyses) {
        const bool takesBand = std::ranges::any_of(analysis->parameters, [](const Parameter& parameter) {
            return parameter.suggestion != Parameter::Suggestion::None;
        });
        QAction* action =
            (takesBand ? menu : others)
                ->addAction(toQString(analysis->title), &window, [&window, analysis, bandHz, drawnIn] {
                    measure(window, *analysis, bandHz, drawnIn);
                });
        action->setObjectName("box-" + toQString(analysis->name));
        action->setToolTip(toQString(analysis->summary));
    }
    if (others != menu) {
        menu->addSeparator();
        menu->addMenu(others);
    }
    menu->popup(QCursor::pos());
}

} // namespace

void addBoxMenu(MainWindow& window) {
    QObject::connect(&window.session(), &Session::boxed, &window,
                     [&window](std::optional<Interval> bandHz) { offer(window, bandHz); });
}

} // namespace sidelobe::ui
