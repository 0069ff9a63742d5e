#include "ui/dialogs/widgets.h"

#include "ui/format.h"
#include "ui/panels/panels.h"
#include "ui/theme.h"

#include <QPainter>
#include <QPushButton>
#include <QVBoxLayout>

namespace sidelobe::ui {
namespace {

class ElidingLabel : public QLabel {
protected:
    void paintEvent(QPaintEvent*) override {
        const QString shown = fontMetrics().elidedText(text(), Qt::ElideRight, width());
        setToolTip(shown == text() ? QString() : plainToolTip(text()));
        QPainter(this).drawText(rect(), Qt::AlignVCenter | Qt::TextSingleLine, shown);
    }
};

} // namespace

QLabel* elidingLabel(const char* role) {
    auto* label = new ElidingLabel;
    label->setTextFormat(Qt::PlainText);
    label->setProperty("role", role);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    return label;
}

Notice::Notice(const QString& name) {
    setObjectName(name);
    setTextFormat(Qt::PlainText);
    setWordWrap(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse);
    setContentsMargins(10, 4, 8, 4);
    setMinimumWidth(120);
    hide();
}

void Notice::say(Tone tone, const QString& message) {
    tone_ = tone;
    setText(message);
    setVisible(!message.isEmpty());
    update();
}

void Notice::paintEvent(QPaintEvent* event) {
    const Theme& colors = theme();
    const QColor color =
        std::array{colors.accent, colors.good, colors.warning, colors.error}.at(size_t(tone_));
    {
        QPainter painter(this);
        painter.fillRect(rect(), withAlpha(color, 36));
        painter.fillRect(0, 0, 3, height(), color);
    }
    QLabel::paintEvent(event);
}

QLabel* paragraph(const QString& name, const char* role) {
    QLabel* label = plainLabel({}, role);
    label->setObjectName(name);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setMinimumWidth(120);
    return label;
}

QPushButton* pushButton(const QString& name, const QString& text, const std::function<void()>& clicked) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setAutoDefault(false);
    QObject::connect(button, &QPushButton::clicked, button, clicked);
    return button;
}

QWidget* framed(QWidget* widget) {
    auto* frame = new QWidget;
    frame->setBackgroundRole(QPalette::Mid);
    frame->setAutoFillBackground(true);
    auto* layout = new QVBoxLayout(frame);
    layout->setContentsMargins(1, 1, 1, 1);
    layout->addWidget(widget);
    return frame;
}

} // namespace sidelobe::ui
