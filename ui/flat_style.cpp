#include "ui/flat_style.h"

#include "ui/theme.h"

#include <QPainter>
#include <QStyleOption>

namespace sidelobe::ui {
namespace {

/// Sets the painter up for a control, for as long as it lives.
class Smooth {
public:
    Smooth(QPainter& painter, const QStyleOption& option) : painter_(painter) {
        painter.save();
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setOpacity(option.state & QStyle::State_Enabled ? 1 : 0.45);
    }
    ~Smooth() { painter_.restore(); }

private:
    QPainter& painter_;
};

QRectF outlineOf(const QStyleOption& option) {
    return QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5);
}

void drawField(QPainter& painter, const QStyleOption& option, const QColor& ground) {
    const Smooth smooth(painter, option);
    const bool hovered = option.state & QStyle::State_MouseOver && option.state & QStyle::State_Enabled;
    const QColor resting = hovered ? theme().faintText : theme().border;
    painter.setPen(option.state & QStyle::State_HasFocus ? theme().accent : resting);
    painter.setBrush(ground);
    painter.drawRoundedRect(outlineOf(option), 3, 3);
}

void drawCheckBox(QPainter& painter, const QStyleOption& option) {
    const Smooth smooth(painter, option);
    const bool checked = option.state & QStyle::State_On;
    const QRectF box = outlineOf(option);
    const auto point = [&](double x, double y) {
        return box.topLeft() + QPointF(x * box.width(), y * box.height());
    };
    painter.setPen(checked || option.state & QStyle::State_HasFocus ? theme().accent : theme().faintText);
    painter.setBrush(checked ? theme().accent : theme().canvas);
    painter.drawRoundedRect(box, 2.5, 2.5);
    painter.setPen(QPen(theme().canvas, 1.7));
    if (checked)
        painter.drawPolyline(QPolygonF({point(0.22, 0.52), point(0.42, 0.72), point(0.78, 0.3)}));
}

} // namespace

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const {
    const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
    if (element == PE_IndicatorCheckBox || element == PE_IndicatorItemViewItemCheck)
        drawCheckBox(*painter, *option);
    else if (element == PE_PanelButtonCommand)
        drawField(*painter, *option,
                  option->state & (State_Sunken | State_On) ? theme().border : theme().field);
    else if (element == PE_PanelLineEdit && frame && frame->lineWidth > 0)
        drawField(*painter, *option, theme().canvas);
    else
        QProxyStyle::drawPrimitive(element, option, painter, widget);
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option,
                                   QPainter* painter, const QWidget* widget) const {
    if (control != CC_ComboBox) {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
        return;
    }
    drawField(*painter, *option, theme().canvas);
    const Smooth smooth(*painter, *option);
    const QPointF tip =
        QRectF(subControlRect(control, option, SC_ComboBoxArrow, widget)).center() + QPointF(0, 2);
    painter->setPen(QPen(theme().faintText, 1.3));
    painter->drawPolyline(QPolygonF({tip + QPointF(-3.5, -3.5), tip, tip + QPointF(3.5, -3.5)}));
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* result) const {
    if (hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_ComboBox_Popup ||
        hint == SH_EtchDisabledText)
        return 0;
    return QProxyStyle::styleHint(hint, option, widget, result);
}

} // namespace sidelobe::ui
