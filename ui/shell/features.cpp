#include "ui/diagnostics/gpu_pages.h"
#include "ui/dialogs/report_dialog.h"
#include "ui/live/live_bar.h"
#include "ui/panels/batch/batch_page.h"
#include "ui/panels/calculator/calculator_panel.h"
#include "ui/panels/measure/baselines.h"
#include "ui/panels/measure/measure_menus.h"
#include "ui/shell/commands/exchange.h"
#include "ui/shell/main_window.h"

namespace sidelobe::ui {

void installFeatures(MainWindow& window) {
    addImporting(window);
    addRecentFiles(window);
    addExamples(window);
    addExporting(window);
    addPlayback(window);
    addChannelCommands(window);
    addCalculator(window);
    addMeasurements(window);

    addBaselines(window);
    addReports(window);
    addBatch(window);
    addGpuPages(window);
    addLive(window);
    addPalette(window);
}

} // namespace sidelobe::ui
