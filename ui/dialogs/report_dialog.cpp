#include "ui/dialogs/report_dialog.h"

#include "core/analyses/analysis.h"
#include "core/project/arranging.h"
#include "core/project/report/choices.h"
#include "core/project/report/recording_report.h"
#include "ui/dialogs/file_chooser.h"
#include "ui/dialogs/widgets.h"
#include "ui/format.h"
#include "ui/panels/panels.h"
#include "ui/render/render_report.h"
#include "ui/session/plans.h"
#include "ui/shell/commands/background_export.h"
#include "ui/shell/main_window.h"

#include <QCheckBox>
#include <QDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QSpinBox>
#include <QTimer>
#include <QTreeWidget>

namespace sidelobe::ui {
namespace {

constexpr int sheetWidth = 640;
constexpr int mostSheets = 20;
constexpr int typingPauseMilliseconds = 200;

/// A report covers the selection.
Plan planOf(const Planner& planner, const Control& control) {
    Plan plan = planner.plan(control);
    if (const std::optional<Interval>& seconds = planner.workspace.selectionSeconds)
        plan.selection = {std::max(seconds->low, 0.0), seconds->high};
    return plan;
}

QString titleOf(const Workspace& workspace, const Pane& pane) {
    if (pane.kind != PaneKind::Measurement)
        return paneTypes.at(size_t(pane.kind)).title;
    const std::string& name = workspace.settings.measurements.at(pane.measurement).name;
    return toQString(findAnalysis(name) != nullptr ? findAnalysis(name)->title : name);
}

class ReportDialog : public QDialog {
public:
    ReportDialog(MainWindow& window, std::shared_ptr<const Recording> recording)
        : QDialog(&window), window_(window), session_(window.session()), recording_(std::move(recording)),
          gatherer_(session_.jobs(), "Report"), printer_(session_.jobs(), {}) {
        setObjectName("reportDialog");
        setWindowTitle("Report");
        setAttribute(Qt::WA_DeleteOnClose);
        auto* sheets = new QWidget;
        sheets->setLayout(sheets_);
        auto* preview = new QScrollArea;
        preview->setBackgroundRole(QPalette::Mid);
        preview->setWidgetResizable(true);
        preview->setWidget(sheets);
        preview->setMinimumWidth(sheetWidth + 44);

        save_->setDefault(true);
        auto* buttons = new QHBoxLayout;
        buttons->addStretch();
        buttons->addWidget(pushButton("closeReport", "Close", [this] { reject(); }));
        buttons->addWidget(save_);
        auto* side = new QVBoxLayout;
        side->addLayout(makeFields());
        side->addWidget(framed(makePaneList()), 1);
        side->addWidget(notice_);
        side->addLayout(buttons);
        auto* row = new QHBoxLayout(this);
        row->addWidget(preview, 1);
        row->addLayout(side);
        resize(sheetWidth + 420, std::max(600, window.height() - 60));

        pause_.setSingleShot(true);
        connect(&pause_, &QTimer::timeout, this, &ReportDialog::print);
        // A field that was being typed in hands over its value only when this dialog takes the focus.
        connect(&session_, &Session::contentChanged, this, &ReportDialog::followSession);
        gather();
    }

private:
    ReportChoices choices() const { return session_.workspace().report.value_or(ReportChoices()); }

    void edit(const std::function<void(Workspace&, ReportChoices&)>& change) {
        session_.edit([&](Workspace& workspace) {
            workspace.report = choices();
            change(workspace, *workspace.report);
        });
        pause_.start(typingPauseMilliseconds);
    }

    QWidget* lineFor(const char* name, std::string ReportChoices::*text, const QString& hint) {
        auto* line = new QLineEdit(toQString(choices().*text));
        line->setObjectName(name);
        line->setPlaceholderText(hint);
        connect(line, &QLineEdit::textChanged, this, [this, text](const QString& typed) {
            edit([&](Workspace&, ReportChoices& chosen) { chosen.*text = typed.simplified().toStdString(); });
        });
        return line;
    }

    QCheckBox* boxFor(const char* name, bool ReportChoices::*flag, const QString& label) {
        auto* box = new QCheckBox(label);
        box->setObjectName(name);
        box->setChecked(choices().*flag);
        connect(box, &QCheckBox::toggled, this, [this, flag](bool on) {
            edit([&](Workspace&, ReportChoices& chosen) { chosen.*flag = on; });
        });
        return box;
    }

