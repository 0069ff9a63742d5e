#include "ui/diagnostics/gpu_pages.h"

#include "ui/diagnostics/bench_page.h"
#include "ui/diagnostics/compare_panel.h"
#include "ui/diagnostics/device_page.h"
#include "ui/diagnostics/timing_panel.h"
#include "ui/panes/pane_view.h"
#include "ui/shell/main_window.h"
#include "ui/shell/page_bar.h"

#include <QMenu>
#include <QTabWidget>
#include <QToolBar>

namespace sidelobe::ui {
namespace {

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
    window.tabs()->addTab(timing, "Timing");
    window.pageBar().addOwnPage("CPU vs GPU", compare);

    QMenu* const tools = window.menu(Menu::Tools);
    const auto runComparison = [&window, compare] {
        if (window.showsPanes())
            window.currentPane().makeCurrent();
        window.pageBar().showOwnPage(compare);
        compare->run();
    };
    window.toolBar()->addSeparator();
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
