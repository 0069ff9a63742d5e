#include "ui/panels/batch/summary_table.h"

#include "core/project/batch/outliers.h"
#include "core/project/batch/report_parts.h"
#include "ui/format.h"
#include "ui/theme.h"

#include <QHeaderView>
#include <QSortFilterProxyModel>

namespace sidelobe::ui {
namespace {

enum Leading { File, ChannelName, Verdict, LeadingColumns };
constexpr int sortRole = Qt::UserRole;

} // namespace

class SummaryTable::Model : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void setSummary(std::shared_ptr<const Summary> summary) {
        beginResetModel();
        summary_ = std::move(summary);
        endResetModel();
    }

    const SummaryRow& row(int index) const { return summary_->rows.at(index); }
    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : int(summary_->rows.size());
    }
    int columnCount(const QModelIndex& /*parent*/) const override { return messageColumn() + 1; }

    QVariant headerData(int column, Qt::Orientation /*orientation*/, int role) const override {
        if (role == Qt::TextAlignmentRole)
            return alignmentOf(column);
        if (role != Qt::DisplayRole)
            return {};
        if (isNumber(column))
            return toQString(summary_->columns[column - LeadingColumns].label);
        return column == messageColumn() ? "Message" : std::array{"File", "Channel", "Status"}.at(column);
    }

    QVariant data(const QModelIndex& index, int role) const override {
        const SummaryRow& shown = row(index.row());
        const int column = index.column();
        switch (role) {
        case Qt::DisplayRole: return textOf(shown, column);
        case Qt::ToolTipRole: return plainToolTip(textOf(shown, column));
        case Qt::TextAlignmentRole: return alignmentOf(column);
        case Qt::ForegroundRole:
            if (column != Verdict || (shown.status == Status::Ok && !shown.outlier))
                return {};
            return shown.status != Status::Ok ? theme().error : theme().warning;
        case sortRole:
            if (isNumber(column))
                return std::fmax(shown.value(column - LeadingColumns), -HUGE_VAL);
            if (column == File)
                return shown.file;
            return column == Verdict ? -2 * int(shown.status) - (shown.outlier ? 1 : 0)
                                     : QVariant(textOf(shown, column));
        default: return {};
        }
    }

private:
    int messageColumn() const { return LeadingColumns + int(summary_->columns.size()); }
    bool isNumber(int column) const { return column >= LeadingColumns && column < messageColumn(); }

    int alignmentOf(int column) const {
        return int((isNumber(column) ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
    }

    QString textOf(const SummaryRow& shown, int column) const {
        const ChannelKind& kind = summary_->kinds[shown.kind];
        if (isNumber(column)) {
            const double value = shown.value(column - LeadingColumns);
            const QString unit = toQString(kind.units[column - LeadingColumns]);
            if (std::isnan(value))
                return {};
            return unit.startsWith("dB") ? formatDecibels(value, unit)
                                         : formatSi(value, unit, unit == "Hz" && value > 1e5 ? 9 : 5);
        }
        switch (column) {
        case File: return toQString(summary_->files[shown.file].name);
        case ChannelName: return toQString(kind.name);
        case Verdict:
            if (shown.status == Status::Ok && shown.outlier)
                return "outlier";
            return toQString(statusCell(shown.status, shown.tested).text) +
                   (shown.outlier ? ", outlier" : "");
        default: return toQString(fullMessage(*summary_, shown));
        }
    }

    std::shared_ptr<const Summary> summary_ = std::make_shared<const Summary>();
};

SummaryTable::SummaryTable(const std::function<void(uint32_t)>& point,
                           const std::function<void(uint32_t)>& open)
    : model_(new Model(this)) {
    auto* sorted = new QSortFilterProxyModel(this);
    sorted->setSourceModel(model_);
    sorted->setSortRole(sortRole);
    setModel(sorted);
    setObjectName("batchTable");
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setTextElideMode(Qt::ElideMiddle);
    setSortingEnabled(true);
    sortByColumn(Verdict, Qt::AscendingOrder);
    setFrameShape(QFrame::NoFrame);
    setMouseTracking(true);
    const auto withRow = [sorted](const std::function<void(uint32_t)>& call) {
        return [sorted, call](const QModelIndex& index) {
            if (index.isValid())
                call(uint32_t(sorted->mapToSource(index).row()));
        };
    };
    connect(this, &QTreeView::entered, this, withRow(point));
    connect(selectionModel(), &QItemSelectionModel::currentRowChanged, this, withRow(point));
    connect(this, &QTreeView::clicked, this, withRow(open));
    connect(this, &QTreeView::activated, this, withRow(open));
}

void SummaryTable::setSummary(std::shared_ptr<const Summary> summary) {
    model_->setSummary(std::move(summary));
    for (int column = 0; column < header()->count(); ++column) {
        resizeColumnToContents(column);
        setColumnWidth(column, std::min(columnWidth(column) + 12, 360));
    }
}

} // namespace sidelobe::ui
