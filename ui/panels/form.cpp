#include "ui/panels/form.h"

#include "ui/panels/panels.h"
#include "ui/session/session.h"
#include "ui/theme.h"

#include <QAbstractItemView>
#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QLineEdit>
#include <QToolButton>
#include <QWheelEvent>

namespace sidelobe::ui {
namespace {

constexpr int controlHeight = 22;

/// One that lets the wheel scroll the panel.
class ComboBox : public QComboBox {
public:
    bool wasOpened = false;

    void showPopup() override {
        wasOpened = true;
        view()->setMinimumWidth(view()->sizeHintForColumn(0) + 24);
        QComboBox::showPopup();
    }

protected:
    void wheelEvent(QWheelEvent* event) override {
        if (hasFocus())
            QComboBox::wheelEvent(event);
        else
            event->ignore();
    }
};

/// Leaves alone what the user is typing.
void showText(QLineEdit& edit, const QString& text) {
    if (edit.isModified() || edit.text() == text)
        return;
    edit.setText(text);
    edit.setCursorPosition(0);
}

} // namespace

Form::Form(Session& session, QSet<QString>* unfolded)
    : session_(session), grid_(new QGridLayout), unfolded_(unfolded) {
    grid_->setHorizontalSpacing(6);
    grid_->setVerticalSpacing(3);
    grid_->setColumnStretch(1, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 2, 10, 6);
    layout->addLayout(grid_);
    layout->addStretch();
}

void Form::addFold(const QString& text) {
    fold_ = new QToolButton;
    fold_->setObjectName("fold");
    fold_->setProperty("role", "heading");
    fold_->setText(text);
    fold_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    fold_->setIconSize({14, 14});
    fold_->setCheckable(true);
    const auto follow = [this, fold = fold_, text](bool open) {
        fold->setIcon(icon(open ? "expand_more" : "chevron_right"));
        if (open)
            unfolded_->insert(text);
        else
            unfolded_->remove(text);
    };
    fold_->setChecked(unfolded_->contains(text));
    follow(fold_->isChecked());
    connect(fold_, &QToolButton::toggled, this, follow);
    grid_->addWidget(fold_, grid_->rowCount(), 0, 1, 2, Qt::AlignLeft);
}

void Form::addHeading(const QString& text) {
    fold_ = nullptr;
    QLabel* label = plainLabel(text, "heading");
    label->setContentsMargins(0, 6, 0, 1);
    grid_->addWidget(label, grid_->rowCount(), 0, 1, 2);
}

void Form::addRow(const QString& label, const QList<QWidget*>& controls) {
    auto* row = new QHBoxLayout;
    row->setSpacing(4);
    for (QWidget* control : controls) {
        if (control->accessibleName().isEmpty())
            control->setAccessibleName(label);
        row->addWidget(control, qobject_cast<QCheckBox*>(control) ? 0 : 1);
    }
    const int index = grid_->rowCount();
    QLabel* name = plainLabel(label, "faint");
    // A long label wraps, so that it does not squeeze every field.
    name->setWordWrap(true);
    name->setMaximumWidth(76);
    grid_->addWidget(name, index, 0);
    grid_->addLayout(row, index, 1);
    if (fold_ == nullptr)
        return;
    for (QWidget* widget : controls + QList<QWidget*>{name}) {
        widget->setHidden(!fold_->isChecked());
        connect(fold_, &QToolButton::toggled, widget, &QWidget::setVisible);
    }
}

void Form::adopt(QWidget* control, const Field& field, std::function<void()> refresher) {
    control->setObjectName(field.name);
    control->setToolTip(field.help);
    control->setFixedHeight(controlHeight);
    if (!qobject_cast<QCheckBox*>(control))
        control->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    refreshers_.push_back(std::move(refresher));
}

QWidget* Form::lineEdit(const Field& field, const QString& placeholder) {
    auto* edit = new QLineEdit;
    edit->setPlaceholderText(placeholder);
    connect(edit, &QLineEdit::editingFinished, this, [this, edit, field] {
        if (!edit->isModified())
            return;
        edit->setModified(false);
        apply(field, edit->text());
    });
    connect(edit, &QLineEdit::returnPressed, &session_, &Session::doneTyping, Qt::QueuedConnection);
    adopt(edit, field, [edit, field] {
        showText(*edit, field.get());
        if (field.hint)
            edit->setPlaceholderText(field.hint());
    });
    return edit;
}

QWidget* Form::comboBox(const Field& field, const QList<Choice>& choices, bool editable) {
    auto* box = new ComboBox;
    box->setFocusPolicy(Qt::StrongFocus);
    box->setMaxVisibleItems(20);
    for (const Choice& choice : choices)
        box->addItem(choice.label, choice.value);
    connect(box, &QComboBox::activated, this, [this, box, field](int index) {
        apply(field, box->itemData(index).toString());
        // The arrow keys go on through the choices, but one from the open list is the last word.
        if (std::exchange(box->wasOpened, false))
            emit session_.doneTyping();
    });
    if (editable) {
        box->setEditable(true);
        box->setCompleter(nullptr);
        box->setInsertPolicy(QComboBox::NoInsert);
        connect(box->lineEdit(), &QLineEdit::returnPressed, &session_, &Session::doneTyping,
                Qt::QueuedConnection);
        connect(box->lineEdit(), &QLineEdit::editingFinished, this, [this, box, field] {
            if (!box->lineEdit()->isModified())
                return;
            box->lineEdit()->setModified(false);
            const int listed = box->findText(box->currentText(), Qt::MatchFixedString);
            apply(field, listed < 0 ? box->currentText() : box->itemData(listed).toString());
        });
    }
    adopt(box, field, [box, field] {
        if (box->lineEdit() && box->lineEdit()->isModified())
            return;
        const int listed = box->findData(field.get());
        if (listed != box->currentIndex())
            box->setCurrentIndex(listed);
        if (box->lineEdit())
            showText(*box->lineEdit(), listed < 0 ? field.get() : box->itemText(listed));
    });
    return box;
}

QWidget* Form::checkBox(const Field& field, const QString& label, const std::function<bool()>& enabled) {
    auto* box = new QCheckBox(label);
    box->setAccessibleName(label);
    connect(box, &QCheckBox::clicked, this, [this, field](bool on) { apply(field, on ? "true" : "false"); });
    adopt(box, field, [box, field, enabled] {
        box->setChecked(field.get() == "true");
        box->setEnabled(!enabled || enabled());
    });
    return box;
}

void Form::apply(const Field& field, const QString& text) {
    try {
        session_.edit([&](Workspace& workspace) { field.set(workspace, text.trimmed()); });
    } catch (const Error& error) {
        session_.tell({Severity::Note, messageOf(error)});
    }
    refresh();
}

void Form::refresh() {
    for (const std::function<void()>& refresher : refreshers_)
        refresher();
}

} // namespace sidelobe::ui
