#include "ui/theme.h"

#include "core/present/drawing/palette.h"
#include "ui/flat_style.h"

#include <QApplication>
#include <QFontDatabase>
#include <QIconEngine>
#include <QPainter>
#include <QToolTip>
#include <utility>

namespace sidelobe::ui {
namespace {

const Theme* applied = nullptr;

class GlyphIcon : public QIconEngine {
public:
    explicit GlyphIcon(QString name) : name_(std::move(name)) {}

    void paint(QPainter* painter, const QRect& area, QIcon::Mode mode, QIcon::State state) override {
        QFont font("Material Icons");
        font.setPixelSize(area.height());
        font.setHintingPreference(QFont::PreferNoHinting);
        font.setStyleStrategy(QFont::NoSubpixelAntialias); // not the window's, which forms no ligatures
        const QColor color = state == QIcon::On ? theme().accent : withAlpha(theme().text, 205);
        painter->save();
        painter->setFont(font);
        painter->setPen(mode == QIcon::Disabled ? withAlpha(theme().text, 60) : color);
        // The font turns an icon's name into its glyph, as a ligature.
        painter->drawText(area, Qt::AlignCenter, name_);
        painter->restore();
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap picture(size);
        picture.fill(Qt::transparent);
        QPainter painter(&picture);
        paint(&painter, picture.rect(), mode, state);
        return picture;
    }

    QIconEngine* clone() const override { return new GlyphIcon(name_); }

private:
    QString name_;
};

QPalette paletteOf(const Theme& colors) {
    QPalette palette(colors.field, colors.window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText,
                            QPalette::HighlightedText}) {
        palette.setColor(role, colors.text);
        palette.setColor(QPalette::Disabled, role, withAlpha(colors.text, 95));
    }
    palette.setColor(QPalette::Base, colors.canvas);
    palette.setColor(QPalette::AlternateBase, colors.window);
    palette.setColor(QPalette::ToolTipBase, colors.field);
    palette.setColor(QPalette::PlaceholderText, colors.faintText);
    palette.setColor(QPalette::Highlight, colors.dark ? QColor(0x28476b) : QColor(0xc9def8));
    palette.setColor(QPalette::Link, colors.accent);
    palette.setColor(QPalette::Mid, colors.border);
    return palette;
}

/// A label takes one of the roles "heading", "faint" and "title" through its property `role`.
QString styleSheetOf(const Theme& colors) {
    QString sheet = R"(
        QToolBar { border: none; border-bottom: 1px solid @border; padding: 2px 4px; spacing: 1px;
                   background: @window; }
        QToolBar::separator { background: @border; width: 1px; margin: 5px 6px; }
        QToolButton { border: none; border-radius: 4px; padding: 3px; }
        QToolButton:hover, QToolButton:checked { background: @border; }
        QMenuBar { background: @window; }
        QStatusBar { border-top: 1px solid @border; }
        QStatusBar::item { border: none; }
        QSplitter::handle { background: @border; }
        QTabWidget::pane { border: none; border-top: 1px solid @border; }
        QTabBar::tab { padding: 4px 12px; color: @faint; border-bottom: 2px solid transparent; }
        QTabBar::tab:hover { color: @text; }
        QTabBar::tab:selected { color: @text; border-bottom-color: @accent; }
        QHeaderView::section { background: @canvas; color: @faint; border: none;
                               border-bottom: 1px solid @grid; padding: 2px 4px; }
        QHeaderView { background: @canvas; }
        QProgressBar { border: none; border-radius: 2px; background: @border; max-height: 5px; }
        QProgressBar::chunk { border-radius: 2px; background: @accent; }
        QScrollBar { background: transparent; border: none; }
        QAbstractScrollArea::corner { background: transparent; border: none; }
        QScrollBar:vertical { width: 10px; }
        QScrollBar:horizontal { height: 10px; }
        QScrollBar::handle { background: @border; border-radius: 3px; margin: 2px; }
        QScrollBar::handle:vertical { min-height: 20px; }
        QScrollBar::handle:horizontal { min-width: 20px; }
        QScrollBar::handle:hover { background: @faint; }
        QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
        QScrollBar::add-page, QScrollBar::sub-page { background: none; }
        QLabel[role="heading"], QToolButton[role="heading"] { font-weight: 600; }
        QToolButton[role="heading"]:checked:!hover { background: none; }
        QToolButton::menu-indicator { image: none; }
        QLabel[role="faint"] { color: @faint; }
        QLabel[role="title"] { font-weight: 600; font-size: 20px; }
    )";
    const std::initializer_list<std::pair<const char*, QColor>> names{
        {"@window", colors.window}, {"@canvas", colors.canvas},   {"@border", colors.border},
        {"@grid", colors.grid},     {"@faint", colors.faintText}, {"@text", colors.text},
        {"@accent", colors.accent}};
    for (const auto& [name, color] : names)
        sheet.replace(name, color.name());
    return sheet;
}

