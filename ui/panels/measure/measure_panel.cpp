#include "ui/panels/measure/measure_panel.h"

#include "core/present/result_figure.h"
#include "core/present/result_text.h"
#include "ui/dialogs/widgets.h"
#include "ui/format.h"
#include "ui/panels/measure/request_form.h"
#include "ui/panels/measure/result_marks.h"
#include "ui/panels/measure/result_tables.h"
#include "ui/panels/panels.h"
#include "ui/panes/figure_view.h"
#include "ui/panes/navigable_plot.h"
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
    return outcome.results ? toQString(sidelobe::verdictSuffix(verdictsOf(*outcome.results))) : QString();
}

/// As in the spectrum, a logarithmic axis shows only frequencies above 0.
void showLogFrequency(PlotPane& pane) {
    const auto passesZero = [](const PlotTrace& trace) { return !trace.x.empty() && trace.x.back() > 0; };
    if (pane.x.label == "Frequency" && std::ranges::any_of(pane.traces, passesZero))
        pane.x.logarithmic = true;
    if (pane.y.label.starts_with("Frequency") && pane.image && pane.image->top > 0)
        pane.y.logarithmic = true;
}

} // namespace

MeasurePanel::MeasurePanel(MainWindow& window, QMenu* addMenu, QMenu* exportMenu)
    : window_(window), session_(window.session()), model_(new MeasureModel(session_, this)),
      tabs_(new QTabBar), channels_(new QComboBox),
      swap_(pushButton("swapChannels", "Swap", [this] { swapInputs(); })),
      withTables_(new QCheckBox("Tables")), notice_(new Notice("resultNotice")), columns_(new QSplitter),
      formArea_(new QScrollArea), tables_(new ResultTables(session_)), plot_(new FigureView("resultPlot")),
      facts_(plainLabel({}, "faint")) {
    setObjectName("measurePanel");
    setProperty("wantsRoom", true);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    tabs_->setObjectName("measurementTabs");
    tabs_->setExpanding(false);
    tabs_->setDrawBase(false);
    channels_->setObjectName("resultChannel");
    channels_->setToolTip("The channel whose result is shown");
    channels_->setFixedHeight(22);
    channels_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    swap_->setToolTip("Exchanges the two channels");
    swap_->setFixedHeight(22);
    withTables_->setObjectName("resultWithTables");
    withTables_->setToolTip("Shows the readings and the limits beside the plot");
    withTables_->setChecked(true);
    formArea_->setWidgetResizable(true);
    formArea_->setFrameShape(QFrame::NoFrame);
    formArea_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    for (QWidget* column : std::initializer_list<QWidget*>{formArea_, tables_, plot_})
        columns_->addWidget(column);
    columns_->setHandleWidth(1);
    shareRoom();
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
    top->addWidget(withTables_);
    top->addWidget(channels_);
    top->addWidget(swap_);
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
    connect(channels_, &QComboBox::activated, this, &MeasurePanel::refresh);
    connect(plot_, &FigureView::readOut, this, &MeasurePanel::refreshFacts);
    connect(withTables_, &QCheckBox::toggled, this, &MeasurePanel::shareRoom);
    connect(tabs_, &QTabBar::currentChanged, this, &MeasurePanel::watch);
    refresh();
}

void MeasurePanel::add(const std::vector<Request>& requests) {
    const std::vector<Request>& held = model_->requests();
    session_.edit([&](Workspace& workspace) {
        for (const Request& request : requests)
            if (std::ranges::count(held, request) == 0)
                workspace.settings.measurements.push_back(request);
    });
    tabs_->setCurrentIndex(int(std::ranges::find(held, requests.front()) - held.begin()));
    window_.tabs()->setCurrentWidget(this);
}

const Request* MeasurePanel::request() const {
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
    const Analysis* measurement = request() ? findAnalysis(request()->name) : nullptr;
    const Outcome outcome = model_->outcome(size_t(tabs_->currentIndex()));
    const bool moved = formOf_.second != tabs_->currentIndex();
    refreshForm(measurement);
    const std::shared_ptr<const Result> earlier = std::exchange(result_, refreshChannels(outcome));
    refreshNotice(outcome, measurement);
    refreshFacts();
    swap_->setVisible(measurement != nullptr && measurement->inputs.size() > 1);
    swap_->setEnabled(result_ && result_->channelName != result_->origin.channel.name);
    const bool axisChanged =
        std::exchange(logFrequency_, session_.display().logFrequency) != session_.display().logFrequency;
    if (earlier == result_ && !moved && !axisChanged)
        return;
    tables_->display(result_, size_t(tabs_->currentIndex()));
    refreshPlot();
    window_.spectrumPlot()->redraw();
    window_.spectrogramPlot()->redraw();
    window_.refreshCommands();
}

