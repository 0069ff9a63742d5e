#include "ui/panels/measure/measure_panel.h"

#include "core/present/presentation.h"
#include "ui/dialogs/widgets.h"
#include "ui/format.h"
#include "ui/panels/measure/request_form.h"
#include "ui/panels/measure/result_marks.h"
#include "ui/panels/measure/result_tables.h"
#include "ui/panels/panels.h"
#include "ui/panes/navigable_plot.h"
#include "ui/render/pane.h"
#include "ui/shell/main_window.h"

namespace sidelobe::ui {
namespace {

QPushButton* menuButton(const QString& name, const QString& text, QMenu* menu) {
    QPushButton* button = pushButton(name, text, [] {});
    button->setFixedHeight(22);
    QObject::connect(button, &QPushButton::clicked, menu,
                     [button, menu] { menu->popup(button->mapToGlobal(button->rect().bottomLeft())); });
    return button;
}

QString verdictSuffix(const Outcome& outcome) {
    if (!outcome.problem.isEmpty())
        return ": no result";
    return outcome.result ? toQString(verdictSuffix(*outcome.result)) : QString();
}

} // namespace

MeasurePanel::MeasurePanel(MainWindow& window, QMenu* addMenu, QMenu* exportMenu)
    : window_(window), session_(window.session()), model_(new MeasureModel(session_, this)),
      tabs_(new QTabBar), notice_(new Notice("resultNotice")), columns_(new QSplitter),
      formArea_(new QScrollArea), tables_(new ResultTables(session_)), plotArea_(new QWidget),
      facts_(plainLabel({}, "faint")) {
    setObjectName("measurePanel");
    setProperty("wantsRoom", true);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    tabs_->setObjectName("measurementTabs");
    tabs_->setExpanding(false);
    tabs_->setDrawBase(false);
    formArea_->setWidgetResizable(true);
    formArea_->setFrameShape(QFrame::NoFrame);
    formArea_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    (new QVBoxLayout(plotArea_))->setContentsMargins({});
    for (QWidget* column : std::initializer_list<QWidget*>{formArea_, tables_, plotArea_})
        columns_->addWidget(column);
    columns_->setHandleWidth(1);
    columns_->setSizes({1900, 4300, 3800});
    facts_->setObjectName("resultFacts");
    facts_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);

    const auto remove = [this] {
        if (request())
            session_.edit([this](Workspace& workspace) {
                workspace.settings.measurements.erase(workspace.settings.measurements.begin() +
                                                      tabs_->currentIndex());
            });
    };
    QPushButton* removeButton = pushButton("removeMeasurement", "Remove", remove);
    removeButton->setFixedHeight(22);
    auto* top = new QHBoxLayout;
    top->setSpacing(6);
    top->addWidget(menuButton("addMeasurement", "Add…", addMenu));
    top->addWidget(tabs_, 1);
    top->addWidget(removeButton);
    top->addWidget(menuButton("exportResult", "Export…", exportMenu));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 3, 8, 3);
    layout->setSpacing(3);
    layout->addLayout(top);
    layout->addWidget(columns_, 1);
    layout->addWidget(notice_);
    layout->addWidget(facts_);

    for (const auto& [plot, draw] : {std::pair{window.spectrumPlot(), &drawBandMarks},
                                     std::pair{window.spectrogramPlot(), &drawEventMarks}})
        plot->addPainter("main", [panel = QPointer(this), plot = plot, draw = draw](QPainter& painter) {
            if (panel && panel->isVisible() && panel->result_)
                draw(painter, *plot, *panel->result_);
        });
    connect(model_, &MeasureModel::changed, this, &MeasurePanel::refresh);
    connect(tabs_, &QTabBar::currentChanged, this, &MeasurePanel::watch);
    refresh();
}

void MeasurePanel::add(const std::vector<MeasurementRequest>& requests) {
    const std::vector<MeasurementRequest>& held = model_->requests();
    session_.edit([&](Workspace& workspace) {
        for (const MeasurementRequest& request : requests)
            if (std::ranges::count(held, request) == 0)
                workspace.settings.measurements.push_back(request);
    });
    tabs_->setCurrentIndex(int(std::ranges::find(held, requests.front()) - held.begin()));
    window_.tabs()->setCurrentWidget(this);
}

const MeasurementRequest* MeasurePanel::request() const {
    const auto index = size_t(tabs_->currentIndex());
    return index < model_->requests().size() ? &model_->requests()[index] : nullptr;
}

