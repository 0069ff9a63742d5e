#pragma once

#include "ui/diagnostics/stage_chart.h"
#include "ui/session/session.h"

namespace sidelobe {
struct Comparison;
}

namespace sidelobe::ui {

class ComparePanel;
class Table;

/// The latest jobs, and how long each took by stage. A job that is run again takes the place of its entry, so
/// that moving about does not flood the list, and the same job on the other back end joins it.
class TimingPanel : public QWidget {
public:
    TimingPanel(Session& session, ComparePanel& compare);

    QSize sizeHint() const override { return {600, 185}; }

private:
    /// What makes two jobs the same work.
    struct Work {
        QString name;
        QString subject;
        std::optional<ChannelRef> active;
        AnalysisSettings settings;
        bool operator==(const Work&) const = default;
    };
    struct Entry {
        Work work;
        std::vector<Run> runs; ///< the CPU, the GPU, and perhaps the GPU again
        int count = 1;         ///< how often it has run
    };

    void addJob(const JobLabel& label, const JobReport& report);
    void addComparison(const Comparison& comparison);
    void add(Entry entry);
    QString cell(int row, int column) const;

    Session& session_;
    std::deque<Entry> entries_; ///< newest first
    Table* table_;
    StageChart* chart_;
};

} // namespace sidelobe::ui
