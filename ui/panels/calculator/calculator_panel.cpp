#include "ui/panels/calculator/calculator_panel.h"

#include "core/project/derived.h"
#include "ui/dialogs/widgets.h"
#include "ui/format.h"
#include "ui/panels/calculator/expression_edit.h"
#include "ui/panels/calculator/vocabulary.h"
#include "ui/panels/panels.h"
#include "ui/panels/table.h"
#include "ui/session/defining.h"
#include "ui/shell/main_window.h"

#include <QGridLayout>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QTabWidget>
#include <QToolBar>

namespace sidelobe::ui {
namespace {

constexpr const char* usualHint =
    "Enter makes a channel or gives a number. Tab completes, and Ctrl+Space lists.";

QString helpOn(const Vocabulary::Word& word) {
    return word.text + ": " + word.meaning;
}

QString valueText(const Calculated& result) {
    const auto digits = [](double part) { return QString::number(part, 'g', 12); };
    const std::complex<double> value = result.value;
    if (!result.complex)
        return digits(value.real());
    return digits(value.real()) + (value.imag() < 0 ? " - " : " + ") + digits(std::abs(value.imag())) +
           " * j";
}

class CalculatorPanel : public QWidget {
public:
    explicit CalculatorPanel(Session& session) : session_(session), runner_(session.jobs(), "Calculating") {
        setObjectName("calculator");
        setProperty("wantsRoom", true);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        name_->setObjectName("channelName");
        name_->setAccessibleName("Name of the channel");
        name_->setFixedWidth(110);
        unit_->setObjectName("channelUnit");
        unit_->setAccessibleName("Unit of the channel");
        unit_->setPlaceholderText("unit");
        unit_->setToolTip("Empty for the unit that follows from the expression");
        unit_->setFixedWidth(110);
        editor_->setFixedHeight(44);
        words_->setObjectName("words");
        words_->setToolTip("A double click puts it into the expression");
        notice_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        hint_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        layOut();

        connect(editor_, &ExpressionEdit::textChanged, this, &CalculatorPanel::check);
        connect(editor_, &ExpressionEdit::cursorPositionChanged, this, &CalculatorPanel::showHint);
        connect(editor_, &ExpressionEdit::submitted, this, &CalculatorPanel::submit);
        connect(name_, &QLineEdit::returnPressed, this, &CalculatorPanel::submit);
        connect(unit_, &QLineEdit::returnPressed, this, &CalculatorPanel::submit);
        connect(words_, &Table::activated, this, [this](const QModelIndex& cell) {
            editor_->complete(vocabulary_.words.at(cell.row()).text);
            editor_->setFocus();
        });
        connect(words_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
                [this](const QModelIndex& row) {
                    if (row.isValid() && row.row() < std::ssize(vocabulary_.words))
                        hint_->setText(helpOn(vocabulary_.words[row.row()]));
                });
        connect(&session, &Session::filesChanged, this, &CalculatorPanel::followChannels);
        connect(&runner_, &JobRunner::cancelled, this, &CalculatorPanel::check);
        followChannels();
    }

    QSize sizeHint() const override { return {600, 140}; }

    /// Takes up the definition of a derived channel or, with null, starts a new one.
    void edit(const DerivedChannel* channel) {
        edited_ = channel ? std::optional(channel->id) : std::nullopt;
        name_->setText(channel ? toQString(channel->name) : QString());
        unit_->setText(channel ? toQString(channel->unit) : QString());
        editor_->setPlainText(channel ? toQString(channel->expression) : QString());
        editor_->moveCursor(QTextCursor::End);
        followChannels();
    }

    void focusEditor() { editor_->setFocus(); }

private:
    void layOut() {
        auto* layout = new QGridLayout(this);
        layout->setContentsMargins(8, 6, 0, 0);
        layout->setVerticalSpacing(2);
        layout->addWidget(name_, 0, 0);
        layout->addWidget(plainLabel("="), 0, 1);
        layout->addWidget(unit_, 1, 0);
        layout->addWidget(framed(editor_), 0, 2, 2, 1);
        layout->addWidget(submit_, 0, 3);
        layout->addWidget(leave_, 1, 3);
        layout->addWidget(notice_, 2, 0, 1, 4);
        layout->addWidget(hint_, 3, 0, 1, 4, Qt::AlignTop);
        layout->addWidget(words_, 0, 4, 4, 1);
        layout->setRowStretch(3, 1);
        layout->setColumnStretch(2, 5);
        layout->setColumnStretch(4, 4);
        for (QWidget* widget : std::initializer_list<QWidget*>{name_, unit_, submit_, leave_})
            widget->setFixedHeight(22);
    }

    void followChannels() {
        if (edited_ && !session_.workspace().derivedChannel(*edited_))
            edited_.reset();
        vocabulary_ = vocabularyOf(session_);
        QStringList completions;
        for (const Vocabulary::Word& word : vocabulary_.words)
            completions << word.text;
        editor_->setCompletions(completions);
        editor_->setPlaceholderText(exampleFor(session_));
        words_->setRows({int(completions.size()), [words = vocabulary_.words](int row, int column) {
                             return column == 0 ? words[row].text : words[row].meaning;
                         }});
        name_->setPlaceholderText(
            toQString(edited_ ? session_.workspace().derivedChannel(*edited_)->name
                              : unusedName(session_.workspace(), session_.library().recordings(), "result")));
        submit_->setText(edited_ ? "Apply" : "Calculate");
        leave_->setText(edited_ ? "New" : "Clear");
        check();
        showHint();
    }