std::string MeasurePanel::tableKey() const {
    return tables_->currentKey();
}

void MeasurePanel::watch() {
    model_->watch(isVisible() ? std::optional<size_t>(std::max(tabs_->currentIndex(), 0)) : std::nullopt);
    window_.spectrumPlot()->redraw();
    window_.spectrogramPlot()->redraw();
}

void MeasurePanel::refresh() {
    refreshTabs();
    const Measurement* measurement = request() ? findMeasurement(request()->name) : nullptr;
    const Outcome outcome = model_->outcome(size_t(tabs_->currentIndex()));
    const bool moved = formOf_.second != tabs_->currentIndex();
    refreshForm(measurement);
    refreshNotice(outcome, measurement);
    if (std::exchange(result_, outcome.result) == outcome.result && !moved)
        return;
    tables_->display(result_, size_t(tabs_->currentIndex()));
    refreshPlot();
    window_.spectrumPlot()->redraw();
    window_.spectrogramPlot()->redraw();
    window_.refreshCommands();
}

void MeasurePanel::refreshTabs() {
    const QSignalBlocker blocker(tabs_);
    const std::vector<MeasurementRequest>& requests = model_->requests();
    while (tabs_->count() > std::ssize(requests))
        tabs_->removeTab(tabs_->count() - 1);
    for (int index = 0; index < std::ssize(requests); ++index) {
        const Measurement* measurement = findMeasurement(requests[index].name);
        const QString text =
            toQString(measurement ? measurement->title : "Unknown") + verdictSuffix(model_->outcome(index));
        if (index == tabs_->count())
            tabs_->addTab(text);
        else if (tabs_->tabText(index) != text)
            tabs_->setTabText(index, text);
    }
    // Qt keeps the size of a bar that got its tabs while it was hidden.
    tabs_->updateGeometry();
}

void MeasurePanel::refreshForm(const Measurement* measurement) {
    if (const std::pair wanted{measurement, tabs_->currentIndex()};
        std::exchange(formOf_, wanted) != wanted) {
        // The old form may be the one whose edit led here.
        if (QWidget* old = formArea_->takeWidget())
            old->deleteLater();
        form_ = measurement ? makeRequestForm(session_, *measurement, size_t(wanted.second)) : nullptr;
        if (form_)
            formArea_->setWidget(form_);
    }
    if (form_)
        form_->refresh();
    tables_->setVisible(measurement != nullptr);
}

void MeasurePanel::refreshNotice(const Outcome& outcome, const Measurement* measurement) {
    using Tone = Notice::Tone;
    QStringList lines;
    Tone tone = Tone::Neutral;
    if (const MeasurementResult* result = outcome.result.get()) {
        const std::optional<Judgement> judgement = judgementOf(result->verdicts);
        for (const Verdict& verdict : result->verdicts)
            if (!verdict.passed() || result->verdicts.size() == 1)
                lines << toQString(verdictText(verdict)) + '.';
        if (result->verdicts.size() > 1 && judgement == Judgement::Pass)
            lines << QString("PASS: all %1 limits are met.").arg(result->verdicts.size());
        for (const auto* texts : {&result->report.warnings, &result->notes})
            for (const std::string& text : *texts)
                if (!lines.join(' ').contains(toQString(text)))
                    lines << toQString(text);
        tone = judgement == Judgement::Fail       ? Tone::Error
               : !result->report.warnings.empty() ? Tone::Warning
               : judgement == Judgement::Pass     ? Tone::Good
                                                  : Tone::Neutral;
    } else if (!outcome.problem.isEmpty()) {
        lines << outcome.problem;
        tone = Tone::Warning;
    }
    notice_->say(tone, measurement ? inFormWords(lines.join(' '), *measurement) : lines.join(' '));
    facts_->setText(outcome.result ? toQString(summaryText(*outcome.result))
                    : !request()
                        ? "Add a measurement here, or from the Measure menu. It follows the selection."
                    : outcome.problem.isEmpty() ? "Measuring…"
                                                : "");
}

void MeasurePanel::refreshPlot() {
    if (plot_) {
        plot_->hide();
        std::exchange(plot_, nullptr)->deleteLater();
    }
    const PlotPane pane = result_ ? paneOf(*result_) : PlotPane();
    if (pane.traces.empty())
        return;
    plot_ = makePanePlot(pane, plotArea_->width());
    plot_->setObjectName("resultPlot");
    plot_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    plotArea_->layout()->addWidget(plot_);
}

} // namespace sidelobe::ui
