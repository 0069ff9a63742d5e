#include "ui/dialogs/import_dialog.h"

#include "ui/dialogs/option_form.h"
#include "ui/dialogs/widgets.h"
#include "ui/format.h"
#include "ui/panels/table.h"
#include "ui/panes/figure_view.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QFrame>
#include <QGridLayout>
#include <QLayout>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QSizePolicy>

namespace sidelobe::ui {
namespace {

constexpr int mostMessages = 3;

QString channelCell(const Channel& channel, bool headOnly, int column) {
    const auto hertz = [](std::optional<double> value) { return value ? formatSi(*value, "Hz", 9) : "–"; };
    const QString more = headOnly ? "≥ " : "";
    switch (column) {
    case 0: return toQString(channel.name);
    case 1: return channel.source.complex ? "I/Q" : "real";
    case 2: return more + formatCount(channel.sampleCount());
    case 3: return hertz(channel.rateHz);
    case 4:
        return channel.rateHz ? more + formatSi(double(channel.sampleCount()) / *channel.rateHz, "s") : "–";
    case 5: return hertz(channel.centerHz);
    default: return toQString(channel.unit);
    }
}

} // namespace

ImportDialog::ImportDialog(Session& session, Question question, QWidget* parent)
    : QDialog(parent), session_(session), question_(std::move(question)),
      form_(new OptionForm(question_.options, [this] { refresh(); })), notice_(new Notice("importNotice")),
      summary_(paragraph("importSummary", "faint")), head_(new QPlainTextEdit),
      channels_(new Table({{"Channel", 130, false},
                           {"Kind", 50, false},
                           {"Samples", 110},
                           {"Rate", 105},
                           {"Length", 85},
                           {"Centre", 105},
                           {"Unit", 50, false}},
                          "No channels yet")),
      waveform_(new FigureView("importWaveform")), spectrum_(new FigureView("importSpectrum")),
      runner_(session.jobs(), "Previewing") {
    runner_.setLabel({"Import preview", pathText(question_.path.filename())});
    setObjectName("importDialog");
    setWindowTitle((question_.file ? "Options of " : "Open ") + pathText(question_.path.filename()));
    auto* scroll = new QScrollArea;
    scroll->setWidget(form_);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setFixedWidth(280);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    open_ = buttons->button(QDialogButtonBox::Ok);
    open_->setObjectName("importOpen");
    open_->setText(question_.file ? "Apply" : "Open");
    connect(buttons, &QDialogButtonBox::accepted, this, &ImportDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(12, 12, 12, 10);
    layout->setSpacing(10);
    layout->addWidget(scroll, 0, 0);
    layout->addLayout(makePreview(), 0, 1);
    layout->addWidget(buttons, 1, 0, 1, 2);
    resize(1000, 600);
    form_->showFor(isRaw(), false, question_.option);
    form_->focusOn(question_.option);
    notice_->say(Notice::Tone::Neutral, "Reading…");
    showPlots();
    refresh();
}

QLayout* ImportDialog::makePreview() {
    head_->setObjectName("importHead");
    head_->setAccessibleName("The start of the file");
    head_->setReadOnly(true);
    head_->setLineWrapMode(QPlainTextEdit::NoWrap);
    head_->setFrameShape(QFrame::NoFrame);
    channels_->setObjectName("importChannels");
    connect(channels_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& row) {
                if (upToDate_ && row.isValid() && row.row() != preview_.channel)
                    refresh();
            });
    auto* plots = new QHBoxLayout;
    plots->addWidget(framed(waveform_), 1);
    plots->addWidget(framed(spectrum_), 1);
    auto* column = new QVBoxLayout;
    column->setSpacing(6);
    for (QWidget* widget : std::initializer_list<QWidget*>{head_, channels_})
        widget->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    column->addWidget(notice_);
    column->addWidget(framed(head_), 3);
    column->addWidget(framed(channels_), 3);
    column->addLayout(plots, 5);
    column->addWidget(summary_);
    return column;
}

const OpenOptions& ImportDialog::options() const {
    return form_->options();
}

void ImportDialog::accept() {
    acceptWhenReady_ = !upToDate_;
    if (!upToDate_ && !runner_.active())
        refresh();
    else if (upToDate_ && preview_.recording)
        QDialog::accept();
}

bool ImportDialog::isRaw() const {
    return options().contains("format") ||
           (preview_.recording && preview_.recording->format.starts_with("Raw"));
}

void ImportDialog::refresh() {
    upToDate_ = false;
    open_->setEnabled(true);
    runner_.start(
        [path = question_.path, chosen = options(), channel = channels_->currentIndex().row(),
         &cpu = session_.engine().backend(BackendChoice::Cpu)](const Control& control) {
            return makeImportPreview(path, chosen, channel, cpu, control);
        },
        [this](ImportPreview preview) { take(std::move(preview)); });
}

void ImportDialog::take(ImportPreview preview) {
    if (preview.head != preview_.head) {
        head_->setTabStopDistance(preview.textual ? 80 : 26);
        head_->setPlainText(preview.head);
    }
    preview_ = std::move(preview);
    form_->showFor(isRaw(), preview_.textual, preview_.neededOption);
    open_->setEnabled(preview_.recording.has_value());
    showMessages();
    showChannels();
    showPlots();
    upToDate_ = true;
    if (std::exchange(acceptWhenReady_, false) && isVisible())
        accept();
}

void ImportDialog::showMessages() {
    const auto tidy = [this](QString text) {
        return OptionForm::inOwnWords(
            text.replace(pathText(question_.path), pathText(question_.path.filename())));
    };
    if (!preview_.recording) {
        notice_->say(preview_.neededOption.isEmpty() ? Notice::Tone::Error : Notice::Tone::Neutral,
                     tidy(preview_.problem));
        summary_->clear();
        return;
    }
    const Recording& recording = *preview_.recording;
    QStringList warnings;
    // The cause may lie beyond the rows that a preview reads.
    if (!question_.message.isEmpty() && options() == question_.options)
        warnings.append(question_.message);
    if (!preview_.problem.isEmpty())
        warnings.append(preview_.problem);
    for (const std::string& warning : recording.warnings)
        warnings.append(toQString(warning));
    if (!recording.channels[preview_.channel].rateHz)
        warnings.append("The file does not say its sample rate. Without one, time is in samples.");
    if (warnings.isEmpty())
        notice_->say(Notice::Tone::Good, "It reads as " + toQString(recording.format) + ".");
    else
        notice_->say(Notice::Tone::Warning, tidy(warnings.mid(0, mostMessages).join('\n')));

    QStringList notes;
    for (const std::string& note : recording.notes)
        notes.append(toQString(note));
    summary_->setText(tidy(notes.mid(0, mostMessages).join(' ')));
}

void ImportDialog::showChannels() {
    const std::vector<Channel> channels = preview_.recording.value_or(Recording()).channels;
    const bool headOnly = preview_.textual && !isRaw();
    channels_->setRows({int(channels.size()), [channels, headOnly](int row, int column) {
                            return row < std::ssize(channels) ? channelCell(channels[row], headOnly, column)
                                                              : QString();
                        }});
    channels_->setCurrentIndex(channels_->model()->index(preview_.channel, 0));
}

void ImportDialog::showPlots() {
    waveform_->setFigure({.title = preview_.samples.title, .panes = {preview_.samples}});
    spectrum_->setFigure({.title = preview_.spectrum.title, .panes = {preview_.spectrum}});
}

} // namespace sidelobe::ui
