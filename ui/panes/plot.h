#pragma once

#include "ui/theme.h"

#include <qcustomplot.h>

#include <functional>

namespace sidelobe::ui {

/// A piece of the line of text above a plot.
struct Caption {
    enum class Style { Plain, Title, Legend, Badge };
    QString text;
    Style style = Style::Plain;
    QColor color; ///< of a legend's line or of a badge
};

/// A plot in the colours of the theme, with SI axes and a line of captions above the data.
class Plot : public QCustomPlot {
public:
    explicit Plot(QWidget* parent = nullptr);

    /// Gives the axis round ticks and a title such as "Frequency (MHz)", both of which follow its range.
    void setQuantity(QCPAxis* axis, const QString& quantity, const QString& unit);
    /// Those on the right take a second line if room is short.
    void setCaptions(QList<Caption> left, QList<Caption> right = {});
    /// All captions as one text.
    QString captionText() const;
    QStringList legendTexts() const;

    /// Calls `paint` whenever that layer is drawn, in exports too. It may draw outside the axes if not
    /// `clipped`.
    void addPainter(const QString& layerName, std::function<void(QCPPainter&)> paint, bool clipped = true);

protected:
    /// Takes the colours of the theme, after each change of it. An override calls this one too.
    virtual void restyle();
    bool event(QEvent* event) override;
    void updateLayout() override;

private:
    void drawCaptions(QCPPainter& painter) const;

    QList<Caption> left_;
    QList<Caption> right_;
    bool twoLines_ = false;
};

QFont plotFont(bool bold = false);

} // namespace sidelobe::ui
