#include "ui/panels/batch/batch_plot_view.h"

#include "ui/format.h"
#include "ui/panels/batch/batch_form.h"
#include "ui/panels/panels.h"
#include "ui/panes/figure_view.h"

#include <QComboBox>
#include <QVBoxLayout>

namespace sidelobe::ui {
namespace {

/// The first entries of the list of plots. The columns follow.
enum Leading { Spectra, LevelMap, DeviationMap, LeadingPlots };

QComboBox* comboBox(const QString& name, const QString& help) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->setAccessibleName(help);
    box->setToolTip(help);
    box->setMaxVisibleItems(20);
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->setMaximumWidth(320);
    return box;
}

} // namespace

BatchPlotView::BatchPlotView(Session& session, std::function<void(uint32_t)> open)
    : session_(session), kinds_(comboBox("batchChannel", "The channel that is drawn")),
      plots_(comboBox("batchPlot", "What is drawn")),
      against_(comboBox("batchAgainst", "What it is drawn against")), view_(new FigureView("batchFigure")),
      runner_(session.jobs(), {}) {
    against_->addItems({"against file", "against date"});
    auto* row = new QHBoxLayout;
    for (QWidget* box : {plots_, against_, kinds_})
        row->addWidget(box);
    row->addStretch();
    row->addWidget(plainLabel("A click on a file, here or in the table, opens it.", "faint"));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 4);
    column->addLayout(row);
    column->addWidget(view_, 1);

    for (const QComboBox* box : {plots_, against_, kinds_}) {
        connect(box, &QComboBox::activated, this, [this] {
            editBatch(session_, [this](BatchSetup& setup) {
                setup.plot = plots_->currentData().toString().toStdString();
                setup.byDate = against_->currentIndex() == 1;
            });
            redraw();
        });
    }
    connect(view_, &FigureView::readOut, &session, &Session::readOut);
    connect(view_, &FigureView::clicked, this, [this, open = std::move(open)](QPointF place, QSizeF pixel) {
        if (const std::optional<uint32_t> found =
                plot_.rowAt(place.x(), place.y(), pixel.width(), pixel.height()))
            open(*found);
    });
}

void BatchPlotView::setSummary(std::shared_ptr<const Summary> summary, const Path& folder) {
    summary_ = std::move(summary);
    folder_ = folder;
    chosen_.reset();
    plot_ = {};
    view_->setFigure({});
    kinds_->clear();
    for (const ChannelKind& kind : summary_->kinds)
        if (!kind.name.empty())
            kinds_->addItem(toQString(kind.name), int(&kind - summary_->kinds.data()));
    // It starts on a channel in which something stands out.
    if (const auto odd = std::ranges::find_if(summary_->rows, &SummaryRow::outlier);
        odd != summary_->rows.end())
        kinds_->setCurrentIndex(std::max(0, kinds_->findData(int(odd->kind))));
    kinds_->setVisible(kinds_->count() > 1);
    plots_->clear();
    plots_->addItem("Spectra, overlaid", "spectra");
    plots_->addItem("Map of levels", "map");
    plots_->addItem("Map of deviations", "deviations");
    for (const SummaryColumn& column : summary_->columns)
        plots_->addItem(toQString(column.label), toQString(column.key));
    const BatchSetup setup = session_.workspace().batch.value_or(BatchSetup());
    plots_->setCurrentIndex(std::max(0, plots_->findData(toQString(setup.plot))));
    against_->setCurrentIndex(setup.byDate ? 1 : 0);
    redraw();
}

void BatchPlotView::choose(uint32_t row) {
    const int kind = kinds_->findData(int(summary_->rows.at(row).kind));
    if (kind < 0 || std::exchange(chosen_, row) == row)
        return;
    // That map reads every file's spectrum.
    if (kind == kinds_->currentIndex() && plots_->currentIndex() == LevelMap)
        return;
    kinds_->setCurrentIndex(kind);
    redraw();
}

void BatchPlotView::redraw() {
    against_->setVisible(plots_->currentIndex() >= LeadingPlots);
    if (kinds_->count() == 0) {
        runner_.stop();
        return;
    }
    const auto place = size_t(kinds_->currentData().toInt());
    const auto draw = [summary = summary_, folder = folder_, place, plot = plots_->currentIndex(),
                       chosen = chosen_ && summary_->rows[*chosen_].kind == place ? chosen_ : std::nullopt,
                       against = Against(against_->currentIndex())](const Control& control) {
        const ChannelKind& kind = summary->kinds[place];
        if (plot >= LeadingPlots)
            return trendPlot(*summary, kind, size_t(plot - LeadingPlots), against, chosen);
        if (plot == Spectra)
            return spectraPlot(*summary, kind, folder, chosen, control);
        return mapPlot(*summary, kind, folder, plot == LevelMap ? MapOf::Levels : MapOf::Deviation, chosen,
                       control);
    };
    runner_.start(draw, [this](BatchPlot plot) {
        plot_ = std::move(plot);
        view_->setFigure({.panes = {plot_.pane}});
    });
}

} // namespace sidelobe::ui
