#include "ui/dialogs/figure_dialog.h"

#include "core/io/export/output_path.h"
#include "ui/dialogs/file_chooser.h"
#include "ui/dialogs/widgets.h"
#include "ui/format.h"
#include "ui/panels/panels.h"
#include "ui/panels/table.h"
#include "ui/shell/commands/background_export.h"
#include "ui/shell/main_window.h"

#include <QBuffer>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QSettings>
#include <QSpinBox>

namespace sidelobe::ui {
namespace {

constexpr const char* sizeKey = "figure/size";
constexpr QSize leastSize{320, 200};
constexpr QSize mostSize{3000, 3000};
constexpr QSize previewSize{640, 400};

class FigureDialog : public QDialog {
public:
    FigureDialog(MainWindow& window, int pane, Path suggestion)
        : QDialog(&window), window_(window), pane_(pane), suggestion_(std::move(suggestion)),
          options_(usualFigureOptions(pane)) {
        setObjectName("figureDialog");
        setWindowTitle("Export a figure");
        setAttribute(Qt::WA_DeleteOnClose);
        preview_->setFixedSize(previewSize);
        preview_->setAlignment(Qt::AlignCenter);
        legend_->setObjectName("figureLegend");
        legend_->setEditTriggers(Table::AllEditTriggers);
        legend_->setMinimumWidth(290);

        QPushButton* save = pushButton("saveFigure", "Save…", [this] { askAndSave(); });
        save->setDefault(true);
        auto* buttons = new QHBoxLayout;
        buttons->addWidget(pushButton("copyFigure", "Copy", [this] {
            QApplication::clipboard()->setImage(figureImage(window_.pageView(), options_));
            accept();
        }));
        buttons->addStretch();
        buttons->addWidget(pushButton("cancelFigure", "Cancel", [this] { reject(); }));
        buttons->addWidget(save);
        auto* side = new QVBoxLayout;
        side->addLayout(makeFields());
        side->addWidget(framed(legend_), 1);
        side->addLayout(buttons);
        auto* row = new QHBoxLayout(this);
        row->addWidget(preview_);
        row->addLayout(side);
        // A result or some detail may still be on its way.
        connect(&window.session().jobs(), &Jobs::timed, this, &FigureDialog::refresh, Qt::QueuedConnection);
        refresh();
    }

private:
    QLayout* makeFields() {
        auto* title = new QLineEdit;
        title->setObjectName("figureTitle");
        connect(title, &QLineEdit::textChanged, this, [this](const QString& text) {
            options_.title = text.simplified();
            refresh();
        });
        auto* scope = new QComboBox;
        scope->setObjectName("figureScope");
        scope->addItems({"This pane", "The whole page"});
        connect(scope, &QComboBox::currentIndexChanged, this, [this](int index) {
            options_.pane = index == 0 ? std::optional(pane_) : std::nullopt;
            refresh();
        });
        auto* size = new QHBoxLayout;
        for (const bool wide : {true, false}) {
            auto* length = new QSpinBox;
            length->setObjectName(wide ? "figureWidth" : "figureHeight");
            length->setAccessibleName(wide ? "Width" : "Height");
            length->setToolTip("A PNG has twice as many pixels each way, and a PDF as many points");
            length->setRange(wide ? leastSize.width() : leastSize.height(), mostSize.width());
            length->setSingleStep(20);
            length->setValue(wide ? options_.size.width() : options_.size.height());
            connect(length, &QSpinBox::valueChanged, this, [this, wide](int value) {
                (wide ? options_.size.rwidth() : options_.size.rheight()) = value;
                QSettings().setValue(sizeKey, options_.size);
                refresh();
            });
            size->addWidget(length, 1);
            if (wide)
                size->addWidget(plainLabel("×"));
        }
        auto* values = new QCheckBox("Values beside the markers");
        values->setChecked(options_.paper.markerValues);
        connect(values, &QCheckBox::toggled, this, [this](bool on) {
            options_.paper.markerValues = on;
            refresh();
        });
        auto* form = new QFormLayout;
        form->addRow("Title", title);
        form->addRow("Show", scope);
        form->addRow("Size", size);
        form->addRow("", values);
        return form;
    }

    void refresh() {
        QStringList names;
        for (const auto& [plot, place] : window_.pageView().placesIn({}, options_.pane))
            names << plot->traceNames();
        names.removeDuplicates();
        legend_->setRows({int(names.size()),
                          [this, names](int row, int column) {
                              return column == 0 ? names[row]
                                                 : options_.paper.names.value(names[row], names[row]);
                          },
                          [](int, int column) { return column == 1; },
                          [this, names](int row, int, const QString& text) {
                              options_.paper.names[names[row]] =
                                  text.simplified().isEmpty() ? names[row] : text.simplified();
                              refresh();
                          }});
        QImage picture =
            figureImage(window_.pageView(), options_)
                .scaled(previewSize * devicePixelRatioF(), Qt::KeepAspectRatio, Qt::SmoothTransformation);
        picture.setDevicePixelRatio(devicePixelRatioF());
        preview_->setPixmap(QPixmap::fromImage(picture));
    }

    void askAndSave() {
        askWhereToSave(this, "Save the figure", suggestion_, {{"PNG", "png"}, {"PDF", "pdf"}},
                       [this](const Path& path, int) {
                           // Only drawing needs this thread.
                           const bool isPdf = extensionOf(path) == "pdf";
                           const auto write =
                               [path, pdf = isPdf ? figurePdf(window_.pageView(), options_) : QByteArray(),
                                image = isPdf ? QImage() : figureImage(window_.pageView(), options_)](
                                   const Control& control) {
                                   requireExtension(path, {"png", "pdf"});
                                   QBuffer png;
                                   if (!image.isNull() && !image.save(&png, "PNG"))
                                       throw std::bad_alloc();
                                   OutputFile file(path);
                                   file.write((image.isNull() ? pdf : png.data()).toStdString());
                                   control.throwIfStopped();
                                   file.commit();
                                   return Warnings();
                               };
                           exportInBackground(window_.session(), &window_, path, write);
                           QMetaObject::invokeMethod(this, &QDialog::accept, Qt::QueuedConnection);
                       });
    }

    MainWindow& window_;
    int pane_;
    Path suggestion_;
    FigureOptions options_;
    QLabel* preview_ = plainLabel();
    Table* legend_ = new Table({{"Trace", 120, false}, {"In the legend", 120, false}}, "There is no legend.");
};

} // namespace

FigureOptions usualFigureOptions(int pane) {
    return {.pane = pane,
            .size = QSettings()
                        .value(sizeKey, FigureOptions().size)
                        .toSize()
                        .expandedTo(leastSize)
                        .boundedTo(mostSize)};
}

void askForFigure(MainWindow& window, int pane, const Path& suggestion) {
    (new FigureDialog(window, pane, suggestion))->open();
}

} // namespace sidelobe::ui
