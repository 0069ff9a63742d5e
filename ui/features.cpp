#include "ui/batch/batch_dialog.h"
#include "ui/calculator/calculator_panel.h"
#include "ui/cross/cross_panel.h"
#include "ui/exchange/exchange.h"
#include "ui/gpu/gpu_pages.h"
#include "ui/measure/measure_panel.h"
#include "ui/window/main_window.h"

namespace sidelobe::ui {

void installFeatures(MainWindow& window) {
    addImporting(window);
    addRecentFiles(window);
    addExporting(window);
    addPlayback(window);
    addMeasurements(window);
    addCalculator(window);
    addCrossView(window);
    addBatch(window);
    addGpuPages(window);
}

} // namespace sidelobe::ui
