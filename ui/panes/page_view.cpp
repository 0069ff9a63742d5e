#include "ui/panes/page_view.h"

#include "ui/panes/navigable_plot.h"
#include "ui/shell/main_window.h"

#include <QApplication>
#include <QScopedValueRollback>
#include <QSplitter>
#include <QVBoxLayout>

namespace sidelobe::ui {
namespace {

bool haveOneShape(const Layout& one, const Layout& other) {
    return one.pane == other.pane && one.sideBySide == other.sideBySide &&
           std::ranges::equal(one.parts, other.parts, haveOneShape);
}

bool hasLinkedTime(const Pane* pane) {
    return pane != nullptr && pane->linksTime &&
           (pane->kind == PaneKind::Waveform || pane->kind == PaneKind::Spectrogram);
}

/// The pane straight below this one and as wide, or -1.
int paneBelow(const Layout& layout, int pane) {
    for (size_t index = 0; index < layout.parts.size(); ++index) {
        if (layout.parts[index].pane == pane)
            return !layout.sideBySide && index + 1 < layout.parts.size() ? layout.parts[index + 1].pane : -1;
        if (const int below = paneBelow(layout.parts[index], pane); below >= 0)
            return below;
    }
    return -1;
}

} // namespace

PageView::PageView(MainWindow& window) : window_(window), session_(window.session()) {
    setObjectName("page");
    (new QVBoxLayout(this))->setContentsMargins({});
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget*, const QWidget* now) {
        const auto holder = std::ranges::find_if(
            views_, [&](const PaneView* view) { return view == now || view->isAncestorOf(now); });
        if (!following_ && holder != views_.end()) {
            focused_ = (*holder)->pane().id;
            (*holder)->makeCurrent();
        }
    });
}

PageView::~PageView() {
    // A view that goes passes the focus on.
    disconnect(qApp, nullptr, this, nullptr);
}

PaneView* PageView::viewOf(int pane) const {
    const auto found =
        std::ranges::find_if(views_, [&](const PaneView* view) { return view->pane().id == pane; });
    return found == views_.end() ? nullptr : *found;
}

PaneView& PageView::current() const {
    PaneView* view = viewOf(session_.workspace().focus.pane);
    return view != nullptr ? *view : *views_.front();
}

QList<NavigablePlot*> PageView::plots() const {
    QList<NavigablePlot*> all;
    for (const int pane : panesIn(built_))
        all += viewOf(pane)->plots();
    return all;
}

bool PageView::beginsWithTime() const {
    const PaneView* top =
        built_.sideBySide ? nullptr : viewOf(built_.parts.empty() ? built_.pane : built_.parts.front().pane);
    return top != nullptr &&
           (top->pane().kind == PaneKind::Waveform || top->pane().kind == PaneKind::Spectrogram);
}

Layout PageView::shownLayout() const {
    const Focus& focus = session_.workspace().focus;
    return focus.maximised ? Layout{focus.pane}
                           : session_.workspace().settings.arrangement.pages.at(focus.page).layout;
}

void PageView::followSession() {
    const QScopedValueRollback busy(following_, true);
    const QPointer<QWidget> typing = QApplication::focusWidget();
    const bool hadFocus = isAncestorOf(typing);
    QList<PaneView*> views;
    for (const std::shared_ptr<PaneModel>& model : session_.panes().models()) {
        const auto known = std::ranges::find(views_, model, &PaneView::model);
        views << (known != views_.end() ? *known : makePaneView(window_, model));
    }
    const QList<PaneView*> earlier = std::exchange(views_, views);
    const Layout wanted = shownLayout();
    const bool rebuilds = views != earlier || !haveOneShape(wanted, built_);
    if (rebuilds) {
        if (root_ != nullptr)
            layout()->removeWidget(root_);
        for (PaneView* view : earlier + views) {
            view->hide();
            view->setParent(this);
            // Later, since one of its own buttons may have led here.
            if (!views.contains(view)) {
                view->setParent(nullptr);
                connect(this, &QObject::destroyed, view, [view] { delete view; });
                view->deleteLater();
            }
        }
        if (auto* splitter = qobject_cast<QSplitter*>(root_)) {

            splitter->hide();
            splitter->deleteLater();
        }

        layout()->addWidget(root_ = build(wanted, {}));
        for (const int pane : panesIn(wanted))
            viewOf(pane)->show();
        root_->show();
    }
    if (std::exchange(built_, wanted) != wanted || rebuilds)
        resizeParts(root_, wanted);

    const Arrangement& arrangement = session_.workspace().settings.arrangement;
    for (const PaneView* view : views_)
        if (view->pane().kind != PaneKind::Measurement)
            for (NavigablePlot* plot : view->plots())
                plot->shareAxisBelow(hasLinkedTime(&view->pane()) &&
                                     hasLinkedTime(arrangement.pane(paneBelow(wanted, view->pane().id))));
    const int pane = session_.workspace().focus.pane;
    if (rebuilds && hadFocus && typing && current().isAncestorOf(typing))
        typing->setFocus();
    else if (std::exchange(focused_, pane) != pane || (rebuilds && hadFocus))
        current().takeFocus();
}

