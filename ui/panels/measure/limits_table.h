#pragma once

#include "ui/panels/table.h"

namespace sidelobe::ui {

/// The table of a measurement's limits. In a narrow pane its names and verdicts wrap, so that both are whole.
class LimitsTable : public Table {
public:
    enum LimitColumn { Label, Min, Max, Judged };

    LimitsTable();

    void setLimits(Rows rows);
    /// The width at which nothing wraps.
    int unwrappedWidth() const;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Widths {
        int least = 0; ///< of the longest word
        int whole = 0; ///< of the longest text
    };

    Widths widthsOf(int column) const;
    void fitColumns();
};

} // namespace sidelobe::ui
