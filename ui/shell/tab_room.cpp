#include "ui/shell/tab_room.h"

#include <QSplitter>
#include <QTabBar>
#include <QTabWidget>

#include <numeric>

namespace sidelobe::ui {

void lendRoomTo(QTabWidget* tabs) {
    auto* rows = qobject_cast<QSplitter*>(tabs->parentWidget());
    const auto before = std::make_shared<QList<int>>();
    QObject::connect(rows, &QSplitter::splitterMoved, tabs, [before] { before->clear(); });
    QObject::connect(tabs, &QTabWidget::currentChanged, tabs, [tabs, rows, before] {
        if (!before->isEmpty())
            rows->setSizes(std::exchange(*before, {}));
        if (!tabs->currentWidget() || !tabs->currentWidget()->property("wantsRoom").toBool())
            return;
        const int wanted = tabs->currentWidget()->sizeHint().height() + tabs->tabBar()->height();
        QList<int> sizes = rows->sizes();
        const int own = sizes.takeLast();
        const int others = std::reduce(sizes.begin(), sizes.end());
        if (own >= wanted || others <= wanted - own)
            return;
        *before = rows->sizes();
        for (int& size : sizes)
            size -= size * (wanted - own) / others;
        rows->setSizes(sizes << wanted);
    });
}

} // namespace sidelobe::ui