QWidget* PageView::build(const Layout& part, const std::vector<size_t>& path) {
    if (part.parts.empty())
        return viewOf(part.pane);
    auto* splitter = new QSplitter(part.sideBySide ? Qt::Horizontal : Qt::Vertical);
    splitter->setHandleWidth(1);
    splitter->setChildrenCollapsible(false);
    for (size_t index = 0; index < part.parts.size(); ++index) {
        std::vector<size_t> deeper = path;
        deeper.push_back(index);
        splitter->addWidget(build(part.parts[index], deeper));
    }
    connect(splitter, &QSplitter::splitterMoved, this,
            [this, splitter, path, gesture = session_.newGesture()] { keepSizes(*splitter, path, gesture); });
    return splitter;
}

void PageView::resizeParts(QWidget* widget, const Layout& part) {
    auto* splitter = qobject_cast<QSplitter*>(widget);
    if (splitter == nullptr)
        return;
    const double most = std::ranges::max(part.parts, {}, &Layout::share).share;
    QList<int> sizes;
    for (const Layout& inner : part.parts) {
        resizeParts(splitter->widget(int(sizes.size())), inner);
        // Sizes above any screen's are scaled down in proportion.
        sizes << int(30000 * inner.share / most) + 1;
    }
    splitter->setSizes(sizes);
}

void PageView::keepSizes(const QSplitter& splitter, const std::vector<size_t>& path, int64_t gesture) {
    Layout* part = &built_;
    for (const size_t index : path)
        part = &part->parts.at(index);
    for (int index = 0; index < splitter.count(); ++index)
        part->parts.at(index).share = std::max(1, splitter.sizes()[index]);
    session_.edit(
        [this](Workspace& workspace) {
            workspace.settings.arrangement.pages.at(workspace.focus.page).layout = built_;
        },
        gesture);
}

bool PageView::hasPlots(const Layout& part) const {
    return std::ranges::any_of(
        panesIn(part), [&](int pane) { return viewOf(pane) != nullptr && !viewOf(pane)->plots().isEmpty(); });
}

void PageView::place(const Layout& part, QRect area, QList<std::pair<NavigablePlot*, QRect>>& places) const {
    const auto slice = [&](double from, double to) {
        const int length = part.sideBySide ? area.width() : area.height();
        const int before = int(from * length);
        const int after = length - int(to * length);
        return area - (part.sideBySide ? QMargins(before, 0, after, 0) : QMargins(0, before, 0, after));
    };
    if (part.parts.empty()) {
        const QList<NavigablePlot*> own = viewOf(part.pane)->plots();
        for (qsizetype index = 0; index < own.size(); ++index)
            places.append({own[index], slice(double(index) / double(own.size()),
                                             double(index + 1) / double(own.size()))});
        return;
    }
    // On paper each plot has its own axis, so none may be very low.
    const double least = std::ranges::max(part.parts, {}, &Layout::share).share * 0.6;
    double sum = 0;
    for (const Layout& inner : part.parts)
        sum += hasPlots(inner) ? std::max(inner.share, least) : 0;
    double done = 0;
    for (const Layout& inner : part.parts) {
        if (!hasPlots(inner))
            continue;
        const double from = std::exchange(done, done + std::max(inner.share, least) / sum);
        place(inner, slice(from, done), places);
    }
}

QList<std::pair<NavigablePlot*, QRect>> PageView::placesIn(QRect area, std::optional<int> pane) const {
    QList<std::pair<NavigablePlot*, QRect>> places;
    if (const Layout part = pane ? Layout{*pane} : built_; hasPlots(part))
        place(part, area, places);
    return places;
}

} // namespace sidelobe::ui
