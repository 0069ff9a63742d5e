#include "ui/manual/manual_window.h"

#include "ui/dialogs/widgets.h"
#include "ui/manual/manual_view.h"
#include "ui/theme.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QPointer>
#include <QScopedValueRollback>
#include <QScreen>
#include <QShortcut>
#include <QSplitter>
#include <QToolBar>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace sidelobe::ui {
namespace {

constexpr int pageRole = Qt::UserRole;
constexpr int anchorRole = Qt::UserRole + 1;

ManualPlace placeOf(const QTreeWidgetItem& item) {
    return {item.data(0, pageRole).toString(), item.data(0, anchorRole).toString()};
}

QTreeWidgetItem* addEntry(QTreeWidgetItem* parent, const QString& text, const ManualPlace& place) {
    auto* item = new QTreeWidgetItem(parent, {text});
    item->setData(0, pageRole, place.page);
    item->setData(0, anchorRole, place.anchor);
    item->setToolTip(0, text);
    item->setSizeHint(0, {0, 21});
    return item;
}

QTreeWidget* makeList(const char* name) {
    auto* list = new QTreeWidget;
    list->setObjectName(name);
    list->setHeaderHidden(true);
    list->setRootIsDecorated(false);
    list->setIndentation(14);
    list->setFrameShape(QFrame::NoFrame);
    list->viewport()->setBackgroundRole(QPalette::Window);
    return list;
}

void addPage(QTreeWidgetItem* group, const QString& page) {
    QTreeWidgetItem* entry = nullptr;
    for (const ManualSection& section : manualSections()) {
        if (section.place.page == page && entry == nullptr)
            entry = addEntry(group, section.heading, {page});
        else if (section.place.page == page && section.level == 2)
            addEntry(entry, section.heading, section.place);
    }
}

/// Under each heading of the contents, the pages that it links to.
void listContents(QTreeWidget& list) {
    QSet<QString> listed{contentsPage};
    for (const ManualSection& section : manualSections()) {
        if (section.place.page != contentsPage || (section.level > 1 && section.links.isEmpty()))
            continue;
        QTreeWidgetItem* group = addEntry(list.invisibleRootItem(), section.heading, section.place);
        QFont font = list.font();
        font.setWeight(QFont::DemiBold);
        group->setFont(0, font);
        group->setSizeHint(0, {0, 28});
        for (const ManualPlace& link : section.links)
            if (!listed.contains(link.page))
                addPage(group, *listed.insert(link.page));
        group->setExpanded(true);
    }
}

class ManualWindow : public QWidget {
public:
    ManualWindow() {
        setAttribute(Qt::WA_QuitOnClose, false);
        setObjectName("manual");
        search_->setObjectName("manualSearch");
        search_->setPlaceholderText("Search the manual (Ctrl+F)");
        search_->setClearButtonEnabled(true);
        search_->setMaximumWidth(320);
        search_->installEventFilter(this);
        listContents(*contents_);
        found_->hide();

        auto* lists = new QWidget;
        auto* left = new QVBoxLayout(lists);
        left->setContentsMargins(6, 6, 0, 0);
        left->addWidget(contents_);
        left->addWidget(found_);
        auto* columns = new QSplitter;
        columns->setHandleWidth(1);
        columns->addWidget(lists);
        columns->addWidget(view_);
        columns->setStretchFactor(1, 1);
        columns->setCollapsible(1, false);
        columns->setSizes({270, 850});
        auto* rows = new QVBoxLayout(this);
        rows->setContentsMargins({});
        rows->setSpacing(0);
        rows->addWidget(makeToolBar());
        rows->addWidget(notice_);
        rows->addWidget(columns, 1);

        addKey({QKeySequence::Find}, [this] {
            search_->setFocus();
            search_->selectAll();
        });
        addKey({Qt::Key_Escape}, [this] { search_->text().isEmpty() ? void(close()) : search_->clear(); });
        addKey({QKeySequence("Ctrl++"), QKeySequence("Ctrl+=")}, [this] { view_->changeTextSize(1); });
        addKey({QKeySequence("Ctrl+-")}, [this] { view_->changeTextSize(-1); });
        for (QTreeWidget* list : {contents_, found_}) {
            const auto choose = [this](const QTreeWidgetItem* item) {
                if (item != nullptr && !following_)
                    view_->turnTo(placeOf(*item), words());
            };
            connect(list, &QTreeWidget::currentItemChanged, this, choose);
            connect(list, &QTreeWidget::itemClicked, this, choose);
        }
        connect(search_, &QLineEdit::textChanged, this, &ManualWindow::listFound);
        connect(search_, &QLineEdit::returnPressed, this, [this] { stepThroughFound(1); });
        connect(view_, &ManualView::turned, this, &ManualWindow::followView);
        connect(view_, &ManualView::refused, this,
                [this](const QString& message) { notice_->say(Notice::Tone::Neutral, message); });
    }

