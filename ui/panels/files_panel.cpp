#include "core/io/time/clock.h"
#include "core/project/channel_words.h"
#include "ui/dialogs/option_form.h"
#include "ui/format.h"
#include "ui/panels/channel_chooser.h"
#include "ui/panels/panels.h"
#include "ui/session/live.h"
#include "ui/session/session.h"
#include "ui/theme.h"

#include <QFormLayout>
#include <QLineEdit>
#include <QMenu>

namespace sidelobe::ui {
namespace {

/// A search is offered from this many rows on.
constexpr size_t searchedRows = 10;

struct Line {
    QString text;
    QString toolTip;
    QString icon; ///< empty for the dash of a channel's colour
};

/// A heading cannot be selected, but must not look disabled.
QIcon steadyIcon(const QString& name) {
    const QPixmap glyph = icon(name).pixmap(28);
    QIcon steady(glyph);
    steady.addPixmap(glyph, QIcon::Disabled);
    return steady;
}

QString formatDuration(double seconds) {
    if (seconds < 120)
        return formatSi(seconds, "s");
    const auto whole = std::llround(seconds);
    return whole < 3600 ? QString("%1 min %2 s").arg(whole / 60).arg(whole % 60)
                        : QString("%1 h %2 min %3 s").arg(whole / 3600).arg(whole / 60 % 60).arg(whole % 60);
}

class FilesPanel : public QWidget {
public:
    FilesPanel(Session& session, QMenu* menu) : session_(session) {
        list_->setObjectName("files");
        list_->setHeaderHidden(true);
        list_->setContextMenuPolicy(Qt::CustomContextMenu);
        list_->setStyleSheet("QTreeView { background: transparent; } QTreeView::item { height: 21px; }");
        search_ = list_->makeSearch([this] { rebuild(); });
        facts_->setVerticalSpacing(3);
        notes_->setWordWrap(true);
        notes_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(10, 8, 10, 8);
        layout->addWidget(plainLabel("Recordings", "heading"));
        layout->addWidget(search_);
        layout->addWidget(list_, 1);
        layout->addLayout(facts_);
        layout->addWidget(notes_);

        connect(&session, &Session::filesChanged, this, &FilesPanel::rebuild, Qt::QueuedConnection);
        connect(&session, &Session::channelChanged, this, &FilesPanel::showFacts, Qt::QueuedConnection);
        connect(&session.live(), &Live::changed, this, [this, scrolled = false]() mutable {
            if (std::exchange(scrolled, session_.live().isScrolling()) != session_.live().isScrolling() ||
                !scrolled)
                showFacts();
        });
        connect(list_, &QWidget::customContextMenuRequested, this, [this, menu](QPoint point) {
            list_->activateAt(point);
            menu->popup(list_->viewport()->mapToGlobal(point));
        });
    }

private:
    void rebuild() {
        const Workspace& workspace = session_.workspace();
        std::vector<ChannelChooser::Entry> entries;
        std::vector<Line> lines;
        size_t all = 0;
        const auto add = [&](ChannelChooser::Entry entry, const Line& line, const QString& searched) {
            ++all;
            if (entry.isHeading || list_->matches(searched)) {
                entries.push_back(entry);
                lines.push_back(line);
            }
        };
        for (const FileEntry& entry : workspace.files) {
            const QString problem = session_.library().problem(entry.id);
            const QString name = toQString(wordFor(workspace, entry.id, ""));
            const std::shared_ptr<const Recording> recording = session_.library().recording(entry.id);
            add({{entry.id}, recording != nullptr},
                {name, problem.isEmpty() ? pathText(entry.path) : problem,
                 problem.isEmpty() ? "graphic_eq" : "error_outline"},
                name);
            for (int index = 0; recording && index < std::ssize(recording->channels); ++index) {
                const QString own = toQString(recording->channels[index].name);
                add({{entry.id, index}},
                    {own, own + "\nCtrl or Shift chooses several. They can be dragged onto a pane."}, own);
            }
        }
        if (!workspace.derived.empty())
            add({{-1}, true}, {"Derived", {}, "functions"}, {});
        for (const DerivedChannel& derived : workspace.derived) {
            const QString problem = session_.library().problem(derived.id);
            add({{derived.id}},
                {toQString(derived.name), (toQString(derived.expression) + '\n' + problem).trimmed(),
                 problem.isEmpty() ? "" : "error_outline"},
                toQString(derived.name));
        }
        search_->setVisible(all >= searchedRows || !search_->text().isEmpty());

        const auto more = [this, entries, lines](int row, int, int role) -> QVariant {
            switch (role) {
            case Qt::DecorationRole:
                return lines[row].icon.isEmpty() ? swatchOf(session_, entries[row].place)
                                                 : steadyIcon(lines[row].icon);
            case Qt::ToolTipRole:
                return lines[row].toolTip.isEmpty() ? QString() : plainToolTip(lines[row].toolTip);
            case Qt::ForegroundRole: return entries[row].isHeading ? theme().faintText : theme().text;
            default: return {};
            }
        };
        list_->setEntries(entries, {.count = int(lines.size()),
                                    .text = [lines](int row, int) { return lines[row].text; },
                                    .more = more});
        showFacts();
    }

