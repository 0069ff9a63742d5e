// The annotations of the active file, and the workspace's notes.

#include "ui/format.h"
#include "ui/panels/panels.h"
#include "ui/panels/table.h"
#include "ui/session/annotations.h"
#include "ui/session/navigation.h"

#include <QAction>
#include <QPlainTextEdit>

namespace sidelobe::ui {
namespace {

enum ColumnIndex { Label, Start, Length, Band, Origin, Comment };

/// The user's annotations, and then the file's.
struct Listed {
    std::vector<Annotation> own;
    std::shared_ptr<const Recording> recording;
    ChannelPointer channel;

    explicit Listed(const Session& session)
        : own(session.activeChannel() ? ownAnnotations(session) : std::vector<Annotation>()),
          recording(session.activeRecording()), channel(session.activeChannel()) {}

    int count() const { return channel ? int(own.size() + recording->annotations.size()) : 0; }
    bool isOwn(int row) const { return row < std::ssize(own); }
    const Annotation& at(int row) const {
        return isOwn(row) ? own[row] : recording->annotations[row - own.size()];
    }
};

std::optional<Interval> bandOf(const Annotation& annotation) {
    if (!annotation.lowHz || !annotation.highHz || *annotation.highHz <= *annotation.lowHz)
        return std::nullopt;
    return Interval{*annotation.lowHz, *annotation.highHz};
}

QString cellText(const Session& session, const Listed& listed, int row, int column) {
    const Annotation& annotation = listed.at(row);
    const Interval seconds = secondsOf(annotation, *listed.channel);
    const std::optional<Interval> band = bandOf(annotation);
    const auto frequency = [&](double hz) {
        return formatToStep(hz, frequencyUnit(session), band->size() / 20);
    };
    switch (column) {
    case Label: return toQString(annotation.label);
    case Start: return formatSi(seconds.low, timeUnit(session), 7);
    case Length: return formatSi(seconds.size(), timeUnit(session));
    case Band: return band ? frequency(band->low) + " to " + frequency(band->high) : QString();
    case Origin: return listed.isOwn(row) ? "   Workspace" : "   Recording";
    default: return toQString(annotation.comment);
    }
}

void editOwn(Session& session, const std::function<void(std::vector<Annotation>&)>& change) {
    if (session.activeChannel())
        session.edit([&](Workspace& workspace) { change(workspace.annotationsOf(workspace.active->file)); });
}

void refresh(Session& session, Table& table) {
    const auto listed = std::make_shared<const Listed>(session);
    table.setRows({listed->count(),
                   {},
                   [listed](int row, int column) {
                       return listed->isOwn(row) && (column == Label || column == Comment);
                   },
                   [&session](int row, int column, const QString& text) {
                       editOwn(session, [&](std::vector<Annotation>& own) {
                           if (row < std::ssize(own))
                               (column == Label ? own[row].label : own[row].comment) = text.toStdString();
                       });
                   },
                   [listed, &session](int row, int column) {
                       const Interval seconds = secondsOf(listed->at(row), *listed->channel);
                       const QString text = cellText(session, *listed, row, column);
                       return column == Start || column == Length
                                  ? Cell{text, column == Start ? seconds.low : seconds.size(),
                                         timeUnit(session)}
                                  : Cell{text};
                   }});
}

} // namespace

QWidget* makeAnnotationsPanel(Session& session) {
    auto* table = new Table({{"Label", 150, false},
                             {"Start", 100},
                             {"Length", 90},
                             {"Frequencies", 200},
                             {"   Kept in", 90, false},
                             {"Comment", 100, false}},
                            "To add an annotation, press A and drag a box in the spectrogram.");
    table->setObjectName("annotations");
    table->setToolTip(
        "A click shows an annotation and selects its time. F2 or a double click edits your own, and "
        "Delete removes them.");
    const auto follow = [table, &session] { refresh(session, *table); };
    QObject::connect(&session, &Session::filesChanged, table, follow);
    QObject::connect(&session, &Session::channelChanged, table, follow);

    const auto show = [&session](const QModelIndex& cell) {
        const Listed listed(session);
        const Annotation& annotation = listed.at(cell.row());
        selectTime(session, secondsOf(annotation, *listed.channel));
        showRegion(session, secondsOf(annotation, *listed.channel), bandOf(annotation));
    };
    QObject::connect(table, &Table::clicked, table, show);
    QObject::connect(table, &Table::activated, table, show);

    auto* remove = new QAction("Remove", table);
    remove->setShortcut(QKeySequence::Delete);
    remove->setShortcutContext(Qt::WidgetShortcut);
    table->addAction(remove);
    table->setContextMenuPolicy(Qt::ActionsContextMenu);
    QObject::connect(remove, &QAction::triggered, table, [table, &session] {
        editOwn(session, [&](std::vector<Annotation>& own) {
            for (int row = int(own.size()) - 1; row >= 0; --row)
                if (table->selectionModel()->isRowSelected(row))
                    own.erase(own.begin() + row);
        });
    });
    return table;
}

QWidget* makeNotesPanel(Session& session) {
    auto* editor = new QPlainTextEdit;
    editor->setObjectName("notes");
    editor->setFrameShape(QFrame::NoFrame);
    editor->setMinimumHeight(40);
    editor->setTabChangesFocus(true);
    editor->setPlaceholderText("Notes are kept in the workspace.");
    QObject::connect(editor, &QPlainTextEdit::textChanged, editor, [editor, &session] {
        session.edit([&](Workspace& workspace) { workspace.notes = editor->toPlainText().toStdString(); });
    });
    QObject::connect(&session, &Session::changed, editor, [editor, &session] {
        const QSignalBlocker quiet(editor);
        if (const QString notes = toQString(session.workspace().notes); notes != editor->toPlainText())
            editor->setPlainText(notes);
    });
    return editor;
}

} // namespace sidelobe::ui
