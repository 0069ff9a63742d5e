#include "core/io/time/clock.h"
#include "ui/format.h"
#include "ui/panels/panels.h"
#include "ui/session/session.h"
#include "ui/theme.h"

#include <QFormLayout>
#include <QHeaderView>
#include <QMenu>
#include <QTreeWidget>

namespace sidelobe::ui {
namespace {

constexpr int fileRole = Qt::UserRole;
constexpr int channelRole = Qt::UserRole + 1;

ChannelRef channelOf(const QTreeWidgetItem& item) {
    return {item.data(0, fileRole).toInt(), item.data(0, channelRole).toInt()};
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
        tree_->setObjectName("files");
        tree_->setHeaderHidden(true);
        tree_->setFrameShape(QFrame::NoFrame);
        tree_->setRootIsDecorated(false);
        tree_->setItemsExpandable(false);
        tree_->setIndentation(8);
        tree_->setTextElideMode(Qt::ElideMiddle);
        tree_->setContextMenuPolicy(Qt::CustomContextMenu);
        tree_->setStyleSheet("QTreeView { background: transparent; } QTreeView::item { height: 22px; }");
        facts_->setVerticalSpacing(3);
        notes_->setWordWrap(true);
        notes_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(10, 8, 10, 8);
        layout->addWidget(plainLabel("Recordings", "heading"));
        layout->addWidget(tree_, 1);
        layout->addLayout(facts_);
        layout->addWidget(notes_);

        // Queued, since the tree must not be rebuilt within its own signals.
        connect(&session, &Session::filesChanged, this, &FilesPanel::rebuild, Qt::QueuedConnection);
        connect(&session, &Session::channelChanged, this, &FilesPanel::followChoice, Qt::QueuedConnection);
        connect(tree_, &QTreeWidget::itemChanged, this, &FilesPanel::toggleOverlay);
        connect(tree_, &QTreeWidget::itemActivated, this, &FilesPanel::activate);
        connect(tree_, &QTreeWidget::itemClicked, this, [this](const QTreeWidgetItem* item) {
            if (!std::exchange(toggled_, false))
                activate(item);
        });
        connect(tree_, &QTreeWidget::itemPressed, this, [this] { toggled_ = false; });
        connect(tree_, &QWidget::customContextMenuRequested, this, [this, menu](QPoint point) {
            activate(tree_->itemAt(point));
            menu->popup(tree_->viewport()->mapToGlobal(point));
        });
    }

private:
    void rebuild() {
        const QSignalBlocker quiet(tree_);
        tree_->clear();
        for (const FileEntry& entry : session_.workspace().files) {
            const QString problem = session_.library().problem(entry.id);
            auto* file = new QTreeWidgetItem(tree_, {pathText(entry.path.filename())});
            file->setData(0, fileRole, entry.id);
            file->setToolTip(0, plainToolTip(problem.isEmpty() ? pathText(entry.path) : problem));
            file->setIcon(0, icon(problem.isEmpty() ? "graphic_eq" : "error_outline"));
            const std::shared_ptr<const Recording> recording = session_.library().recording(entry.id);
            for (int index = 0; recording && index < std::ssize(recording->channels); ++index) {
                auto* channel = new QTreeWidgetItem(file, {toQString(recording->channels[index].name)});
                channel->setData(0, fileRole, entry.id);
                channel->setData(0, channelRole, index);
                channel->setToolTip(
                    0, "Click to show this channel. Tick it to overlay its spectrum on the others.");
            }
        }
        addDerived();
        tree_->expandAll();
        followChoice();
    }

    void addDerived() {
        if (session_.workspace().derived.empty())
            return;
        auto* group = new QTreeWidgetItem(tree_, {"Derived"});
        group->setData(0, fileRole, -1);
        group->setIcon(0, icon("functions"));
        for (const DerivedChannel& derived : session_.workspace().derived) {
            const QString problem = session_.library().problem(derived.id);
            auto* channel = new QTreeWidgetItem(group, {toQString(derived.name)});
            channel->setData(0, fileRole, derived.id);
            channel->setToolTip(0, plainToolTip((toQString(derived.expression) + '\n' + problem).trimmed()));
            if (!problem.isEmpty())
                channel->setIcon(0, icon("error_outline"));
        }
    }

    void followChoice() {
        const Workspace& workspace = session_.workspace();
        const QSignalBlocker quiet(tree_);
        for (QTreeWidgetItemIterator item(tree_, QTreeWidgetItemIterator::NoChildren); *item; ++item) {
            const ChannelRef channel = channelOf(**item);
            const bool overlaid = std::ranges::find(workspace.overlays, channel) != workspace.overlays.end();
            if ((*item)->parent())
                (*item)->setCheckState(0, overlaid ? Qt::Checked : Qt::Unchecked);
            if (channel == workspace.active)
                tree_->setCurrentItem(*item);
        }
        showFacts();
    }

    void showFacts() {
        while (facts_->rowCount() > 0)
            facts_->removeRow(0);
        const ChannelPointer channel = session_.activeChannel();
        QStringList notes;
        if (channel) {
            addFact("Format", toQString(session_.activeRecording()->format));
            addFact("Samples", formatCount(channel->sampleCount()) + (channel->source.complex ? " IQ" : ""));
            addFact("Rate", channel->rateHz ? formatSi(*channel->rateHz, "S/s", 8) : "not known");
            if (channel->centerHz)
                addFact(!channel->source.complex && channel->offsetHz() != 0 ? "From" : "Centre",
                        formatSi(*channel->centerHz, "Hz", 11));
            if (channel->start)
                addFact("Start", toQString(io::startText(*channel->start)));
            if (channel->rateHz)
                addFact("Length", formatDuration(double(channel->sampleCount()) / *channel->rateHz));
            for (const std::string& note : session_.activeRecording()->notes)
                notes.append(toQString(note));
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

    void activate(const QTreeWidgetItem* item) {
        const auto& active = session_.workspace().active;
        if (!item || !session_.workspace().contains(channelOf(*item).file))
            return;
        if (item->parent() || !active || active->file != channelOf(*item).file)
            session_.activate(channelOf(*item));
        followChoice();
    }

    void toggleOverlay(const QTreeWidgetItem* item) {
        toggled_ = true;
        session_.edit([&](Workspace& workspace) {
            std::erase(workspace.overlays, channelOf(*item));
            if (item->checkState(0) == Qt::Checked && workspace.contains(channelOf(*item).file))
                workspace.overlays.push_back(channelOf(*item));
        });
    }

    Session& session_;
    QTreeWidget* tree_ = new QTreeWidget;
    QFormLayout* facts_ = new QFormLayout;
    QLabel* notes_ = plainLabel({}, "faint");
    bool toggled_ = false; ///< the click under way was on a check box
};

} // namespace

QWidget* makeFilesPanel(Session& session, QMenu* menu) {
    return new FilesPanel(session, menu);
}

} // namespace sidelobe::ui
