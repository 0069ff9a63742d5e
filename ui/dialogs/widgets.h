#pragma once

// Small parts that the dialogs and the GPU pages share.

#include <QLabel>

#include <functional>

class QPushButton;

namespace sidelobe::ui {

/// Plain, wrapped text on a ground whose colour says how things stand. It hides while it has none.
class Notice : public QLabel {
public:
    enum class Tone { Neutral, Good, Warning, Error };

    explicit Notice(const QString& name);
    void say(Tone tone, const QString& message);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Tone tone_ = Tone::Neutral;
};

/// Plain text that wraps and can be copied.
QLabel* paragraph(const QString& name, const char* role = "");

/// One line of plain text that takes the room it gets. What does not fit is in its tool tip.
QLabel* elidingLabel(const char* role = "");
/// A button that Enter does not press.
QPushButton* pushButton(const QString& name, const QString& text, const std::function<void()>& clicked);

/// Puts a thin border around the widget.
QWidget* framed(QWidget* widget);

} // namespace sidelobe::ui
