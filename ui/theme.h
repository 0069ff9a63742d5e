#pragma once

#include <QColor>
#include <QIcon>

#include <array>

namespace sidelobe::ui {

struct Theme {
    bool dark = false;
    QColor window; ///< of panels and bars
    QColor canvas; ///< of plots and tables
    QColor field;  ///< of buttons and inputs
    QColor border;
    QColor grid;
    QColor text;
    QColor faintText;
    QColor accent;
    QColor good;
    QColor warning;
    QColor error;
    std::array<QColor, 8> traces;

    QColor trace(size_t index) const { return traces[index % traces.size()]; }
};

const Theme& lightTheme();
const Theme& darkTheme();
/// The one that was last applied.
const Theme& theme();

/// Gives the application its embedded font, its style and these colours. Plots follow by themselves.
void applyTheme(const Theme& chosen);

/// Makes theme() the light one for as long as it lives, without a change to any widget.
class PaperColors {
public:
    PaperColors();
    ~PaperColors();
    PaperColors(const PaperColors&) = delete;
    PaperColors& operator=(const PaperColors&) = delete;

private:
    const Theme* before_;
};

/// A Material icon by its name, such as "folder_open". It takes the colour of the theme when it is drawn.
QIcon icon(const QString& name);

/// Mixed with the canvas, for large areas that would otherwise glare.
QColor muted(const QColor& color);

inline QColor withAlpha(QColor color, int alpha) {
    color.setAlpha(alpha);
    return color;
}

} // namespace sidelobe::ui