    QLayout* logoButtons() {
        const auto take = [this](const Path& path) {
            try {
                edit([logo = loadLogo(path)](Workspace&, ReportChoices& chosen) { chosen.logo = logo; });
            } catch (const Error& error) {
                notice_->say(Notice::Tone::Error, messageOf(error));
            }
        };
        auto* row = new QHBoxLayout;
        row->addWidget(pushButton("reportLogo", "Choose…", [this, take] {
            askWhatToOpen(this, "The logo", recording_->path.parent_path(), "PNG (*.png)", take);
        }));
        row->addWidget(pushButton("reportNoLogo", "None", [this] {
            edit([](Workspace&, ReportChoices& chosen) { chosen.logo.reset(); });
        }));
        return row;
    }

    QLayout* makeFields() {
        auto* notes = new QPlainTextEdit(toQString(session_.workspace().notes));
        notes->setObjectName("reportNotes");
        notes->setTabChangesFocus(true);
        notes->setFixedHeight(84);
        connect(notes, &QPlainTextEdit::textChanged, this, [this, notes] {
            edit([&](Workspace& workspace, ReportChoices&) {
                workspace.notes = notes->toPlainText().toStdString();
            });
        });
        auto* rows = new QSpinBox;
        rows->setObjectName("reportRows");
        rows->setRange(0, mostTableRows);
        rows->setValue(choices().tableRows);
        rows->setToolTip("The most rows that a table has in the PDF");
        connect(rows, &QSpinBox::valueChanged, this, [this](int count) {
            edit([&](Workspace&, ReportChoices& chosen) { chosen.tableRows = count; });
        });
        auto* form = new QFormLayout;
        form->addRow("Title", lineFor("reportTitle", &ReportChoices::title,
                                      "Report on " + pathText(recording_->path.filename())));
        form->addRow("Author", lineFor("reportAuthor", &ReportChoices::author, {}));
        form->addRow("Notes", notes);
        form->addRow("Logo", logoButtons());
        form->addRow("Table rows", rows);
        form->addRow("With", boxFor("reportAllChannels", &ReportChoices::allChannels,
                                    "All channels, not only the chosen ones"));
        form->addRow("", boxFor("reportWithNotes", &ReportChoices::notes, "The notes"));
        form->addRow("", boxFor("reportSignature", &ReportChoices::signature, "A place to sign"));
        form->addRow("", boxFor("reportSettings", &ReportChoices::settings, "What is needed to repeat it"));
        return form;
    }

    QWidget* makePaneList() {
        auto* tree = new QTreeWidget;
        tree->setObjectName("reportPanes");
        tree->setHeaderLabel("Pages and panes");
        tree->setFrameShape(QFrame::NoFrame);
        const Workspace& workspace = session_.workspace();
        for (const Page& page : workspace.settings.arrangement.pages) {
            auto* branch = new QTreeWidgetItem(tree, {toQString(page.name)});
            branch->setFlags(branch->flags() | Qt::ItemIsAutoTristate);
            for (const int id : panesIn(page.layout)) {
                const Pane& pane = *workspace.settings.arrangement.pane(id);
                auto* leaf = new QTreeWidgetItem(branch, {titleOf(workspace, pane)});
                leaf->setData(0, Qt::UserRole, id);
                leaf->setCheckState(0, pane.display.inReport ? Qt::Checked : Qt::Unchecked);
            }
        }
        tree->expandAll();
        connect(tree, &QTreeWidget::itemChanged, this, [this](const QTreeWidgetItem* item) {
            edit([&](Workspace& edited, ReportChoices&) {
                if (Pane* pane = edited.settings.arrangement.pane(item->data(0, Qt::UserRole).toInt());
                    pane != nullptr && item->parent() != nullptr)
                    pane->display.inReport = item->checkState(0) == Qt::Checked;
            });
        });
        return tree;
    }

    /// All that the numbers rest on. It has every pane, so that a tick costs no pass.
    Workspace basis() const {
        Workspace workspace = session_.workspace();
        workspace.report = ReportChoices{.allChannels = choices().allChannels};
        workspace.notes.clear();
        for (Pane& pane : workspace.settings.arrangement.panes)
            pane.display.inReport = true;
        return workspace;
    }

