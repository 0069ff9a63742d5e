#include "ui/panels/channel_table.h"

#include "ui/dialogs/widgets.h"
#include "ui/format.h"
#include "ui/panels/channel_chooser.h"
#include "ui/panels/panels.h"
#include "ui/panes/navigable_plot.h"
#include "ui/session/spectrum_model.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QStyledItemDelegate>
#include <QVBoxLayout>

namespace sidelobe::ui {
namespace {

enum ColumnIndex { Name, Flags, Odd, OddAt, Rms, PeakValue, Small, Unit, Rate };

Cell cellOf(const ChannelRow& row, int column) {
    const Channel& channel = *row.shown.channel;
    const QString unit = amplitudeUnit(channel);
    switch (column) {
    case Name: return {toQString(row.shown.name)};
    case Flags: return {toQString(row.flags)};
    case Odd:
        return {std::isnan(row.odd.levelDb)
                    ? ""
                    : (row.odd.levelDb > 0 ? "+" : "") + formatFixed(row.odd.levelDb, 1) + " dB",
                row.odd.levelDb, "dB"};
    case Rms: return quantityCell(row.rms, unit, 3);
    case PeakValue: return quantityCell(row.peak, unit, 3);
    case OddAt:
        return quantityCell(row.odd.frequencyHz, channel.rateHz ? "Hz" : "cycles/sample",
                            channel.offsetHz() == 0 ? 4 : 8);
    case Unit: return {unit};
    case Rate: return quantityCell(channel.rateHz.value_or(NAN), "S/s", 8);
    default: return {};
    }
}

/// Flags and large figures come first.
bool comesBefore(const ChannelRow& one, const ChannelRow& other, int column) {
    const Cell a = cellOf(one, column);
    const Cell b = cellOf(other, column);
    const auto size = [](const Cell& cell) { return std::isnan(cell.number) ? -1 : std::abs(cell.number); };
    return column == Flags || column == Unit ? a.text > b.text : size(a) > size(b);
}

class ChannelTable : public QWidget {
public:
    explicit ChannelTable(std::shared_ptr<PaneModel> model) : model_(std::move(model)) {
        list_->setObjectName("channelTable");
        list_->setItemDelegateForColumn(Small, new SmallTrace(*this));
        list_->header()->setSectionsClickable(true);
        list_->header()->setToolTip("A click sorts by this column. “Stands out” is how far a channel's "
                                    "spectrum leaves those of the others, if by more than chance.");
        list_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        summary_->setObjectName("channelSummary");

        QLineEdit* search = list_->makeSearch([this] { list(); });
        search->setFixedWidth(100);
        setFocusProxy(list_);

        auto* top = new QHBoxLayout;
        top->setContentsMargins(28, 2, rightMargin, 2);
        top->setSpacing(10);
        top->addWidget(plainLabel("Channels", "heading"));
        top->addWidget(summary_, 1);
        top->addWidget(search);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins(2, 0, 0, 0);
        column->setSpacing(0);
        column->addLayout(top);
        column->addWidget(list_, 1);

        connect(list_->header(), &QHeaderView::sectionClicked, this, [this](int section) {
            reversed_ = section == sortedBy_ && !reversed_;
            sortedBy_ = section;
            list();
            list_->scrollToTop();
        });
        connect(model_.get(), &PaneModel::changed, this, &ChannelTable::list);
        list();
    }

private:
    class SmallTrace : public QStyledItemDelegate {
    public:
        explicit SmallTrace(ChannelTable& table) : QStyledItemDelegate(&table), table_(table) {}

        void paint(QPainter* painter, const QStyleOptionViewItem& option,
                   const QModelIndex& cell) const override {
            QStyledItemDelegate::paint(painter, option, cell);
            const Waveform& sketch = table_.rows_.at(cell.row())->sketch;
            const QRectF area = option.rect.adjusted(8, 2, -2, -3);
            const auto yOf = [&](double value) {
                return area.top() + area.height() * (sketch.extent.size() > 0
                                                         ? (sketch.extent.high - value) / sketch.extent.size()
                                                         : 0.5);
            };
            const std::vector<Interval>& pixels = sketch.pixels[0];
            const double step = area.width() / double(pixels.size());
            for (size_t pixel = 0; pixel < pixels.size(); ++pixel)
                if (const Interval values = pixels[pixel]; !std::isnan(values.low))
                    painter->fillRect(QRectF(area.left() + double(pixel) * step, yOf(values.high), step,
                                             yOf(values.low) - yOf(values.high) + 1),
                                      traceColor(crowdColor));
        }

    private:
        const ChannelTable& table_;
    };

    void list() {
        traces_ = static_cast<SpectrumModel&>(*model_).traces();
        rows_.clear();
        QMap<QString, QStringList> flagged;
        for (const ChannelRow& row : traces_->rows) {
            for (const QString& flag : toQString(row.flags).split(", ", Qt::SkipEmptyParts))
                flagged[flag] << toQString(row.shown.name);
            if (list_->matches(toQString(row.shown.name + ' ' + row.flags)))
                rows_.push_back(&row);
        }
        if (sortedBy_ != Name)
            std::ranges::stable_sort(rows_, [&](const ChannelRow* one, const ChannelRow* other) {
                return comesBefore(*one, *other, sortedBy_);
            });
        if (reversed_)
            std::ranges::reverse(rows_);

        QStringList facts;
        for (const auto& [flag, names] : flagged.asKeyValueRange())
            facts << flag + (flag.endsWith('?') ? " " : ": ") +
                         (names.size() > 2 ? QString::number(names.size()) : names.join(", "));
        summary_->setText(!traces_->current && !rows_.empty() ? "so far" : facts.join("    "));
        std::vector<ChannelChooser::Entry> entries;
        entries.reserve(rows_.size());
        for (const ChannelRow* row : rows_)
            entries.push_back({row->shown.place});
        const auto more = [this, rows = rows_, kept = traces_](int row, int column, int role) -> QVariant {
            if (role == Qt::ForegroundRole && column == Flags)
                return theme().error;
            return role == Qt::DecorationRole && column == Name
                       ? swatchOf(model_->session(), rows.at(row)->shown.place)
                       : QVariant();
        };
        list_->setEntries(std::move(entries),
                          {.count = int(rows_.size()),
                           .cell = [rows = rows_, kept = traces_](
                                       int row, int column) { return cellOf(*rows.at(row), column); },
                           .more = more});
    }

    std::shared_ptr<PaneModel> model_;
    std::shared_ptr<const Traces> traces_;
    std::vector<const ChannelRow*> rows_; ///< as they are listed
    int sortedBy_ = Name;
    bool reversed_ = false;
    QLabel* summary_ = elidingLabel("faint");
    ChannelChooser* list_ = new ChannelChooser(model_->session(), {{"Name", 60, false},
                                                                   {"Flags", 44, false},
                                                                   {"Stands out", 70},
                                                                   {"at", 60},
                                                                   {"RMS", 54},
                                                                   {"Peak", 54},
                                                                   {"", 82},
                                                                   {"Unit", 36},
                                                                   {"Rate", 60}});
};

} // namespace

QWidget* makeChannelTable(const std::shared_ptr<PaneModel>& model) {
    return new ChannelTable(model);
}

} // namespace sidelobe::ui
