#include "ui/panes/overview_strip.h"

#include "ui/panes/painting.h"
#include "ui/session/navigation.h"
#include "ui/session/scan_store.h"
#include "ui/session/waveform_model.h"
#include "ui/theme.h"

namespace sidelobe::ui {
namespace {

constexpr int stripHeight = 26;
constexpr double leastFramePixels = 3;
constexpr double grabPixels = 5;

} // namespace

OverviewStrip::OverviewStrip(Session& session) : session_(session) {
    setObjectName("overview");
    setAccessibleName("Overview");
    setToolTip("The whole recording. Click or drag to move the view, and drag an edge of the frame to zoom.");
    setFixedHeight(stripHeight);
    setAttribute(Qt::WA_OpaquePaintEvent);
    connect(&session, &Session::changed, this, qOverload<>(&QWidget::update));
    connect(&session.scans(), &ScanStore::advanced, this, qOverload<>(&QWidget::update));
    connect(&session, &Session::contentChanged, this, [this] { drawn_ = {}; });
}

bool OverviewStrip::isZoomedIn() const {
    return chosenRange(session_.workspace().view, axisInView(session_, Dimension::Time)).has_value();
}

QRect OverviewStrip::track() const {
    return rect().adjusted(leftMargin, 5, -rightMargin, -1);
}

double OverviewStrip::secondsAt(double x) const {
    return pointAt(axisInView(session_, Dimension::Time).bounds, (x - track().left()) / track().width());
}

QRectF OverviewStrip::rectOf(Interval seconds) const {
    const Interval whole = axisInView(session_, Dimension::Time).bounds;
    const double pixelsPerSecond = track().width() / whole.size();
    const double width = std::max(leastFramePixels, seconds.size() * pixelsPerSecond);
    return QRectF(track().left() + (seconds.center() - whole.low) * pixelsPerSecond - width / 2,
                  track().top(), width, track().height()) &
           track();
}

void OverviewStrip::drawEnvelope() {
    const PaneModel* model = session_.panes().foremost({PaneKind::Waveform, PaneKind::Spectrogram});
    const ShownChannel* lead = model != nullptr ? model->lead() : nullptr;
    const auto scans =
        lead != nullptr ? session_.scans().overviewsOf(lead->channel) : std::vector<std::shared_ptr<Scan>>();
    const QSize pixels = track().size() * devicePixelRatioF();
    std::vector<const Envelope*> envelopes;
    double progress = 0;
    for (const std::shared_ptr<Scan>& scan : scans) {
        envelopes.push_back(scan->envelope());
        progress += scan->progress();
    }
    const auto wanted = std::tuple(progress, pixels.width(), theme().dark);
    if (std::exchange(drawn_, wanted) == wanted || pixels.isEmpty())
        return;

    envelope_ = QPixmap(pixels);
    envelope_.fill(theme().window);
    if (lead == nullptr)
        return;
    const Waveform whole =
        composeWaveform(envelopes, sampleEdges(*lead, timeAxis(session_, model).bounds, pixels.width()));
    const auto yOf = [&](double value) {
        const double fraction =
            whole.extent.size() > 0 ? (whole.extent.high - value) / whole.extent.size() : 0.5;
        return 2 + int(fraction * (pixels.height() - 5));
    };
    QPainter painter(&envelope_);
    for (const std::vector<Interval>& part : whole.pixels)
        for (int x = 0; x < std::ssize(part); ++x)
            if (std::isfinite(part[x].size()))
                painter.fillRect(x, yOf(part[x].high), 1, yOf(part[x].low) - yOf(part[x].high) + 1,
                                 theme().dark ? QColor(0x566070) : QColor(0xaab2bd));
}

void OverviewStrip::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().canvas);
    if (!session_.activeChannel())
        return;
    drawEnvelope();
    painter.drawPixmap(track(), envelope_);
    if (const std::optional<Interval>& selection = session_.workspace().selectionSeconds)
        painter.fillRect(rectOf(*selection).adjusted(0, track().height() - 3, 0, 0), theme().accent);
    const bool zoomedIn = isZoomedIn();
    painter.setPen(QPen(zoomedIn ? theme().accent : theme().border, 0));
    painter.setBrush(zoomedIn ? QBrush(withAlpha(theme().accent, 50)) : Qt::NoBrush);
    painter.drawRect(rectOf(shownRange(session_, Dimension::Time)).toRect().adjusted(0, 0, -1, -1));
}

void OverviewStrip::showTime(Interval seconds, int64_t gesture) {
    session_.edit(
        [&](Workspace& workspace) {
            chooseRange(workspace.view, axisInView(session_, Dimension::Time), seconds);
        },
        gesture);
}

void OverviewStrip::mousePressEvent(QMouseEvent* event) {
    drag_ = {};
    if (!session_.activeChannel() || event->button() != Qt::LeftButton)
        return;
    const double x = event->position().x();
    const Interval shown = shownRange(session_, Dimension::Time);
    const QRectF frame = rectOf(shown);
    const auto from = [](double fixed) {
        return [fixed](double to) { return Interval{std::min(fixed, to), std::max(fixed, to)}; };
    };
    const bool hasEdges = frame.width() > 3 * grabPixels;
    const bool inFrame = x >= frame.left() && x <= frame.right();
    const double held = inFrame ? secondsAt(x) : shown.center();
    gesture_ = session_.newGesture();
    if (hasEdges && std::abs(x - frame.left()) <= grabPixels)
        drag_ = from(shown.high);
    else if (hasEdges && std::abs(x - frame.right()) <= grabPixels)
        drag_ = from(shown.low);
    else if (!isZoomedIn())
        drag_ = from(secondsAt(x));
    else
        drag_ = [=](double to) { return Interval{shown.low + to - held, shown.high + to - held}; };
    if (!inFrame && isZoomedIn())
        mouseMoveEvent(event);
}

void OverviewStrip::mouseMoveEvent(QMouseEvent* event) {
    if (drag_ && session_.activeChannel())
        showTime(drag_(secondsAt(event->position().x())), gesture_);
}

void OverviewStrip::wheelEvent(QWheelEvent* event) {
    showTime(
        zoomed(shownRange(session_, Dimension::Time), std::pow(0.75, event->angleDelta().y() / 120.0), 0.5),
        0);
}

} // namespace sidelobe::ui