    void followSession() {
        // A live recording moves the view many times a second, and nothing else.
        seen_.view = session_.workspace().view;
        if (seen_ == session_.workspace())
            return;
        seen_ = session_.workspace();
        Workspace now = basis();
        now.view = gathered_.view;
        if (now != gathered_)
            gather();
    }

    void gather() {
        Planner planner(session_);
        planner.workspace = gathered_ = basis();
        matter_.reset();
        save_->setEnabled(false);
        notice_->say(Notice::Tone::Neutral, "Measuring…");
        gatherer_.start(
            [planner, recording = recording_](const Control& control) {
                return gatherReport(planOf(planner, control), recording, planner.backends, control);
            },
            [this](ReportMatter matter) {
                matter_ = std::make_shared<const ReportMatter>(std::move(matter));
                save_->setEnabled(true);
                print();
            },
            [this](const std::exception& error) { notice_->say(Notice::Tone::Error, messageOf(error)); });
    }

    void print() {
        if (!matter_)
            return;
        printer_.start(
            [matter = matter_, workspace = session_.workspace(),
             width = int(sheetWidth * devicePixelRatioF())](const Control& control) {
                return previewOf(reportOf(*matter, workspace), width, mostSheets, control);
            },
            [this](const ReportPreview& preview) { showSheets(preview); },
            [this](const std::exception& error) { notice_->say(Notice::Tone::Error, messageOf(error)); });
    }

    void showSheets(const ReportPreview& preview) {
        // The labels are kept, and with them the place that is in view.
        while (sheets_->count() < preview.pages.size())
            sheets_->addWidget(plainLabel(), 0, Qt::AlignHCenter | Qt::AlignTop);
        for (int index = 0; index < sheets_->count(); ++index) {
            auto* sheet = static_cast<QLabel*>(sheets_->itemAt(index)->widget());
            QPixmap picture = QPixmap::fromImage(preview.pages.value(index));
            picture.setDevicePixelRatio(devicePixelRatioF());
            sheet->setPixmap(picture);
            sheet->setVisible(index < preview.pages.size());
        }
        notice_->say(
            Notice::Tone::Neutral,
            (preview.pageCount == 1 ? QString("1 page.") : QString("%1 pages.").arg(preview.pageCount)) +
                (preview.pageCount > mostSheets ? QString(" The first %1 are shown.").arg(mostSheets) : ""));
    }

    void askAndSave() {
        askWhereToSave(this, "Save the report", Path(recording_->path).replace_extension(),
                       {{"PDF", "pdf"}, {"Web page", "html"}}, [this](const Path& path, int) {
                           edit([](Workspace&, ReportChoices&) {});
                           exportInBackground(session_, &window_, path,
                                              [path, matter = matter_,
                                               workspace = session_.workspace()](const Control& control) {
                                                  saveDocument(path, reportOf(*matter, workspace), control);
                                                  return matter->problems();
                                              });
                           QMetaObject::invokeMethod(this, &QDialog::accept, Qt::QueuedConnection);
                       });
    }

    MainWindow& window_;
    Session& session_;
    std::shared_ptr<const Recording> recording_;
    Workspace seen_ = session_.workspace();
    Workspace gathered_;
    std::shared_ptr<const ReportMatter> matter_;
    QVBoxLayout* sheets_ = new QVBoxLayout;
    Notice* notice_ = new Notice("reportNotice");
    QPushButton* save_ = pushButton("saveReport", "Save…", [this] { askAndSave(); });
    QTimer pause_;
    JobRunner gatherer_;
    JobRunner printer_;
};

} // namespace

void addReports(MainWindow& window) {
    const Session& session = window.session();
    const auto recording = [&session] {
        return session.activeFile() != nullptr ? session.library().recording(session.activeFile()->id)
                                               : nullptr;
    };
    window.addCommand(window.menu(Menu::Tools),
                      {"report",
                       "&Report…",
                       {"Ctrl+Shift+R"},
                       {},
                       [&window, recording] { (new ReportDialog(window, recording()))->open(); },
                       [&session, recording] { return session.activeChannel() && recording(); }});
}

} // namespace sidelobe::ui
