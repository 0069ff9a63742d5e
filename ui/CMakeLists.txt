sidelobe_library(ui PUBLIC sl_audio sl_live sl_project sl_diagnostics Qt6::Widgets QCustomPlotQt6::QCustomPlotQt6)
sidelobe_embed_fonts(sl_ui)
sidelobe_embed_benchmarks(sl_ui)
sidelobe_embed_manual(sl_ui)
set_target_properties(sl_ui PROPERTIES AUTOMOC ON)
target_precompile_headers(sl_ui PRIVATE <QtWidgets> <qcustomplot.h> <filesystem> <span> <stop_token>)
# The loops over samples and cells are in core, so this code is compiled for a quick build.
target_compile_options(sl_ui PRIVATE $<$<CONFIG:Release>:-O1>)
