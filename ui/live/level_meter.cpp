#include "ui/live/level_meter.h"

#include "ui/format.h"
#include "ui/theme.h"

#include <QPainter>

namespace sidelobe::ui {
namespace {

constexpr double rangeDb = 60;
constexpr double holdSeconds = 2;
constexpr double fallDbPerSecond = 30;
constexpr int textWidth = 84;

} // namespace

LevelMeter::LevelMeter() {
    setObjectName("levelMeter");
    setAccessibleName("Level");
    setToolTip("The active channel's peaks, over 60 dB. The number is the highest of the last two seconds.");
    setFixedSize(170 + textWidth, 16);
}

void LevelMeter::take(const Channel& channel, double peak) {
    if (!std::isfinite(peak))
        return;
    shown_ = std::max(peak, shown_ * std::pow(10.0, -fallDbPerSecond * sinceLast_.lap() / 20));
    if (peak >= held_ || sinceHeld_.seconds() > holdSeconds) {
        held_ = peak;
        sinceHeld_ = {};
    }
    // Without a full scale, the bar ends at the power of ten above all that it has shown.
    top_ = channel.fullScale.value_or(std::max(top_, std::pow(10.0, std::ceil(std::log10(held_)))));
    clipped_ = channel.clipLevel && held_ >= *channel.clipLevel;
    text_ = clipped_ ? "Clipped"
            : channel.fullScale && channel.unit.empty()
                ? formatFixed(20 * std::log10(held_ / top_), 1) + " dBFS"
                : formatSi(held_, toQString(channel.unit), 3);
    update();
}

void LevelMeter::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    const QRect track = rect().adjusted(0, 4, -textWidth, -4);
    const auto lengthOf = [&](double magnitude) {
        return magnitude > 0 ? int(track.width() *
                                   std::clamp(1 + 20 * std::log10(magnitude / top_) / rangeDb, 0.0, 1.0))
                             : 0;
    };
    const QColor color = clipped_ ? theme().error : theme().good;
    painter.fillRect(track, theme().border);
    painter.fillRect(QRect(track.topLeft(), QSize(lengthOf(shown_), track.height())), color);
    painter.fillRect(std::max(0, lengthOf(held_) - 2), 1, 2, height() - 2, color);
    painter.setPen(clipped_ ? theme().error : theme().text);
    painter.drawText(rect(), Qt::AlignRight | Qt::AlignVCenter, text_);
}

} // namespace sidelobe::ui
