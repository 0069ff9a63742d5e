#pragma once

#include <memory>

class QWidget;

namespace sidelobe::ui {

class PaneModel;

/// A row of figures and flags for each channel of a pane, whose model is a SpectrumModel.
QWidget* makeChannelTable(const std::shared_ptr<PaneModel>& model);

} // namespace sidelobe::ui
