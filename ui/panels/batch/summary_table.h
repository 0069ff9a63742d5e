#pragma once

#include "core/project/batch/summary.h"

#include <QTreeView>

namespace sidelobe::ui {

/// A batch's rows, sorted by a click on a header.
class SummaryTable : public QTreeView {
public:
    /// `open` is called for a row on a double click or Enter.
    explicit SummaryTable(std::function<void(const SummaryRow&)> open);

    void setSummary(std::shared_ptr<const Summary> summary);

private:
    class Model;
    Model* model_;
};

} // namespace sidelobe::ui
