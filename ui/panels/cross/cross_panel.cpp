#include "ui/panels/cross/cross_panel.h"

#include "core/base/text.h"
#include "ui/dialogs/file_chooser.h"
#include "ui/dialogs/widgets.h"
#include "ui/format.h"
#include "ui/panels/cross/cross_plots.h"
#include "ui/panels/panels.h"
#include "ui/panes/navigable_plot.h"
#include "ui/panes/plot_numbers.h"
#include "ui/panes/plot_picture.h"
#include "ui/session/spectrum_model.h"
#include "ui/shell/main_window.h"

#include <QCheckBox>

namespace sidelobe::ui {
namespace {

QComboBox* comboBox(const char* name, const QString& help) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->setToolTip(help);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(9);
    return box;
}

/// It follows the session while it is on screen, and costs nothing otherwise.
class CrossPanel : public QWidget {
public:
    explicit CrossPanel(Session& session) : session_(session), runner_(session.jobs(), "Two channels") {
        setObjectName("crossPanel");
        setProperty("wantsRoom", true);
        setBackgroundRole(QPalette::Base);
        setAutoFillBackground(true);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        view_->addItems({"Transfer H1", "Transfer H2", "Cross spectrum", "Correlation"});
        view_->setMinimumContentsLength(11);
        maxLag_->setObjectName("maxLag");
        maxLag_->setPlaceholderText("Max lag");
        maxLag_->setToolTip("How far to look for the delay, in seconds. By default, half the selection.");
        autoFrames_->setObjectName("autoFrames");
        autoFrames_->setToolTip(
            "Chooses frames that fit the two signals. Without it, they are those of the analysis settings.");
        maxLag_->setFixedWidth(80);
        facts_->setObjectName("crossFacts");
        facts_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        layOut();

        for (const QComboBox* box : {input_, output_, view_})
            connect(box, &QComboBox::activated, this, [this] { choose(); });
        connect(autoFrames_, &QCheckBox::clicked, this, [this] { choose(); });
        connect(maxLag_, &QLineEdit::editingFinished, this, &CrossPanel::chooseMaxLag);
        connect(&session, &Session::changed, this, &CrossPanel::follow);
        connect(&session, &Session::resumed, this, [this] {
            wanted_.reset();
            follow();
        });
        connect(&runner_, &JobRunner::cancelled, this, [this] {
            refuse("Cancelled.");
            session_.tell({Severity::Note, "The analysis of two channels was cancelled.", "Resume",
                           [&session = session_] { session.resume(); }});
        });
    }

    QSize sizeHint() const override { return {600, 290}; }

protected:
    void showEvent(QShowEvent*) override { follow(); }

private:
    void layOut() {
        auto* row = new QHBoxLayout;
        row->setSpacing(6);
        const auto swap = [this] { choose(true); };
        for (QWidget* widget : std::initializer_list<QWidget*>{
                 plainLabel("Input", "faint"), input_, plainLabel("Output", "faint"), output_,
                 pushButton("swapChannels", "Swap", swap), view_, autoFrames_, maxLag_, numbers_, picture_}) {
            widget->setFixedHeight(22);
            row->addWidget(widget, widget == input_ || widget == output_ ? 1 : 0);
        }
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(8, 5, 8, 4);
        layout->setSpacing(3);
        layout->addLayout(row);
        layout->addWidget(notice_);
        layout->addWidget(plots_, 1);
        layout->addWidget(facts_);
    }

    void choose(bool swapped = false) {
        session_.edit([&](Workspace& workspace) {
            CrossChoice& choice = workspace.cross;
            if (input_->currentIndex() >= 0)
                choice.input = channels_.at(input_->currentIndex());
            if (output_->currentIndex() >= 0)
                choice.output = channels_.at(output_->currentIndex());
            if (swapped)
                std::swap(choice.input, choice.output);
            choice.view = CrossView(view_->currentIndex());
            choice.choosesFrames = autoFrames_->isChecked();
        });
    }

    void chooseMaxLag() {
        if (!maxLag_->isModified())
            return;
        maxLag_->setModified(false);
        static const QRegularExpression unitAndSpaces("\\s|s(amples)?\\s*$");
        const std::string text = maxLag_->text().remove(unitAndSpaces).toStdString();
        const std::optional<double> seconds = parseNumber(text);
        if (text.empty() || seconds > 0)
            session_.edit([&](Workspace& workspace) { workspace.cross.maxLagSeconds = seconds; });
        else
            session_.tell({Severity::Note, "The greatest lag is a time above 0, such as 0.5 or 20 ms."});
        showChoices();
    }

    void showChoices() {
        channels_ = openChannels(session_);
        QStringList names;
        for (const ChannelRef channel : channels_)
            names << toQString(nameOf(session_, channel));
        const bool renamed = std::exchange(names_, names) != names;
        const auto pair = chosenPair(session_);
        for (QComboBox* box : {input_, output_}) {
            if (renamed) {
                box->clear();
                box->addItems(names);
            }
            const auto found =
                pair ? std::ranges::find(channels_, (*pair)[box == input_ ? 0 : 1]) : channels_.end();
            box->setCurrentIndex(found == channels_.end() ? -1 : int(found - channels_.begin()));
        }
        const CrossChoice& choice = session_.workspace().cross;
        view_->setCurrentIndex(int(choice.view));
        autoFrames_->setChecked(choice.choosesFrames);
        maxLag_->setEnabled(choice.choosesFrames || choice.view == CrossView::Correlation);
        if (!maxLag_->isModified())
            maxLag_->setText(choice.maxLagSeconds ? QString::number(*choice.maxLagSeconds) : QString());
    }