    void showAt(const ManualPlace& place) {
        search_->clear();
        setWindowState(windowState() & ~Qt::WindowMinimized);
        view_->setFocus();
        show();
        view_->turnTo(place);
        raise();
        activateWindow();
    }

protected:
    bool eventFilter(QObject*, QEvent* event) override {
        const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
        if (key != Qt::Key_Down && key != Qt::Key_Up)
            return false;
        stepThroughFound(key == Qt::Key_Down ? 1 : -1);
        return true;
    }

private:
    QStringList words() const { return search_->text().split(' ', Qt::SkipEmptyParts); }

    void addKey(const QList<QKeySequence>& keys, const std::function<void()>& pressed) {
        auto* shortcut = new QShortcut(this);
        shortcut->setKeys(keys);
        connect(shortcut, &QShortcut::activated, this, pressed);
    }

    QToolBar* makeToolBar() {
        auto* bar = new QToolBar;
        bar->setIconSize({18, 18});
        const auto add = [&](const QString& text, const char* glyph, const QKeySequence& key,
                             const std::function<void()>& run) {
            QAction* action = bar->addAction(icon(glyph), text, key, this, run);
            action->setObjectName("manual" + text);
            action->setToolTip(text + " (" + key.toString(QKeySequence::NativeText) + ')');
            return action;
        };
        back_ = add("Back", "arrow_back", {"Alt+Left"}, [this] { view_->backward(); });
        forward_ = add("Forward", "arrow_forward", {"Alt+Right"}, [this] { view_->forward(); });
        add("Contents", "home", {"Alt+Home"}, [this] {
            search_->clear();
            view_->turnTo({contentsPage});
        });
        bar->addSeparator();
        bar->addWidget(search_);
        return bar;
    }

    void listFound() {
        const QScopedValueRollback quiet(following_, true);
        found_->clear();
        for (const ManualSection* section : searchManual(words())) {
            const QString title = sectionAt({section->place.page})->heading;
            addEntry(found_->invisibleRootItem(),
                     section->heading + (section->level > 1 ? "  –  " + title : ""), section->place);
        }
        if (found_->topLevelItemCount() == 0)
            addEntry(found_->invisibleRootItem(), "No section has these words.", {})
                ->setFlags(Qt::NoItemFlags);
        contents_->setVisible(words().isEmpty());
        found_->setVisible(!words().isEmpty());
        view_->mark(words());
    }

    void stepThroughFound(int rows) {
        QTreeWidgetItem* next = found_->topLevelItem(found_->currentIndex().row() + rows);
        if (next != nullptr && !next->isDisabled())
            found_->setCurrentItem(next);
    }

    void followView() {
        const QScopedValueRollback quiet(following_, true);
        const ManualPlace place = view_->place();
        const ManualSection* top = sectionAt({place.page});
        setWindowTitle((top != nullptr && place.page != contentsPage ? top->heading + " – " : "") +
                       "Sidelobe manual");
        back_->setEnabled(view_->canGo(-1));
        forward_->setEnabled(view_->canGo(1));
        notice_->hide();
        QTreeWidgetItem* nearest = nullptr;
        for (QTreeWidgetItemIterator item(contents_); *item != nullptr; ++item) {
            const ManualPlace own = placeOf(**item);
            if (own.anchor.isEmpty())
                (*item)->setExpanded(own.page == place.page);
            if (own.page == place.page && (nearest == nullptr || own == place))
                nearest = *item;
        }
        contents_->setCurrentItem(nearest);
    }

    ManualView* view_ = new ManualView;
    QLineEdit* search_ = new QLineEdit;
    QTreeWidget* contents_ = makeList("manualPages");
    QTreeWidget* found_ = makeList("manualFound");
    Notice* notice_ = new Notice("manualNotice");
    QAction* back_ = nullptr;
    QAction* forward_ = nullptr;
    bool following_ = false; ///< a list then changes without the user
};

} // namespace

void showManual(QWidget& owner, const ManualPlace& place) {
    // As a child, it would stay in front of its owner on Windows, and each of that one's dialogs would block
    // it.
    static QPointer<ManualWindow> window;
    if (!window) {
        window = new ManualWindow;
        window->resize(QSize(1120, 820).boundedTo(owner.screen()->availableSize() * 0.9));
        QObject::connect(&owner, &QObject::destroyed, [] { delete window; });
    }
    window->showAt(place);
}

} // namespace sidelobe::ui
