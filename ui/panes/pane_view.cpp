#include "ui/panes/pane_view.h"

#include "ui/panels/channel_table.h"
#include "ui/panes/figure_plot.h"
#include "ui/panes/map_plot.h"
#include "ui/panes/measurement_view.h"
#include "ui/panes/spectrogram_plot.h"
#include "ui/panes/spectrum_plot.h"
#include "ui/panes/waveform_plot.h"
#include "ui/session/scatter_model.h"
#include "ui/shell/main_window.h"

#include <QDrag>
#include <QMenu>
#include <QMimeData>
#include <QToolButton>
#include <QVBoxLayout>

namespace sidelobe::ui {
namespace {

constexpr const char* channelsType = "application/x-sidelobe-channels";
constexpr const char* paneType = "application/x-sidelobe-pane";
constexpr int buttonSize = 20;

/// An area in the theme's accent.
class Tint : public QWidget {
public:
    Tint(QWidget* parent, int alpha) : QWidget(parent), alpha_(alpha) {
        setAttribute(Qt::WA_TransparentForMouseEvents);
        hide();
    }

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter(this).fillRect(rect(), withAlpha(theme().accent, alpha_));
    }

private:
    int alpha_;
};

std::vector<ChannelRef> channelsIn(const QMimeData& data) {
    std::vector<ChannelRef> channels;
    const QList<QByteArray> numbers = data.data(channelsType).split(' ');
    for (qsizetype at = 0; at + 1 < numbers.size(); at += 2)
        channels.push_back({numbers[at].toInt(), numbers[at + 1].toInt()});
    return channels;
}

QWidget* makeScatterPlot(const std::shared_ptr<PaneModel>& model) {
    auto* plot = new FigurePlot(model);
    const auto follow = [plot, &scatter = static_cast<ScatterModel&>(*model)] {
        FigurePlot::Content content{scatter.plot(), drawing::rangesOf({.panes = {scatter.plot()}}).front()};
        content.captions = {{"X against Y", Caption::Style::Title}};
        if (!scatter.problem().isEmpty())
            content.captions.append({scatter.problem()});
        plot->setContent(std::move(content));
    };
    QObject::connect(model.get(), &PaneModel::changed, plot, follow);
    follow();
    return plot;
}

QWidget* makeContent(const std::shared_ptr<PaneModel>& model) {
    switch (model->pane().kind) {
    case PaneKind::Waveform: return new WaveformPlot(model);
    case PaneKind::Spectrogram: return new SpectrogramPlot(model);
    case PaneKind::Spectrum: return new SpectrumPlot(model);
    case PaneKind::ChannelMap: return new MapPlot(model);
    case PaneKind::XY: return makeScatterPlot(model);
    default: return makeChannelTable(model);
    }
}

} // namespace

QMimeData* dragDataOf(const std::vector<ChannelRef>& channels) {
    QByteArrayList numbers;
    for (const ChannelRef channel : channels)
        numbers << QByteArray::number(channel.file) << QByteArray::number(channel.channel);
    auto* data = new QMimeData;
    data->setData(channelsType, numbers.join(' '));
    return data;
}

PaneView* makePaneView(MainWindow& window, const std::shared_ptr<PaneModel>& model) {
    if (model->pane().kind == PaneKind::Measurement)
        return new MeasurementView(window, model);
    auto* view = new PaneView(window, model);
    view->setContent(makeContent(model));
    return view;
}

PaneView::PaneView(MainWindow& window, std::shared_ptr<PaneModel> model)
    : window_(window), model_(std::move(model)), edge_(new Tint(this, 255)), dropZone_(new Tint(this, 70)) {
    setAcceptDrops(true);
    setFocusPolicy(Qt::ClickFocus);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    (new QVBoxLayout(this))->setContentsMargins({});

    QToolButton* grip =
        addButton("drag_indicator", "Drag to an edge of another pane, or onto it to swap them");
    grip->setCursor(Qt::OpenHandCursor);
    connect(grip, &QToolButton::pressed, this, [this, grip] {
        auto* dragged = new QMimeData;
        dragged->setData(paneType, QByteArray::number(pane().id));
        auto* drag = new QDrag(&window_);
        drag->setMimeData(dragged);
        grip->setDown(false);
        drag->exec(Qt::MoveAction);
    });
    QToolButton* add = addButton("add", "Add a pane, or change this one");
    connect(add, &QToolButton::clicked, this,
            [this, add] { window_.menu(Menu::Panes)->popup(add->mapToGlobal(add->rect().bottomLeft())); });
    for (const auto& [glyph, command] : {std::pair{"open_in_full", "maximisePane"}, {"close", "closePane"}})
        connect(addButton(glyph, window.action(command) ? window.action(command)->toolTip() : ""),
                &QToolButton::clicked, this,
                [this, command = command] { window_.action(command)->trigger(); });
    connect(&session(), &Session::contentChanged, this, &PaneView::followSession);
}