    void follow() {
        if (!isVisible())
            return;
        showChoices();
        plots_->present(outcome_, session_.display().logFrequency);
        try {
            const CrossRequest request = crossRequestOf(session_);
            // A file that was reloaded may have other samples in the same places.
            const std::array<ChannelRef, 2> pair = chosenPair(session_).value();
            const std::array sources{session_.library().channel(pair[0]),
                                     session_.library().channel(pair[1])};
            if (std::exchange(sources_, sources) != sources) {
                wanted_.reset();
                present(nullptr);
            }
            if (std::exchange(wanted_, request) != request)
                start(request);
        } catch (const Error& error) {
            wanted_.reset();
            runner_.stop();
            refuse(messageOf(error));
        }
    }

    void start(const CrossRequest& request) {
        const ChannelPair& pair = request.origin.pair;
        runner_.setLabel({request.view == CrossView::Correlation ? "Correlation" : "Cross spectra",
                          toQString(pair.input.name + " to " + pair.output.name)});
        runner_.start(
            [request, earlier = outcome_, &backend = session_.backend()](const Control& control) {
                return std::make_shared<const CrossOutcome>(
                    computeCross(backend, request, earlier.get(), control));
            },
            [this](const std::shared_ptr<const CrossOutcome>& outcome) { present(outcome); },
            [this](const std::exception& error) { refuse(messageOf(error)); });
        showState();
    }

    void present(const std::shared_ptr<const CrossOutcome>& outcome) {
        outcome_ = outcome;
        plots_->present(outcome, session_.display().logFrequency);
        QStringList warnings;
        if (outcome)
            std::ranges::transform(outcome->warnings, std::back_inserter(warnings), toQString);
        notice_->say(Notice::Tone::Warning, warnings.join(' '));
        showState();
    }

    void refuse(const QString& reason) {
        present(nullptr);
        notice_->say(Notice::Tone::Neutral, reason);
    }

    void showState(const QString& readout = {}) {
        const bool current = outcome_ && !runner_.active();
        numbers_->setEnabled(current);
        picture_->setEnabled(current);
        if (!current)
            facts_->setText(runner_.active() ? "Calculating…" : "");
        else
            facts_->setText(readout.isEmpty() ? outcome_->summary : readout);
    }

    Path suggestion() const {
        const Path& file = outcome_->request.origin.inputFile;
        return file.parent_path() /
               (file.stem() += std::string("-") + crossViewNames.at(size_t(outcome_->request.view)));
    }

    void exportNumbers() {
        Properties definitions;
        const std::array<ChannelRef, 2> pair = chosenPair(session_).value();
        for (const ChannelRef channel : pair)
            std::ranges::copy(definitionsOf(session_, channel.file), std::back_inserter(definitions));
        const auto save = [this, definitions, outcome = outcome_](const Path& path, int) {
            exportInBackground(
                session_, this, path,
                [outcome, definitions, path, inputs = inputsOf(session_)](const Control& control) {
                    sidelobe::Table table = outcome->table();
                    std::ranges::copy(definitions, std::back_inserter(table.properties));
                    writeNumbers(path, table, inputs, control);
                    return Warnings();
                });
        };
        askWhereToSave(this, "Export the numbers", suggestion(), {{"CSV", "csv"}, {"NumPy", "npy"}}, save);
    }

    Session& session_;
    std::vector<ChannelRef> channels_;
    QStringList names_;
    std::array<ChannelPointer, 2> sources_;
    std::optional<CrossRequest> wanted_;
    std::shared_ptr<const CrossOutcome> outcome_;
    QComboBox* input_ = comboBox("crossInput", "What goes into the system");
    QComboBox* output_ = comboBox("crossOutput", "What comes out of it");
    QComboBox* view_ = comboBox("crossView", "H1 suits noise on the output, and H2 noise on the input");
    QCheckBox* autoFrames_ = new QCheckBox("Auto frames");
    QLineEdit* maxLag_ = new QLineEdit;
    QPushButton* numbers_ = pushButton("exportCross", "Numbers…", [this] { exportNumbers(); });
    QPushButton* picture_ = pushButton("exportCrossPicture", "Picture…", [this] {
        askAndSavePicture(session_, this, plots_->shownPlots(), suggestion());
    });
    Notice* notice_ = new Notice("crossNotice");
    QLabel* facts_ = plainLabel({}, "faint");
    CrossPlots* plots_ = new CrossPlots([this](const QString& readout) { showState(readout); });
    JobRunner runner_;
};

} // namespace

void addCrossView(MainWindow& window) {
    auto* panel = new CrossPanel(window.session());
    window.tabs()->addTab(panel, "Two channels");
    const auto show = [&window, panel] {
        // The focus would otherwise move to a list, in which the next key chooses another channel.
        window.currentPlot()->setFocus();
        window.tabs()->setCurrentWidget(panel);
    };
    window.toolBar()->addAction(window.addCommand(
        window.menu(Menu::Tools), {"twoChannels",
                                   "&Two channels: transfer function and delay",
                                   {"Ctrl+R"},
                                   "sync_alt",
                                   show,
                                   [&window] { return !window.session().workspace().files.empty(); }}));
    window.menu(Menu::Tools)->addSeparator();
}

} // namespace sidelobe::ui
