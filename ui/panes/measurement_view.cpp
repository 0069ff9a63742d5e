#include "ui/panes/measurement_view.h"

#include "core/present/linear_levels.h"
#include "core/present/result_annotations.h"
#include "core/present/result_figure.h"
#include "core/present/result_text.h"
#include "core/project/pane_looks.h"
#include "ui/dialogs/widgets.h"
#include "ui/format.h"
#include "ui/panels/measure/request_form.h"
#include "ui/panels/measure/result_tables.h"
#include "ui/panels/panels.h"
#include "ui/panes/figure_plot.h"
#include "ui/panes/plot_chooser.h"
#include "ui/session/annotations.h"

#include <QComboBox>
#include <QGridLayout>
#include <QPushButton>
#include <QSplitter>
#include <QVBoxLayout>

namespace sidelobe::ui {
namespace {

/// Whether it leads from an input to outputs.
bool hasOutputs(const Analysis& analysis) {
    return std::ranges::count(analysis.inputs, "output", &Parameter::name) > 0;
}

std::string wordOf(const Session& session, ChannelRef channel) {
    const auto words = openChannels(session);
    const auto found = std::ranges::find(words, channel, &decltype(words)::value_type::first);
    return found == words.end() ? "" : found->second;
}

} // namespace

QString verdictSuffix(const Outcome& outcome) {
    if (!outcome.problem.isEmpty())
        return ": no result";
    return outcome.results ? toQString(sidelobe::verdictSuffix(verdictsOf(*outcome.results))) : QString();
}

MeasurementView::MeasurementView(MainWindow& window, std::shared_ptr<PaneModel> source)
    : PaneView(window, std::move(source)), title_(plainLabel({}, "heading")), facts_(elidingLabel("faint")),
      channels_(new QComboBox), chooser_(new PlotChooser(model())),
      swap_(pushButton("swapChannels", "Swap", [this] { swapInputs(); })),
      annotate_(pushButton("annotateRows", "Annotate",
                           [this] { addAnnotations(session(), place(), annotationsOf(*result_)); })),
      columns_(new QSplitter), plotColumn_(new QWidget), tables_(new ResultTables(session())),
      notice_(new Notice("resultNotice")) {
    title_->setObjectName("resultTitle");
    facts_->setObjectName("resultFacts");

    channels_->setObjectName("resultChannel");
    channels_->setToolTip("The channel whose numbers are shown");
    channels_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    swap_->setToolTip("Exchanges the two channels");
    annotate_->setToolTip("Makes an annotation of each row");
    notice_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* top = new QHBoxLayout;
    top->setContentsMargins(28, 2, rightMargin, 2);
    top->setSpacing(10);
    for (QWidget* widget :
         std::initializer_list<QWidget*>{title_, facts_, channels_, chooser_, swap_, annotate_}) {
        widget->setFixedHeight(20);
        top->addWidget(widget, widget == facts_ ? 1 : 0);
    }

    auto* stack = new QGridLayout(plotColumn_);
    stack->setContentsMargins({});
    stack->setSpacing(0);
    for (const int half : {0, 1})
        stack->setColumnStretch(half, 1);
    tables_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    tables_->setMinimumSize(120, 60);
    columns_->setHandleWidth(1);
    columns_->setChildrenCollapsible(false);
    columns_->addWidget(plotColumn_);
    columns_->addWidget(tables_);
    columns_->setSizes({6400, 3600});

    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(top);
    column->addWidget(columns_, 1);
    column->addWidget(notice_);
    setContent(content);

    connect(&session().measurements(), &MeasureModel::changed, this, &MeasurementView::refresh);
    connect(channels_, &QComboBox::activated, this, &MeasurementView::refresh);
    // The table in view gets the width that it needs, up to two fifths. Later, when it has its rows.
    const auto fitTables = [this] {
        const int wanted = std::min(tables_->wantedWidth(), columns_->width() * 2 / 5);
        columns_->setSizes({columns_->width() - wanted, wanted});
    };
    connect(tables_, &ResultTables::turned, this, fitTables, Qt::QueuedConnection);
    refresh();
}

QList<NavigablePlot*> MeasurementView::plots() const {
    return pane().display.plot ? QList<NavigablePlot*>(plots_.begin(), plots_.end())
                               : QList<NavigablePlot*>();
}

QString MeasurementView::name() const {
    return toQString(request_.name);
}

std::string MeasurementView::tableKey() const {
    return tables_->currentKey();
}

void MeasurementView::refresh() {
    if (session().panes().model(pane().id) != model())
        return;
    request_ = session().measurements().requests().at(pane().measurement);
    const Analysis* analysis = findAnalysis(request_.name);
    if (std::exchange(outcome_, session().measurements().outcome(pane().measurement)).results !=
        outcome_.results)
        listChannels();
    result_ = results() ? std::shared_ptr<const Result>(results(), &results()->at(channels_->currentIndex()))
                        : nullptr;

    title_->setText(toQString(analysis != nullptr ? analysis->title : request_.name) +
                    verdictSuffix(outcome_));
    facts_->setText(result_                      ? toQString(result_->subject + ": " + summaryText(*result_))
                    : outcome_.problem.isEmpty() ? "Measuring…"
                                                 : "");

    channels_->setVisible(results() && results()->size() > 1);
    annotate_->setVisible(result_ && listsStretches(*result_));
    swap_->setVisible(analysis != nullptr && hasOutputs(*analysis));
    swap_->setEnabled(result_ && result_->channelName != result_->origin.channel.name);
    refreshNotice();

    const double start = result_ ? session().startOf(place()) : 0;
    std::vector<double> starts(outcome_.places.size());
    std::ranges::transform(outcome_.places, starts.begin(),
                           [this](ChannelRef place) { return session().startOf(place); });
    if (const auto wanted = std::tuple(result_, pane().display, starts);
        std::exchange(drawn_, wanted) != wanted)
        refreshPlots();
    tables_->display(result_, pane().measurement, start);
    plotColumn_->setVisible(!plots().isEmpty());
    tables_->setVisible(pane().display.tables || plots().isEmpty());
}

void MeasurementView::listChannels() {
    if (!results())
        return;
    // The same channel stays in view, unless another has a worse verdict.
    const QVariant shown = channels_->currentData();
    channels_->clear();
    for (const Result& each : *results())
        channels_->addItem(toQString(each.channelName + sidelobe::verdictSuffix(each.verdicts)),
                           toQString(each.channelName));
    const auto judged = [](const Result& each) { return judgementOf(each.verdicts); };
    const auto worst = std::ranges::max_element(*results(), {}, judged);
    const int same = channels_->findData(shown);
    channels_->setCurrentIndex(
        same >= 0 && judged((*results())[same]) == judged(*worst) ? same : int(worst - results()->begin()));
}

void MeasurementView::refreshNotice() {
    using Tone = Notice::Tone;
    QStringList lines;
    Tone tone = Tone::Neutral;
    if (result_) {
        const std::optional<Judgement> judgement = judgementOf(result_->verdicts);
        for (const Verdict& verdict : result_->verdicts)
            if (!verdict.passed() || result_->verdicts.size() == 1)
                lines << toQString(verdictText(verdict)) + '.';
        if (result_->verdicts.size() > 1 && judgement == Judgement::Pass)
            lines << QString("PASS: all %1 limits are met.").arg(result_->verdicts.size());
        for (const auto* texts : {&result_->report.warnings, &result_->notes})
            for (const std::string& text : *texts)
                if (!lines.join(' ').contains(toQString(text)))
                    lines << toQString(text);
        tone = judgement == Judgement::Fail        ? Tone::Error
               : !result_->report.warnings.empty() ? Tone::Warning
               : judgement == Judgement::Pass      ? Tone::Good
                                                   : Tone::Neutral;
    } else if (!outcome_.problem.isEmpty()) {
        lines << outcome_.problem;
        tone = Tone::Warning;
    }
    const Analysis* analysis = findAnalysis(request_.name);
    notice_->say(tone, analysis != nullptr ? inFormWords(lines.join(' '), *analysis) : lines.join(' '));
}

std::vector<PlotPane> MeasurementView::panesToDraw() const {
    const auto panesFor = [&](const Result& each) {
        std::vector<PlotPane> panes = panesOf(each);
        for (PlotPane& own : panes) {
            delay(own, session().startOf(outcome_.places.at(each.channel)));
            if (pane().display.linear)
                makeLinear(own, each);
        }
        return panes;
    };
    std::vector<PlotPane> panes = panesFor(*result_);

    if (results()->size() == 1)
        return panes;
    // Only curves can lie over each other.
    const auto hasCurves = [](const PlotPane& own) { return !own.image && !own.traces.empty(); };
    int colour = 0;
    for (PlotPane& own : panes) {
        if (!hasCurves(own))
            continue;
        own.traces.front().name = result_->channelName;
        colour = std::max(colour, std::ranges::max(own.traces, {}, &PlotTrace::colour).colour);
    }
    if (std::ranges::none_of(panes, hasCurves))
        return panes;
    const bool crowded = colour + results()->size() > theme().traces.size();
    for (const Result& other : *results()) {
        std::vector<PlotPane> theirs = &other == result_.get() ? std::vector<PlotPane>() : panesFor(other);
        colour += theirs.empty() ? 0 : 1;
        for (size_t index = 0; index < std::min(panes.size(), theirs.size()); ++index) {
            const PlotPane& own = theirs[index];
            if (!hasCurves(own) || !hasCurves(panes[index]) || own.x.unit != panes[index].x.unit)
                continue;
            PlotTrace& trace = panes[index].traces.emplace_back(own.traces.front());
            trace.name =
                other.channelName + (own.y.unit == panes[index].y.unit ? "" : " (" + own.y.unit + ")");
            trace.colour = crowded ? crowdColor : colour;
        }
    }
    return panes;
}

void MeasurementView::refreshPlots() {
    Figure figure{.panes = result_ ? chooser_->chosenAmong(panesToDraw()) : std::vector<PlotPane>()};
    if (pane().display.logFrequency)
        std::ranges::for_each(figure.panes, showLogFrequency);
    const bool hadFocus = hasFocus() || plotColumn_->isAncestorOf(QApplication::focusWidget());
    // While the next result is on its way, the plots stay where they are, empty.
    const qsizetype count = result_ ? std::ssize(figure.panes) : plots_.size();
    figure.panes.resize(count);
    while (plots_.size() < count)
        plots_ << new FigurePlot(model());
    while (plots_.size() > count) {
        if (hadFocus)
            setFocus();
        plots_.back()->hide();
        plots_.takeLast()->deleteLater();
    }

    const std::vector<drawing::PaneRanges> ranges = drawing::rangesOf(figure);
    const bool ownFrequencies = result_ && result_->demodulatedHz;
    // A square plot at the top shares its row with the next.
    const qsizetype aside = count > 1 && figure.panes.front().square ? 1 : 0;
    const bool anyImage =
        std::ranges::any_of(figure.panes, [](const PlotPane& own) { return own.image.has_value(); });
    const auto gridMoved = [this](double edgeSeconds, double rateHz) {
        const auto text = [](double value) { return QString::number(value, 'g', 12).toStdString(); };
        setParameters(
            {{"symbol-edge", text(edgeSeconds - session().startOf(place()))}, {"symbol-rate", text(rateHz)}});
    };
    auto& grid = static_cast<QGridLayout&>(*plotColumn_->layout());
    for (int row = 0; result_ && row < grid.rowCount(); ++row)
        grid.setRowStretch(row, 0);
    for (qsizetype index = 0; index < count; ++index) {
        const bool shares =
            index + 1 < count && drawing::areLinked(figure.panes[index].x, figure.panes[index + 1].x);
        plots_[index]->shareAxisBelow(shares, true);
        plots_[index]->setContent(
            {figure.panes[index], ranges[index], size_t(index), ownFrequencies, anyImage, {}, {}, gridMoved});
        if (!result_)
            continue;
        grid.removeWidget(plots_[index]);
        if (aside > 0 && index <= aside)
            grid.addWidget(plots_[index], 0, int(index));
        else
            grid.addWidget(plots_[index], int(index - aside), 0, 1, 2);
        grid.setRowStretch(int(std::max<qsizetype>(index - aside, 0)), aside > 0 && index <= aside ? 6
                                                                       : shares                    ? 4
                                                                                                   : 5);
    }
    if (hasFocus() && !plots().isEmpty()) {
        plotColumn_->show();
        takeFocus();
    }
}

void MeasurementView::setParameters(const Parameters& values) {
    session().edit([&](Workspace& workspace) {
        for (const auto& [name, value] : values)
            workspace.settings.measurements.at(pane().measurement).parameters[name] = value;
    });
}

void MeasurementView::swapInputs() {
    const Subject subject = subjectFor(session(), request_);
    const ParameterList& inputs = analysisNamed(request_.name).inputs;
    setParameters({{inputs[0].name, wordOf(session(), subject.entries.at(result_->channel).place)},
                   {inputs[1].name, wordOf(session(), subject.entries.at(subject.chosen).place)}});
}

void MeasurementView::addChannels(const std::vector<ChannelRef>& channels) {
    const Analysis* analysis = findAnalysis(request_.name);
    if (analysis == nullptr)
        return;
    std::string words;
    for (const auto& [channel, word] : openChannels(session()))
        if (std::ranges::count(channels, channel) > 0)
            words += (words.empty() ? "" : ",") + word;
    setParameters({{hasOutputs(*analysis) ? "output" : analysis->inputs.front().name, words}});
}

} // namespace sidelobe::ui
