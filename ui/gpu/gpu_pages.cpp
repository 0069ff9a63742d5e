#include "ui/gpu/gpu_pages.h"

#include "ui/gpu/bench_page.h"
#include "ui/gpu/compare_panel.h"
#include "ui/gpu/device_page.h"
#include "ui/gpu/timing_panel.h"
#include "ui/window/main_window.h"

#include <QMenu>
#include <QSplitter>
#include <QTabBar>
#include <QTabWidget>
#include <QToolBar>

#include <numeric>

namespace sidelobe::ui {
namespace {

/// While one of these pages is current, the plots lend the tabs the height that its size hint asks for.
void lendRoomTo(QTabWidget* tabs, const QList<QWidget*>& pages) {
    auto* rows = qobject_cast<QSplitter*>(tabs->parentWidget());
    const auto before = std::make_shared<QList<int>>();
    QObject::connect(rows, &QSplitter::splitterMoved, tabs, [before] { before->clear(); });
    QObject::connect(tabs, &QTabWidget::currentChanged, tabs, [tabs, rows, pages, before] {
        if (!before->isEmpty())
            rows->setSizes(std::exchange(*before, {}));
        if (!pages.contains(tabs->currentWidget()))
            return;
        const int wanted = tabs->currentWidget()->sizeHint().height() + tabs->tabBar()->height();
        QList<int> sizes = rows->sizes();
        const int own = sizes.takeLast();
        const int others = std::reduce(sizes.begin(), sizes.end());
        if (own >= wanted || others <= wanted - own)
            return;
        *before = rows->sizes();
        for (int& size : sizes)
            size -= size * (wanted - own) / others;
        rows->setSizes(sizes << wanted);
    });
}

/// A command that makes the page when it is first asked for, and later brings it to the front.
template <class Page>
std::function<void()> opener(MainWindow& window) {
    return [&window, page = std::make_shared<QPointer<Page>>()] {
        if (!*page)
            *page = new Page(window.session(), &window);
        (*page)->show();
        (*page)->raise();
        (*page)->activateWindow();
    };
}

} // namespace

void addGpuPages(MainWindow& window) {
    Session& session = window.session();
    restoreGpuOptions(session);
    const std::function<void()> showDevices = opener<DevicePage>(window);
    auto* compare = new ComparePanel(session, showDevices);
    auto* timing = new TimingPanel(session, *compare);
    QTabWidget* const tabs = window.tabs();
    tabs->addTab(timing, "Timing");
    tabs->addTab(compare, "CPU vs GPU");
    lendRoomTo(tabs, {timing, compare});

    QMenu* const tools = window.menu(Menu::Tools);
    const auto runComparison = [tabs, compare] {
        tabs->setCurrentWidget(compare);
        compare->run();
    };
    window.toolBar()->addAction(window.addCommand(
        tools, {"compare", "&Compare CPU and GPU", {"Ctrl+G"}, "fact_check", runComparison, [&session] {
                    return session.activeChannel() != nullptr;
                }}));
    window.toolBar()->addAction(window.addCommand(
        tools, {"benchmark", "&Benchmark…", {"Ctrl+B"}, "speed", opener<BenchPage>(window)}));
    window.toolBar()->addAction(
        window.addCommand(tools, {"devices", "&Devices…", {"Ctrl+D"}, "memory", showDevices}));
}

} // namespace sidelobe::ui