    void showFacts() {
        while (facts_->rowCount() > 0)
            facts_->removeRow(0);
        const ChannelPointer channel = session_.activeChannel();
        QStringList notes;
        if (channel) {
            addFact("Format", toQString(session_.activeRecording()->format));
            const bool grows = session_.live().isScrolling() && session_.live().grows(channel);
            addFact("Samples",
                    grows ? "growing"
                          : formatCount(channel->sampleCount()) + (channel->source.complex ? " IQ" : ""));
            addFact("Rate", channel->rateHz ? formatSi(*channel->rateHz, "S/s", 8) : "not known");
            if (channel->centerHz)
                addFact(!channel->source.complex && channel->offsetHz() != 0 ? "From" : "Centre",
                        formatSi(*channel->centerHz, "Hz", 11));
            if (channel->start)
                addFact("Start", toQString(io::startText(*channel->start)));
            if (const FileEntry* file = session_.activeFile(); file != nullptr && file->shiftSeconds != 0)
                addFact("Shifted", formatSi(file->shiftSeconds, channel->rateHz ? "s" : "samples", 7));
            if (channel->rateHz && !grows)
                addFact("Length", formatDuration(double(channel->sampleCount()) / *channel->rateHz));
            for (const std::string& note : session_.activeRecording()->notes)
                notes.append(OptionForm::inOwnWords(toQString(note)));
        } else if (const DerivedChannel* derived = activeDerived(session_)) {
            const QString problem = session_.library().problem(derived->id);
            notes = {toQString(derived->name + " = " + derived->expression),
                     problem.isEmpty() ? "Calculating…" : problem};
        }
        notes_->setText(notes.mid(0, 4).join('\n'));
        notes_->setToolTip(plainToolTip(notes.join('\n')));
        notes_->setVisible(!notes.isEmpty());
    }

    void addFact(const QString& name, const QString& value) {
        QLabel* label = plainLabel(value);
        label->setWordWrap(true);
        label->setMinimumWidth(60);
        facts_->addRow(plainLabel(name, "faint"), label);
    }

    Session& session_;
    ChannelChooser* list_ = new ChannelChooser(session_, {{"Channel", 100, false}});
    QLineEdit* search_ = nullptr;
    QFormLayout* facts_ = new QFormLayout;
    QLabel* notes_ = plainLabel({}, "faint");
};

} // namespace

QWidget* makeFilesPanel(Session& session, QMenu* menu) {
    return new FilesPanel(session, menu);
}

} // namespace sidelobe::ui