void MeasurePanel::refreshTabs() {
    const QSignalBlocker blocker(tabs_);
    const std::vector<Request>& requests = model_->requests();
    while (tabs_->count() > std::ssize(requests))
        tabs_->removeTab(tabs_->count() - 1);
    for (int index = 0; index < std::ssize(requests); ++index) {
        const Analysis* measurement = findAnalysis(requests[index].name);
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

std::shared_ptr<const Result> MeasurePanel::refreshChannels(const Outcome& outcome) {
    const bool isNew = std::exchange(results_, outcome.results) != outcome.results;
    channels_->setVisible(results_ && results_->size() > 1);
    if (!results_)
        return nullptr;
    if (isNew) {
        // The same channel stays in view, unless another has a worse verdict.
        const QVariant shown = channels_->currentData();
        channels_->clear();
        for (const Result& result : *results_)
            channels_->addItem(toQString(result.channelName + sidelobe::verdictSuffix(result.verdicts)),
                               toQString(result.channelName));
        const auto judged = [](const Result& result) { return judgementOf(result.verdicts); };
        const auto worst = std::ranges::max_element(*results_, {}, judged);
        const int same = channels_->findData(shown);
        channels_->setCurrentIndex(
            same >= 0 && judged((*results_)[same]) == judged(*worst) ? same : int(worst - results_->begin()));
    }
    return {results_, &(*results_)[channels_->currentIndex()]};
}

void MeasurePanel::refreshForm(const Analysis* measurement) {
    QStringList channels;
    if (measurement != nullptr)
        for (const auto& [channel, word] : openChannels(session_))
            channels << toQString(word);
    if (const std::pair wanted{measurement, tabs_->currentIndex()};
        formOf_ != wanted || offered_ != channels) {
        formOf_ = wanted;
        offered_ = channels;
        // The old form may be the one whose edit led here.
        if (QWidget* old = formArea_->takeWidget())
            old->deleteLater();
        form_ =
            measurement ? makeRequestForm(session_, *measurement, size_t(wanted.second), channels) : nullptr;
        if (form_)
            formArea_->setWidget(form_);
    }
    if (form_)
        form_->refresh();
    withTables_->setVisible(measurement != nullptr);
    tables_->setVisible(measurement != nullptr && withTables_->isChecked());
}

void MeasurePanel::refreshNotice(const Outcome& outcome, const Analysis* measurement) {
    using Tone = Notice::Tone;
    QStringList lines;
    Tone tone = Tone::Neutral;
    if (const Result* result = result_.get()) {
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
}

void MeasurePanel::refreshFacts(const QString& readOut) {
    if (!request())
        facts_->setText("Add a measurement here, or from the Measure menu. It follows the selection.");
    else if (!result_)
        facts_->setText(model_->outcome(size_t(tabs_->currentIndex())).problem.isEmpty() ? "Measuring…" : "");
    else if (!readOut.isEmpty())
        facts_->setText(readOut);
    else
        facts_->setText(toQString(result_->title + ", " + result_->subject + ": " + summaryText(*result_)));
}

void MeasurePanel::refreshPlot() {
    Figure figure{.panes = result_ ? panesOf(*result_) : std::vector<PlotPane>()};
    if (logFrequency_)
        std::ranges::for_each(figure.panes, showLogFrequency);
    // Several panes need the room of the tables.
    const bool several = figure.panes.size() > 1;
    if (result_ && (std::exchange(severalPanes_, several) != several || figure.panes.empty()))
        withTables_->setChecked(!several);
    plot_->setFigure(std::move(figure));
}

void MeasurePanel::shareRoom() {
    tables_->setVisible(withTables_->isChecked());
    columns_->setSizes(withTables_->isChecked() ? QList{1900, 4300, 3800} : QList{1900, 0, 8100});
}

Figure MeasurePanel::figure() const {
    Figure whole = figureOf(*results_);
    const Figure shown = plot_->shownFigure();
    for (PlotPane& pane : whole.panes) {
        if (logFrequency_)
            showLogFrequency(pane);
        for (const PlotPane& seen : shown.panes)
            if (seen.x.label == pane.x.label && seen.x.unit == pane.x.unit)
                pane.x.range = seen.x.range;
    }
    return whole;
}

void MeasurePanel::swapInputs() {
    const Subject subject = subjectFor(session_, *request());
    const ParameterList& inputs = analysisNamed(request()->name).inputs;
    const auto words = openChannels(session_);
    const auto wordOf = [&](size_t entry) {
        return std::ranges::find(words, subject.entries.at(entry).place, &decltype(words)::value_type::first)
            ->second;
    };
    session_.edit([&](Workspace& workspace) {
        Parameters& parameters = workspace.settings.measurements.at(tabs_->currentIndex()).parameters;
        parameters[inputs[0].name] = wordOf(result_->channel);
        parameters[inputs[1].name] = wordOf(subject.chosen);
    });
}

} // namespace sidelobe::ui
