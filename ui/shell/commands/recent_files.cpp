#include "ui/format.h"
#include "ui/live/recorder.h"
#include "ui/panels/panels.h"
#include "ui/shell/commands/exchange.h"
#include "ui/shell/main_window.h"

#include <QMenu>
#include <QSettings>
#include <QToolButton>
#include <QVBoxLayout>
#include <QVariantList>
#include <QVariantMap>

namespace sidelobe::ui {
namespace {

constexpr size_t mostKept = 12;
constexpr size_t mostWelcomed = 6;
constexpr const char* settingsKey = "files/recent";

/// A recording with the options that it was opened with, or a workspace.
struct Recent {
    Path path;
    OpenOptions options;
};

std::vector<Recent> loadRecents() {
    std::vector<Recent> recents;
    for (const QVariant& stored : QSettings().value(settingsKey).toList()) {
        const QVariantMap entry = stored.toMap();
        Recent recent{toPath(entry["path"].toString())};
        for (const auto& [name, value] : entry["options"].toMap().toStdMap())
            recent.options[name.toStdString()] = value.toString().toStdString();
        recents.push_back(std::move(recent));
    }
    return recents;
}

void storeRecents(const std::vector<Recent>& recents) {
    QVariantList stored;
    for (const Recent& recent : recents) {
        QVariantMap options;
        for (const auto& [name, value] : recent.options)
            options[toQString(name)] = toQString(value);
        stored.append(QVariantMap{{"path", pathText(recent.path)}, {"options", options}});
    }
    QSettings().setValue(settingsKey, stored);
}

class RecentFiles : public QObject {
public:
    explicit RecentFiles(MainWindow& window)
        : QObject(&window), window_(window), menu_(new QMenu("Open recen&t", &window)),
          welcome_(new QWidget) {
        menu_->setObjectName("recentMenu");
        menu_->setToolTipsVisible(true);
        window.menu(Menu::File)->insertMenu(window.action("afterOpen"), menu_);
        auto* column = new QVBoxLayout(welcome_);
        column->setSpacing(1);
        QLabel* heading = plainLabel("Recent", "faint");
        heading->setContentsMargins(6, 8, 0, 2);
        column->addWidget(heading);
        window.welcomeRow()->addWidget(welcome_, 0, Qt::AlignTop);

        Session& session = window.session();
        connect(&session.library(), &Library::opened, this, [this, &session](int file) {
            const FileEntry& entry = *session.workspace().file(file);
            if (!isWatched(entry.path))
                remember({entry.path, entry.options});
        });
        connect(&session, &Session::changed, this, [this, &session] {
            const Path& savedAs = session.workspace().savedAs;
            if (std::exchange(workspacePath_, savedAs) != savedAs && !savedAs.empty())
                remember({savedAs});
        });
        list(loadRecents());
    }

private:
    void remember(const Recent& recent) {
        if (window_.property("unattended").toBool())
            return;
        // Another window may have added to them.
        std::vector<Recent> recents = loadRecents();
        std::erase_if(recents, [&](const Recent& other) { return other.path == recent.path; });
        recents.insert(recents.begin(), recent);
        recents.resize(std::min(recents.size(), mostKept));
        storeRecents(recents);
        list(recents);
    }

    void list(const std::vector<Recent>& recents) {
        // Later, since one of these may be what has led here.
        for (QAction* old : menu_->actions()) {
            menu_->removeAction(old);
            old->deleteLater();
        }
        for (QToolButton* old : welcome_->findChildren<QToolButton*>()) {
            old->hide();
            old->deleteLater();
        }
        for (size_t index = 0; index < recents.size(); ++index)
            add(recents[index], index < mostWelcomed);
        menu_->addSeparator();
        menu_->addAction("&Forget these", this, [this] {
            storeRecents({});
            list({});
        });
        menu_->setEnabled(!recents.empty());
        welcome_->setVisible(!recents.empty());
    }

    void add(const Recent& recent, bool welcomed) {
        const auto shortened = [this](const Path& path) {
            const QString text = pathText(path).simplified();
            return menu_->fontMetrics().elidedText(text, Qt::ElideMiddle, 280).replace('&', "&&");
        };
        const QString text =
            shortened(recent.path.filename()) + "  –  " + shortened(recent.path.parent_path());
        const auto open = [this, recent] { window_.open({recent.path}, recent.options); };
        menu_->addAction(text, this, open)->setToolTip(plainToolTip(pathText(recent.path)));
        if (!welcomed)
            return;
        auto* button = new QToolButton;
        button->setObjectName("recent");
        button->setText(text);
        connect(button, &QToolButton::clicked, this, open);
        welcome_->layout()->addWidget(button);
    }

    MainWindow& window_;
    QMenu* menu_;
    QWidget* welcome_;
    Path workspacePath_;
};

} // namespace

void addRecentFiles(MainWindow& window) {
    new RecentFiles(window);
}

} // namespace sidelobe::ui