QToolButton* PaneView::addButton(const char* name, const QString& help) {
    auto* button = new QToolButton(this);
    button->setObjectName(name);
    button->setIcon(icon(name));
    button->setIconSize({13, 13});
    button->setToolTip(help);
    button->setAccessibleName(help);
    button->setFocusPolicy(Qt::NoFocus);
    connect(button, &QToolButton::pressed, this, &PaneView::makeCurrent);
    return buttons_.emplace_back(button);
}

QString PaneView::name() const {
    return pane().kind == PaneKind::XY ? "XY plot"
                                       : QString(paneTypes.at(size_t(pane().kind)).title).toLower();
}

void PaneView::setContent(QWidget* content) {
    content_ = content;
    layout()->addWidget(content);
    content->lower();
    if (auto* plot = dynamic_cast<NavigablePlot*>(content))
        plots_ = {plot};
    followSession();
}

void PaneView::makeCurrent() {
    session().edit([&](Workspace& workspace) { focusOn(workspace, pane().id); });
}

void PaneView::takeFocus() {
    QWidget* target = !plots().isEmpty()                  ? plots().front()
                      : content_->focusProxy() != nullptr ? content_
                                                          : this;
    target->setFocus();
}

void PaneView::followSession() {
    const Focus& focus = session().workspace().focus;
    const bool current = focus.pane == pane().id;
    edge_->setVisible(current && session().panes().models().size() > 1 && !focus.maximised);
    buttons_[2]->setIcon(icon(focus.maximised ? "close_fullscreen" : "open_in_full"));
    for (QToolButton* button : buttons_)
        button->setVisible(current || underMouse());
}

bool PaneView::event(QEvent* event) {
    if (event->type() == QEvent::Enter || event->type() == QEvent::Leave)
        followSession();
    if (event->type() == QEvent::DragLeave)
        dropZone_->hide();
    return QWidget::event(event);
}

void PaneView::resizeEvent(QResizeEvent*) {
    edge_->setGeometry(0, 0, 2, height());
    for (int index = 0; index < buttons_.size(); ++index)
        buttons_[index]->setGeometry(index == 0 ? 4 : width() - 3 - int(buttons_.size() - index) * buttonSize,
                                     1, buttonSize, buttonSize - 2);
}

void PaneView::contextMenuEvent(QContextMenuEvent* event) {
    makeCurrent();
    window_.menu(Menu::Plot)->popup(event->globalPos());
}

std::optional<Side> PaneView::sideAt(QPointF point) const {
    // By Side.
    const std::array distances{point.x() / width(), 1 - point.x() / width(), point.y() / height(),
                               1 - point.y() / height()};
    const auto nearest = std::ranges::min_element(distances);
    return *nearest < 0.22 ? std::optional(Side(nearest - distances.begin())) : std::nullopt;
}

void PaneView::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(event->mimeData()->hasFormat(channelsType) || event->mimeData()->hasFormat(paneType));
}

void PaneView::dragMoveEvent(QDragMoveEvent* event) {
    const int across = width() / 2;
    const int down = height() / 2;
    const std::array halves{QMargins(0, 0, across, 0), QMargins(across, 0, 0, 0), QMargins(0, 0, 0, down),
                            QMargins(0, down, 0, 0)};
    const std::optional<Side> side = sideAt(event->position());
    dropZone_->setGeometry(rect() - (side ? halves.at(size_t(*side)) : QMargins()));
    dropZone_->show();
    event->acceptProposedAction();
}

void PaneView::dropEvent(QDropEvent* event) {
    dropZone_->hide();
    event->acceptProposedAction();
    // Later, since the drag still runs in a widget that may go.
    const auto take = [this, side = sideAt(event->position()), channels = channelsIn(*event->mimeData()),
                       moved = event->mimeData()->data(paneType).toInt()] {
        takeDrop(side, channels, moved);
    };
    QMetaObject::invokeMethod(this, take, Qt::QueuedConnection);
}

void PaneView::takeDrop(std::optional<Side> side, const std::vector<ChannelRef>& channels, int moved) {
    const Pane target = pane();
    if (!side && !channels.empty()) {
        makeCurrent();
        addChannels(channels);
        return;
    }
    session().edit([&](Workspace& workspace) {
        if (!channels.empty()) {
            Pane added = target.kind == PaneKind::Measurement ? Pane() : target;
            added.channels = channels;
            moved = enlist(workspace.settings.arrangement, added);
        }
        if (side)
            placeBeside(workspace, moved, target.id, *side);
        else
            swapPanes(workspace, moved, target.id);
    });
}

void PaneView::addChannels(const std::vector<ChannelRef>& channels) {
    std::vector<ChannelRef> all;
    for (const ShownChannel& shown : model_->channels())
        all.push_back(shown.place);
    // These two have no room for more, and a whole file has them all already.
    if (pane().kind == PaneKind::Spectrogram || (pane().wholeFile && pane().channels.empty()))
        all.clear();
    else if (pane().kind == PaneKind::XY)
        all.resize(std::min<size_t>(all.size(), channels.size() == 1 ? 1 : 0));
    std::ranges::copy_if(channels, std::back_inserter(all),
                         [&](ChannelRef channel) { return std::ranges::count(all, channel) == 0; });
    model_->edit([&](Pane& edited) { edited.channels = all; });
}

} // namespace sidelobe::ui
