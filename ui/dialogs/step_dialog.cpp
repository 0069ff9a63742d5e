#include "ui/dialogs/step_dialog.h"

#include "core/view/channel_view.h"
#include "ui/dialogs/widgets.h"
#include "ui/format.h"
#include "ui/panels/panels.h"
#include "ui/panels/setting_fields.h"
#include "ui/panes/figure_view.h"
#include "ui/session/defining.h"
#include "ui/session/navigation.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace sidelobe::ui {
namespace {

class StepDialog : public QDialog {
public:
    StepDialog(Session& session, const EverydayStep& first, QWidget* parent)
        : QDialog(parent), session_(session), place_(*session.workspace().active),
          channel_(session.activeChannel()), runner_(session.jobs(), {}) {
        setObjectName("stepDialog");
        setWindowTitle((first.isFilter() ? "Filter " : "Process ") + toQString(nameOf(session, place_)));
        setAttribute(Qt::WA_DeleteOnClose);
        kind_->setObjectName("stepKind");
        for (const EverydayStep& each : everydaySteps())
            kind_->addItem(toQString(each.title));
        kind_->setCurrentIndex(int(&first - everydaySteps().data()));
        name_->setObjectName("stepName");
        make_->setDefault(true);
        form_->addRow("Step", kind_);
        form_->addRow("New channel", name_);

        auto* buttons = new QHBoxLayout;
        buttons->addStretch();
        buttons->addWidget(pushButton("cancelStep", "Cancel", [this] { reject(); }));
        buttons->addWidget(make_);
        auto* side = new QWidget;
        side->setFixedWidth(270);
        auto* column = new QVBoxLayout(side);
        column->setContentsMargins({});
        column->addLayout(form_);
        column->addWidget(formula_);
        column->addWidget(notice_);
        column->addStretch();
        column->addLayout(buttons);
        auto* row = new QHBoxLayout(this);
        row->addWidget(framed(preview_), 1);
        row->addWidget(side);
        resize(900, 480);
        connect(kind_, &QComboBox::currentIndexChanged, this, &StepDialog::makeFields);
        makeFields();
        fields_.front()->setFocus();
        fields_.front()->selectAll();
    }

private:
    const EverydayStep& step() const { return everydaySteps()[size_t(kind_->currentIndex())]; }

    std::vector<double> numbers() const {
        std::vector<double> values;
        for (const QLineEdit* field : fields_)
            values.push_back(numberIn(field->text()));
        return values;
    }

    void makeFields() {
        for (QLineEdit* field : std::exchange(fields_, {}))
            form_->removeRow(field);
        const Interval shownHz = shownRange(session_, Dimension::Frequency);
        QWidget* before = kind_;
        for (const Parameter& parameter : step().fields(*channel_, confined(shownHz, bandOf(*channel_), 0))) {
            const double initial = numberIn(toQString(parameter.initial));
            const bool inHertz = parameter.valueName == "HZ" && channel_->rateHz;
            auto* field = fields_.emplace_back(
                new QLineEdit(inHertz ? formatSi(initial, "Hz", 10) : toQString(parameter.initial)));
            field->setObjectName("step-" + toQString(parameter.name));
            form_->insertRow(int(fields_.size()), toQString(parameter.label), field);
            setTabOrder(std::exchange(before, field), field);
            connect(field, &QLineEdit::textChanged, this, &StepDialog::preview);
        }
        name_->setPlaceholderText(
            toQString(unusedName(session_.workspace(), session_.library().recordings(),
                                 expressionNameOf(session_, place_) + '_' + step().name)));
        preview();
    }

    void refuse(const std::exception& error) {
        const auto* placed = dynamic_cast<const ExpressionError*>(&error);
        notice_->say(Notice::Tone::Error, placed != nullptr ? toQString(placed->cause) : messageOf(error));
    }

    void preview() {
        try {
            const std::vector<double> values = numbers();
            const StepFormula formula = step().formula(expressionNameOf(session_, place_), *channel_, values);
            formula_->setText(
                toQString(formula.expression + (formula.unit.empty() ? "" : ", in " + formula.unit)));
            const SampleRange selected = session_.selectedRange(place_);
            runner_.start(
                [&backend = session_.backend(), &chosen = step(), values, channel = channel_,
                 range = selected.count() > 0 ? selected : wholeOf(*channel_)](const Control& control) {
                    return previewOf(backend, chosen, values, *channel, range, control);
                },
                [this](Figure figure) {
                    notice_->say(Notice::Tone::Neutral, {});
                    preview_->setFigure(std::move(figure));
                },
                [this](const std::exception& error) {
                    preview_->setFigure({});
                    refuse(error);
                });
        } catch (const Error& error) {
            runner_.stop();
            refuse(error);
        }
    }

    void make() {
        try {
            const std::string input = expressionNameOf(session_, place_);
            const StepFormula formula = step().formula(input, *channel_, numbers());
            // A trial first, so that a mistake can be put right here.
            runner_.start(
                [&backend = session_.backend(), formula, input, channel = channel_](const Control& control) {
                    calculate(backend, formula.expression, {{input, *channel}}, Precision::Single, control);
                },
                [this, formula] { define(formula); }, [this](const std::exception& error) { refuse(error); });
        } catch (const Error& error) {
            refuse(error);
        }
    }

    void define(const StepFormula& formula) {
        const QString name =
            name_->text().trimmed().isEmpty() ? name_->placeholderText() : name_->text().trimmed();
        // A filtered channel is shown beside what it was.
        const auto compare = [&session = session_, source = place_] {
            session.choose({*session.workspace().active, source});
        };
        try {
            defineAndShow(session_, {}, name.toStdString(), formula.expression, formula.unit,
                          step().isFilter() ? compare : std::function<void()>());
            accept();
        } catch (const Error& error) {
            refuse(error);
        }
    }

    Session& session_;
    ChannelRef place_;
    ChannelPointer channel_;
    QFormLayout* form_ = new QFormLayout;
    QComboBox* kind_ = new QComboBox;
    QList<QLineEdit*> fields_;
    QLineEdit* name_ = new QLineEdit;
    QLabel* formula_ = paragraph("stepFormula", "faint");
    Notice* notice_ = new Notice("stepNotice");
    FigureView* preview_ = new FigureView("stepPreview");
    QPushButton* make_ = pushButton("makeStep", "Make the channel", [this] { make(); });
    JobRunner runner_;
};

} // namespace

void askForStep(Session& session, const EverydayStep& step, QWidget* parent) {
    (new StepDialog(session, step, parent))->open();
}

} // namespace sidelobe::ui
