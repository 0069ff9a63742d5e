#pragma once

#include "core/base/stopwatch.h"
#include "core/signal/recording.h"

#include <QWidget>

namespace sidelobe::ui {

/// The peaks of a channel as a bar, with the highest of the last seconds as a mark and a number.
class LevelMeter : public QWidget {
public:
    LevelMeter();

    /// `peak` is the greatest magnitude since the last call. NaN leaves all as it is.
    void take(const Channel& channel, double peak);
    /// Such as "−6.0 dBFS", or "Clipped".
    const QString& text() const { return text_; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    double shown_ = 0; ///< these three are magnitudes
    double held_ = 0;
    double top_ = 0;
    bool clipped_ = false;
    QString text_;
    Stopwatch sinceLast_;
    Stopwatch sinceHeld_;
};

} // namespace sidelobe::ui
