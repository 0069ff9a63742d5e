#pragma once

#include "core/project/batch/summary.h"

#include <QTreeView>

namespace sidelobe::ui {

/// A batch's rows, sorted by a click on a header.
class SummaryTable : public QTreeView {
public:
    /// Each is called with a place in Summary::rows: `point` for the row under the pointer or the arrow keys,
    /// and `open` on a click or Enter.
    SummaryTable(const std::function<void(uint32_t)>& point, const std::function<void(uint32_t)>& open);

    void setSummary(std::shared_ptr<const Summary> summary);

private:
    class Model;
    Model* model_;
};

} // namespace sidelobe::ui
