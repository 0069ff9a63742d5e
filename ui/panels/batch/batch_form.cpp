#include "ui/panels/batch/batch_form.h"

#include "ui/dialogs/widgets.h"
#include "ui/format.h"
#include "ui/panels/panels.h"

#include <QCheckBox>
#include <QFileDialog>
#include <QGridLayout>
#include <QLineEdit>
#include <QPushButton>

namespace sidelobe::ui {
namespace {

/// Calls `show` with the workspace's batch after each change.
void follow(Session& session, QWidget* widget, const std::function<void(const BatchSetup&)>& show) {
    QObject::connect(&session, &Session::contentChanged, widget,
                     [&session, show] { show(session.workspace().batch.value_or(BatchSetup())); });
}

QLineEdit* lineEdit(const QString& name, const QString& hint) {
    auto* edit = new QLineEdit;
    edit->setObjectName(name);
    edit->setPlaceholderText(hint);
    return edit;
}

QLayout* folderField(Session& session, QLineEdit* edit, const QString& title, Path BatchSetup::*folder) {
    const auto folderOf = [](const QString& text) {
        return text.isEmpty() ? Path() : absolutePath(toPath(text));
    };
    const auto set = [=, &session](const QString& text) {
        editBatch(session, [&](BatchSetup& setup) { setup.*folder = folderOf(text); });
    };
    QObject::connect(edit, &QLineEdit::textEdited, edit, set);
    follow(session, edit, [=](const BatchSetup& setup) {
        if (folderOf(edit->text()) != setup.*folder)
            edit->setText(pathText(setup.*folder));
    });
    const auto choose = [edit, title, set] {
        auto* dialog = new QFileDialog(edit, title, edit->text());
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setFileMode(QFileDialog::Directory);
        QObject::connect(dialog, &QFileDialog::fileSelected, edit, set);
        dialog->open();
    };
    edit->setAccessibleName(title);
    auto* row = new QHBoxLayout;
    row->addWidget(edit);
    row->addWidget(pushButton(edit->objectName() + "Choose", "Choose…", choose));
    return row;
}

QCheckBox* checkBox(Session& session, const QString& name, const QString& label, bool BatchSetup::*flag) {
    auto* box = new QCheckBox(label);
    box->setObjectName(name);
    QObject::connect(box, &QCheckBox::clicked, box, [&session, flag](bool on) {
        editBatch(session, [&](BatchSetup& setup) { setup.*flag = on; });
    });
    follow(session, box, [box, flag](const BatchSetup& setup) { box->setChecked(setup.*flag); });
    return box;
}

} // namespace

void editBatch(Session& session, const std::function<void(BatchSetup&)>& change) {
    session.edit([&](Workspace& workspace) {
        if (workspace.batch)
            change(*workspace.batch);
    });
}

QWidget* makeBatchForm(Session& session) {
    QLineEdit* pattern = lineEdit("batchPattern", "Any name; or a pattern, such as pump*.wav");
    QObject::connect(pattern, &QLineEdit::textEdited, pattern, [&session](const QString& text) {
        editBatch(session, [&](BatchSetup& setup) { setup.pattern = text.toStdString(); });
    });
    follow(session, pattern, [pattern](const BatchSetup& setup) {
        if (pattern->text() != toQString(setup.pattern))
            pattern->setText(toQString(setup.pattern));
    });
    auto* options = new QHBoxLayout;
    options->addWidget(
        checkBox(session, "batchActiveOnly", "Only the active channel", &BatchSetup::activeOnly));
    options->addWidget(checkBox(session, "batchReports", "A report on each file", &BatchSetup::reports));

    auto* form = new QWidget;
    auto* grid = new QGridLayout(form);
    grid->setContentsMargins({});
    grid->setColumnStretch(1, 1);
    grid->addWidget(plainLabel("Recordings in", "faint"), 0, 0);
    grid->addLayout(
        folderField(session, lineEdit("batchInput", {}), "The folder of recordings", &BatchSetup::input), 0,
        1);
    grid->addWidget(pattern, 0, 2);
    grid->addWidget(plainLabel("Results to", "faint"), 1, 0);
    grid->addLayout(folderField(session, lineEdit("batchOutput", "A folder \"batch\" among the recordings"),
                                "The folder for the results", &BatchSetup::output),
                    1, 1);
    grid->addLayout(options, 1, 2);
    return form;
}

} // namespace sidelobe::ui
