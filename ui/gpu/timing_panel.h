#pragma once

#include "ui/gpu/stage_chart.h"
#include "ui/session/session.h"

namespace sidelobe {
struct Comparison;
}

namespace sidelobe::ui {

class ComparePanel;
class Table;

/// The latest jobs, and how long each took by stage. The same job on the other back end joins its entry.
class TimingPanel : public QWidget {
public:
    TimingPanel(Session& session, ComparePanel& compare);

    QSize sizeHint() const override { return {600, 185}; }

private:
    /// What makes two jobs the same work.
    struct Work {
        QString title;
        Channel channel;
        AnalysisSettings settings;
        int64_t samples = 0;
        bool operator==(const Work&) const = default;
    };
    struct Entry {
        Work work;
        std::vector<Run> runs; ///< the CPU, the GPU, and perhaps the GPU again
    };

    void addLastReport();
    void addComparison(const Comparison& comparison);
    void add(Entry entry);
    QString cell(int row, int column) const;

    Session& session_;
    std::deque<Entry> entries_; ///< newest first
    Table* table_;
    StageChart* chart_;
};

} // namespace sidelobe::ui