    void showHint() {
        const QString call = editor_->enclosingFunction() + '(';
        QStringList lines;
        for (const Vocabulary::Word& word : vocabulary_.words)
            if (word.text.startsWith(call))
                lines << helpOn(word);
        hint_->setText(lines.isEmpty() ? usualHint : lines.join('\n'));
    }

    void showFault(const std::exception& error) {
        const auto* placed = dynamic_cast<const ExpressionError*>(&error);
        if (placed)
            editor_->markFault(placed->firstByte, placed->endByte);
        notice_->say(Notice::Tone::Error, placed ? toQString(placed->cause) : messageOf(error));
    }

    NamedChannels operands() const {
        return operandsOf(editor_->expression(), vocabulary_.channels, vocabulary_.shifts);
    }

    /// Marks what is wrong. Returns whether the expression gives a channel, or none if it gives nothing.
    std::optional<bool> check() {
        runner_.stop();
        editor_->clearFault();
        notice_->say(Notice::Tone::Neutral, {});
        if (editor_->toPlainText().trimmed().isEmpty())
            return std::nullopt;
        try {
            const DerivedChannel* stored = edited_ ? session_.workspace().derivedChannel(*edited_) : nullptr;
            if (stored)
                refuseCircle(session_.workspace(), {stored->id, stored->name, editor_->expression()});
            const bool isChannel = checkExpression(editor_->expression(), operands());
            if (stored && stored->expression == editor_->expression())
                notice_->say(Notice::Tone::Error, session_.library().problem(stored->id));
            return isChannel;
        } catch (const Error& error) {
            showFault(error);
            return std::nullopt;
        }
    }

    void submit() {
        const std::optional<bool> isChannel = check();
        if (!isChannel)
            return;
        if (!*isChannel) {
            calculateNumber();
            return;
        }
        const QString name =
            name_->text().trimmed().isEmpty() ? name_->placeholderText() : name_->text().trimmed();
        try {
            const int id = defineAndShow(session_, edited_, name.toStdString(), editor_->expression(),
                                         unit_->text().trimmed().toStdString());
            // It stays in the editor, so that a second Enter improves it rather than making another.
            edited_ = id;
            name_->setText(name);
            followChannels();
        } catch (const Error& error) {
            showFault(error);
        }
    }

    void calculateNumber() {
        const QString text = editor_->toPlainText().simplified();
        notice_->say(Notice::Tone::Neutral, "Calculating…");
        runner_.setLabel({"Calculation", text});
        runner_.start(
            [expression = editor_->expression(), channels = operands(),
             precision = session_.analysis().precision,
             &backend = session_.backend()](const Control& control) {
                return calculate(backend, expression, channels, precision, control);
            },
            [this, text](const Calculated& result) {
                const bool readSamples = result.report.samples > 0 && session_.workspace().selectionSeconds;
                QString line = text + " = " + valueText(result);
                if (readSamples)
                    line += "   (of the whole recording, not the selection)";
                for (const std::string& warning : result.report.warnings)
                    line += '\n' + toQString(warning);
                notice_->say(result.report.warnings.empty() ? Notice::Tone::Good : Notice::Tone::Warning,
                             line);
            },
            [this](const std::exception& error) { showFault(error); });
    }

    Session& session_;
    std::optional<int> edited_; ///< none for a new channel
    Vocabulary vocabulary_;
    QLineEdit* name_ = new QLineEdit;
    QLineEdit* unit_ = new QLineEdit;
    ExpressionEdit* editor_ = new ExpressionEdit;
    QPushButton* submit_ = pushButton("calculate", {}, [this] { submit(); });
    QPushButton* leave_ = pushButton("newExpression", {}, [this] {
        edit(nullptr);
        focusEditor();
    });
    Notice* notice_ = new Notice("calculated");
    QLabel* hint_ = paragraph("calculatorHint", "faint");
    Table* words_ = new Table({{"Name", 130, false}, {"Is", 100, false}}, {});
    JobRunner runner_;
};

} // namespace

void addCalculator(MainWindow& window) {
    Session& session = window.session();
    auto* panel = new CalculatorPanel(session);
    window.tabs()->addTab(panel, "Calculator");
    window.menu(Menu::Channel)->addSeparator();
    const auto show = [&window, panel](const DerivedChannel* channel) {
        window.showTab("Calculator");
        panel->edit(channel);
        panel->focusEditor();
    };

    window.toolBar()->addAction(
        window.addCommand(window.menu(Menu::Channel), {"newDerived",
                                                       "C&alculate a new channel",
                                                       {"Ctrl+K"},
                                                       "functions",
                                                       [show] { show(nullptr); },
                                                       [&] { return !session.workspace().files.empty(); }}));
    QAction* edit =
        window.addCommand(window.menu(Menu::Channel), {"editDerived",
                                                       "&Edit or rename the derived channel",
                                                       {"Ctrl+Shift+K"},
                                                       {},
                                                       [show, &session] { show(activeDerived(session)); },
                                                       [&] { return activeDerived(session) != nullptr; }});
    window.menu(Menu::Recording)->insertAction(window.action("removeDerived"), edit);
    window.menu(Menu::Recording)->insertSeparator(edit);
}

} // namespace sidelobe::ui