void installFontAndStyle() {
    for (const char* file : {"Inter-Regular.otf", "Inter-SemiBold.otf", "MaterialIcons-Regular.ttf"})
        QFontDatabase::addApplicationFont(QString(":/fonts/") + file);
    QApplication::setStyle(new FlatStyle);
}

QFont windowFont() {
    QFont font("Inter");
    font.setPixelSize(12);
    font.setHintingPreference(QFont::PreferVerticalHinting);
    // Beside digits, shaping swaps signs for glyphs that stand for no character, and a PDF's text would lose
    // them.
    font.setStyleStrategy(QFont::StyleStrategy(QFont::NoSubpixelAntialias | QFont::PreferNoShaping));
    return font;
}

} // namespace

const Theme& lightTheme() {
    constexpr drawing::Palette paper;
    static const Theme colors{
        .dark = false,
        .window = 0xf3f4f6,
        .canvas = paper.canvas,
        .field = 0xfafbfc,
        .border = paper.frame,
        .grid = paper.grid,
        .text = paper.text,
        .faintText = paper.faintText,
        .accent = 0x1769d1,
        .good = 0x1a7f45,
        .warning = 0xa86400,
        .error = 0xc62f2f,
        .traces = std::apply([](auto... each) { return std::array{QColor(each)...}; }, paper.traces)};
    return colors;
}

const Theme& darkTheme() {
    static const Theme colors{
        .dark = true,
        .window = 0x1e2228,
        .canvas = 0x14171b,
        .field = 0x292e36,
        .border = 0x353b45,
        .grid = 0x242930,
        .text = 0xdde2e9,
        .faintText = 0x909aa8,
        .accent = 0x5ca8ff,
        .good = 0x56c98a,
        .warning = 0xf0b445,
        .error = 0xff7570,
        .traces = {0x5ca8ff, 0xf5a04c, 0x56c98a, 0xf07fc0, 0xb098ff, 0x4ccbdc, 0xdccb55, 0xff7570}};
    return colors;
}

const Theme& theme() {
    return applied ? *applied : lightTheme();
}

void applyTheme(const Theme& chosen) {
    if (!applied)
        installFontAndStyle();
    applied = &chosen;
    QApplication::setPalette(paletteOf(chosen));
    QToolTip::setPalette(paletteOf(chosen));
    qApp->setStyleSheet(styleSheetOf(chosen));
    // Last, since a style sheet brings back the system's own fonts for menus and lists.
    QApplication::setFont(windowFont());
}

PaperColors::PaperColors() : before_(std::exchange(applied, &lightTheme())) {}

PaperColors::~PaperColors() {
    applied = before_;
}

QColor muted(const QColor& color) {
    const auto mix = [](int part, int ground) { return (7 * part + 3 * ground) / 10; };
    const QColor& ground = theme().canvas;
    return {mix(color.red(), ground.red()), mix(color.green(), ground.green()),
            mix(color.blue(), ground.blue())};
}

QIcon icon(const QString& name) {
    return QIcon(new GlyphIcon(name));
}

} // namespace sidelobe::ui
