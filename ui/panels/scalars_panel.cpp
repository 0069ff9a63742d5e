#include "ui/format.h"
#include "ui/panels/panels.h"
#include "ui/panels/table.h"
#include "ui/session/session.h"

#include <QTabWidget>

namespace sidelobe::ui {

void addScalarsTab(Session& session, QTabWidget& tabs) {
    auto* table = new Table({{"Name", 160, false}, {"Value", 100, false}}, {});
    table->setObjectName("scalars");
    tabs.setTabVisible(tabs.addTab(table, "File values"), false);
    QObject::connect(&session, &Session::channelChanged, table, [&session, &tabs, table] {
        const FileEntry* file = session.activeFile();
        const std::shared_ptr<const Recording> recording =
            file != nullptr ? session.library().recording(file->id) : nullptr;
        const int count = recording ? int(recording->scalars.size()) : 0;
        tabs.setTabVisible(tabs.indexOf(table), count > 0);
        const auto cellOf = [recording](int row, int column) {
            const Scalar& scalar = recording->scalars[row];
            if (column == 0)
                return Cell{toQString(scalar.name)};
            const QString text = toQString(scalar.text + ' ' + scalar.unit).simplified();
            return scalar.number ? Cell{text, *scalar.number, toQString(scalar.unit)} : Cell{text};
        };
        table->setRows({.count = count, .cell = cellOf});
    });
}

} // namespace sidelobe::ui
