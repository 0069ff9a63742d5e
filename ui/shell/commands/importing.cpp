#include "core/view/channel_view.h"
#include "ui/dialogs/file_chooser.h"
#include "ui/dialogs/import_dialog.h"
#include "ui/format.h"
#include "ui/shell/commands/exchange.h"
#include "ui/shell/main_window.h"

#include <QMenu>

namespace sidelobe::ui {
namespace {

using Question = ImportDialog::Question;

/// Keeps the user's marks on the same part of a signal whose rate or centre frequency has changed.
void carryMarks(Workspace& workspace, int file, const Channel& before, const Channel& after) {
    const Interval from = bandOf(before);
    const Interval to = bandOf(after);
    if (from == to || before.source.complex != after.source.complex)
        return;
    const auto carried = [&](double hz) { return pointAt(to, (hz - from.low) / from.size()); };
    for (Annotation& annotation : workspace.file(file)->annotations)
        for (std::optional<double>* edgeHz : {&annotation.lowHz, &annotation.highHz})
            if (*edgeHz)
                *edgeHz = carried(**edgeHz);
    if (!workspace.active || workspace.active->file != file)
        return;
    std::ranges::transform(workspace.markersHz, workspace.markersHz.begin(), carried);
    for (std::optional<Cursor>& cursor : workspace.cursors)
        if (cursor)
            cursor = {cursor->seconds * before.rateOrOne() / after.rateOrOne(), carried(cursor->frequencyHz)};
    for (double& seconds : workspace.markersSeconds)
        seconds *= before.rateOrOne() / after.rateOrOne();
}

/// Shows the import dialog for one file after the other.
class Importer : public QObject {
public:
    explicit Importer(MainWindow& window) : QObject(&window), window_(window), session_(window.session()) {
        connect(&session_.library(), &Library::needsOptions, this, &Importer::askWhatIsUnclear);
        connect(&session_.library(), &Library::opened, this, &Importer::followOpening);
    }

    void ask(Question question) {
        waiting_.push_back(std::move(question));
        showNext();
    }

    void askAbout(int file) {
        if (const FileEntry* entry = session_.workspace().file(file))
            ask({entry->path, entry->options, "rate", {}, file});
    }

private:
    void askWhatIsUnclear(const Path& path, const OpenOptions& options, const QString& message,
                          const QString& option) {
        const bool again = answered_.path == path && answered_.options == options;
        ask({path, options, option, message, again ? answered_.file : std::nullopt});
    }

    void showNext() {
        if (asking_ || waiting_.empty())
            return;
        asking_ = true;
        const Question question = waiting_.front();
        waiting_.pop_front();
        auto* dialog = new ImportDialog(session_, question, &window_);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        connect(dialog, &QDialog::finished, this, [this, dialog, question](int result) {
            asking_ = false;
            if (result == QDialog::Accepted)
                answer(question, dialog->options());
            else
                waiting_.clear();
            QTimer::singleShot(0, this, &Importer::showNext);
        });
        dialog->open();
    }

    void answer(const Question& question, const OpenOptions& options) {
        answered_ = question;
        answered_.options = options;
        // Files that were opened together are mostly of one make.
        for (Question& other : waiting_)
            if (other.path.extension() == question.path.extension() && other.options == question.options)
                other = {other.path, options, other.option};
        if (!question.file) {
            session_.library().open(question.path, options);
            return;
        }
        axesBefore_ = activeAxes();
        channelBefore_ = markedChannel(*question.file);
        session_.library().reopen(*question.file, question.path, options);
    }

    /// The channel of this file on whose axes the marks lie.
    ChannelPointer markedChannel(int file) const {
        const std::optional<ChannelRef>& active = session_.workspace().active;
        return session_.library().channel(active && active->file == file ? *active : ChannelRef{file, 0});
    }

    using Axes = std::tuple<std::optional<double>, std::optional<double>, int64_t, bool, double>;

    /// What the ranges of the view rest on.
    Axes activeAxes() const {
        const ChannelPointer channel = session_.activeChannel();
        return channel ? Axes(channel->rateHz, channel->centerHz, channel->sampleCount(),
                              channel->source.complex, channel->source.gain)
                       : Axes();
    }

    void followOpening(int file) {
        const FileEntry entry = *session_.workspace().file(file);
        const bool asked = entry.path == answered_.path && entry.options == answered_.options;
        if (asked && std::exchange(answered_, {}).file)
            session_.edit([&](Workspace& workspace) {
                if (const ChannelPointer before = std::exchange(channelBefore_, nullptr))
                    carryMarks(workspace, file, *before, *markedChannel(file));
                if (axesBefore_ != activeAxes()) {
                    workspace.view = {};
                    workspace.selectionSeconds.reset();
                }
            });
        if (!asked && !session_.library().recording(file)->channels.front().rateHz)
            session_.tell({Severity::Note,
                           pathText(entry.path.filename()) + " does not say its sample rate, so time is in "
                                                             "samples and frequency in cycles per sample.",
                           "Set the rate…", [this, file] { askAbout(file); }});
    }

    MainWindow& window_;
    Session& session_;
    std::deque<Question> waiting_;
    bool asking_ = false;
    Question answered_; ///< with the options of the answer, until the file has opened
    Axes axesBefore_;
    ChannelPointer channelBefore_;
};

} // namespace

void addImporting(MainWindow& window) {
    Session& session = window.session();
    auto* importer = new Importer(window);
    const auto chooseAndAsk = [&window, &session, importer] {
        askWhatToOpen(&window, "Open with options", activeFolder(session), "All files (*)",
                      [importer](const Path& path) {
                          importer->ask({path, {}, "format"});
                      });
    };
    window.addCommand(window.menu(Menu::File),
                      {"openWithOptions", "Open &with options…", {"Ctrl+Shift+O"}, {}, chooseAndAsk},
                      "afterOpen");
    QAction* options =
        window.addCommand(window.menu(Menu::File),
                          {"recordingOptions",
                           "Recording o&ptions…",
                           {"Ctrl+I"},
                           {},
                           [&session, importer] { importer->askAbout(session.activeFile()->id); },
                           [&session] { return session.activeFile() != nullptr; }},
                          "reload");
    window.menu(Menu::Recording)->insertAction(window.action("reload"), options);
}

} // namespace sidelobe::ui
