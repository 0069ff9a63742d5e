#include "core/view/channel_view.h"
#include "ui/format.h"
#include "ui/panels/pane_fields.h"
#include "ui/panels/panels.h"
#include "ui/panels/setting_fields.h"
#include "ui/panes/navigable_plot.h"
#include "ui/panes/page_view.h"
#include "ui/session/measure_model.h"
#include "ui/shell/main_window.h"

#include <QScrollArea>

namespace sidelobe::ui {
namespace {

Form::Field selectionEnd(const Session& session, const char* name, double Interval::*end) {
    const auto get = [&session, end] {
        const std::optional<Interval>& seconds = session.workspace().selectionSeconds;
        return seconds ? QString::number(*seconds.*end, 'g', 7) : QString();
    };
    const auto set = [&session, end](Workspace& workspace, const QString& text) {
        const ChannelPointer channel = session.activeChannel();
        if (!channel)
            return;
        const Interval whole = durationOf(*channel);
        Interval seconds = workspace.selectionSeconds.value_or(whole);
        seconds.*end = text.isEmpty() ? whole.*end : std::clamp(numberIn(text), whole.low, whole.high);
        // This throws if no sample lies between them.
        rangeBetween(*channel, std::max(seconds.low, 0.0), seconds.high);
        workspace.selectionSeconds = seconds == whole ? std::nullopt : std::optional(seconds);
    };
    return {name,
            "The time that is analysed, in seconds from the first sample. Shift+drag in a plot sets it too.",
            get, set};
}

/// The settings of the current pane, and below them those that hold for all.
class SettingsPanel : public QScrollArea {
public:
    explicit SettingsPanel(MainWindow& window) : window_(window), session_(window.session()) {
        setObjectName("settings");
        setWidgetResizable(true);
        setFrameShape(QFrame::NoFrame);
        setFocusPolicy(Qt::NoFocus);
        setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        setMinimumWidth(244);
        // A drawing brings the ranges that fit, and follows each move of the view.
        for (const auto signal : {&Session::contentChanged, &Session::drawn, &Session::tracesChanged})
            connect(&session_, signal, this, &SettingsPanel::refresh, Qt::QueuedConnection);
        // A result brings the plots, and so the axes.
        connect(&session_.measurements(), &MeasureModel::changed, this, &SettingsPanel::refresh,
                Qt::QueuedConnection);
        connect(&session_, &Session::filesChanged, this, [this] { madeFor_.clear(); });
    }

private:
    /// All that the rows follow from.
    QStringList shapeOf(const PaneView& view) const {
        QStringList shape{QString::number(quintptr(&view)), view.name(),
                          QString::number(view.pane().measurement)};
        for (const NavigablePlot* plot : view.plots())
            for (const Qt::Orientation orientation : {Qt::Horizontal, Qt::Vertical})
                shape << toQString(plot->axis(orientation).meaning.label);
        return shape;
    }

    void refresh() {
        const PaneView& view = window_.pageView().current();
        const QStringList shape = shapeOf(view);
        const bool isTyping =
            isAncestorOf(QApplication::focusWidget()) && madeFor_.mid(0, 3) == shape.mid(0, 3);
        if (!isTyping && std::exchange(madeFor_, shape) != shape)
            makeForm(view);
        form_->refresh();
    }

    void makeForm(const PaneView& view) {
        // The old form may be the one whose edit led here.
        if (QWidget* old = takeWidget())
            old->deleteLater();
        form_ = new Form(session_, &unfolded_);
        addPaneFields(*form_, view);
        form_->addHeading("Selection");
        form_->addRow("Time", {form_->lineEdit(selectionEnd(session_, "start", &Interval::low), "start"),
                               form_->lineEdit(selectionEnd(session_, "end", &Interval::high), "end")});
        form_->addFold("Compute");
        const Form::Field backend{
            "backend", "Auto uses the GPU once it is ready, and the CPU otherwise",
            [this] { return toQString(session_.workspace().backend); },
            [](Workspace& workspace, const QString& text) { workspace.backend = text.toStdString(); }};
        form_->addRow("Back end", {form_->comboBox(backend, labelled({"auto", "cpu", "gpu"}))});
        form_->addRow("Precision", {analysisChoice(*form_, session_, "precision")});
        setWidget(form_);
        form_->setAutoFillBackground(false);
    }

    MainWindow& window_;
    Session& session_;
    Form* form_ = nullptr;
    QStringList madeFor_;
    QSet<QString> unfolded_;
};

} // namespace

QWidget* makeSettingsPanel(MainWindow& window) {
    return new SettingsPanel(window);
}

} // namespace sidelobe::ui
