#include "ui/session/picture_model.h"

#include "ui/session/live.h"
#include "ui/session/navigation.h"

#include <bit>

namespace sidelobe::ui {
namespace {

/// The earlier picture stays this long at most, while the new one has nothing to show.
constexpr double firstSightSeconds = 0.05;
/// A size that follows the zoom leaves at least so many frames across the view, end to end.
constexpr double framesInView = 64;
constexpr double leastSize = 32;

double progressOf(const ChannelView* view) {
    return view == nullptr
               ? -1
               : view->firstPass()->progress() + (view->preview() ? view->preview()->progress() : 0);
}

} // namespace

PictureModel::PictureModel(Session& session, Pane pane)
    : PaneModel(session, std::move(pane)), passRunner_(session, "Reading", "Whole recording"),
      detailRunner_(session, "Refining", "Zoom detail") {
    connect(&session, &Session::viewChanged, this, [this] {
        detailRunner_.clearHalt();
        if (display().sizeFollowsZoom)
            update();
    });
    connect(&passRunner_, &ScanRunner::advanced, this, &PictureModel::takeProgress);
    connect(&passRunner_, &ScanRunner::advanced, &session.scans(), &ScanStore::advanced);
    connect(&detailRunner_, &ScanRunner::advanced, this, &PictureModel::takeProgress);
    connect(&detailRunner_, &JobRunner::busyChanged, this, [this](bool busy) { refining_ = busy; });
    // Another pane may run the pass that this one shows.
    connect(&session.scans(), &ScanStore::advanced, this,
            [this] { progress_ == progressOf(view()) ? schedule() : takeProgress(); });
}

void PictureModel::followZoom() {
    zoomed_ = analysis();
    onlyTheView_ = false;
    if (!display().sizeFollowsZoom || lead() == nullptr)
        return;
    const Channel& channel = *lead()->channel;
    const double samples = shownRange(session(), timeAxis(session(), this)).size() * channel.rateOrOne();
    const auto size = int64_t(std::bit_floor(uint64_t(std::max(leastSize, samples / framesInView))));
    if (double(size) >= channel.rateOrOne() / binHz(*this))
        return;
    zoomed_.size = size;
    zoomed_.rbwHz.reset();
    onlyTheView_ = samples < double(channel.sampleCount()) / 9;
}

void PictureModel::update() {
    followZoom();
    ScanKey key;
    if (const ShownChannel* shown = lead())
        key = {shown->channel, wholeOf(*shown->channel),
               scanSettings(zoomed_, shown->channel->source.complex)};
    if (key == key_ && session().backendChoice() == backend_) {
        if (upToDate_)
            scale_ = zoomed_.scale;
        schedule();
        return;
    }
    const auto [grownKey, grown] = std::exchange(grown_, {});
    if (key.channel != key_.channel && !(grown && grownKey == key)) {
        view_.reset();
        automaticRangeDb_.reset();
    }
    key_ = key;
    backend_ = session().backendChoice();
    upToDate_ = false;
    for (ScanRunner* runner : {&passRunner_, &detailRunner_}) {
        runner->follow(nullptr);
        runner->clearHalt();
    }
    if (grown && grownKey == key)
        show(*grown);
    else
        takeProgress();
}

CatchUp PictureModel::catchUp() {
    if (!upToDate_ || !view_ || !(view_->firstPass()->complete() || onlyTheView_))
        return {};
    const Axis frequency = frequencyAxis(session(), this);
    return [self = QPointer(this), key = key_, earlier = std::make_shared<const ChannelView>(*view_),
            readsAll = !onlyTheView_, start = lead()->startSeconds, scrolls = pane().linksTime,
            bandHz = shownRange(session(), frequency), logarithmic = frequency.meaning.logarithmic,
            pixels = QSize(int(viewport_.columns()), int(viewport_.rows()))](
               const Growth& growth, const Control& control) -> std::function<void()> {
        const ChannelPointer longer = growth.of(key.channel);
        if (!longer)
            return [] {};
        const auto view = std::make_shared<ChannelView>(*earlier, *longer, growth.recentSeconds);
        if (readsAll)
            view->firstPass()->run(growth.backend, {control.stop});
        const Interval seconds = growth.seconds
                                     ? Interval{growth.seconds->low - start, growth.seconds->high - start}
                                     : durationOf(*longer);
        const Viewport viewport =
            view->viewport(seconds, bandHz, logarithmic, pixels.width(), pixels.height());
        if (const std::shared_ptr<Scan> detail =
                scrolls && !pixels.isEmpty() ? view->detailFor(viewport) : nullptr) {
            if (const std::shared_ptr<const Scan> before = earlier->latestDetail())
                detail->goOnFrom(*before);
            detail->run(growth.backend, {control.stop});
        }
        return [self, view, readsAll, grownKey = ScanKey{longer, wholeOf(*longer), key.settings}] {
            if (!self)
                return;
            self->grown_ = {grownKey, view};
            if (readsAll && !self->session().scans().viewOf(grownKey))
                self->session().scans().keep(grownKey, *view);
        };
    };
}

void PictureModel::makeView() {
    passRunner_.make(
        [this, key = key_, readsAll = !onlyTheView_, grows = session().live().grows(key_.channel),
         recentSeconds = session().live().recentSeconds(), &backend = session().backend(),
         &cpu = session().engine().backend(BackendChoice::Cpu)](const Control& control) {
            ChannelView view(*key.channel, key.settings, grows, recentSeconds);
            if (view.preview())
                passRunner_.run(*view.preview(), cpu, {control.stop}, firstSightSeconds);
            else
                passRunner_.run(*view.firstPass(), backend, {control.stop},
                                readsAll ? firstSightSeconds : firstSightSeconds / 5);
            return view;
        },
        [this](const ChannelView& view) {
            if (!onlyTheView_ && !session().scans().viewOf(key_))
                session().scans().keep(key_, view);
            show(view);
            emit session().scans().advanced();
        });
}

void PictureModel::show(const ChannelView& view) {
    view_ = std::make_unique<ChannelView>(view);
    upToDate_ = true;
    scale_ = zoomed_.scale;
    takeProgress();
}

void PictureModel::schedule() {
    ScanStore& scans = session().scans();
    scans.want(this, key_.channel && !onlyTheView_ ? std::vector{key_} : std::vector<ScanKey>(),
               passRunner_.halted() ? ScanStore::Need::HaltedPicture : ScanStore::Need::Picture);
    if (!key_.channel)
        return;
    const bool runsPass = scans.painterOf(key_) == this;
    if (!upToDate_) {
        if (const std::shared_ptr<const ChannelView> known = scans.viewOf(key_))
            show(*known);
        else if (runsPass || onlyTheView_)
            makeView();
        return;
    }
    if (runsPass && !scans.viewOf(key_))
        scans.keep(key_, *view_);
    // The first pass gives way while the user moves the view, or waits for its detail.
    const std::shared_ptr<Scan>& preview = view_->preview();
    passRunner_.follow(!runsPass                         ? nullptr
                       : preview && !preview->complete() ? preview
                                                         : view_->firstPass(),
                       [this, &scans] { scans.giveWay(refining_); });
}

void PictureModel::takeProgress() {
    schedule();
    // Settings that could not be applied must not leave the picture of others on screen.
    if (!upToDate_ && key_.channel && !session().scans().isComing(key_))
        view_.reset();
    progress_ = progressOf(view());
    // A few frames from elsewhere would give worse colours than those before the zoom.
    if (!onlyTheView_ || !automaticRangeDb_)
        automaticRangeDb_ = view() ? view()->automaticRangeDb() : std::nullopt;
    stale_ = true;
    emit changed();
}

const Picture& PictureModel::picture(QSize pixels) {
    Viewport viewport;
    if (view()) {
        const Interval seconds = shownRange(session(), timeAxis(session(), this));
        const Axis frequency = frequencyAxis(session(), this);
        viewport = view()->viewport({seconds.low - lead()->startSeconds, seconds.high - lead()->startSeconds},
                                    shownRange(session(), frequency), frequency.meaning.logarithmic,
                                    pixels.width(), pixels.height());
    }
    if (!stale_ && viewport == viewport_)
        return picture_;
    viewport_ = std::move(viewport);
    stale_ = false;
    ++pictureNumber_;
    if (upToDate_)
        detailRunner_.follow(view_->detailFor(viewport_));
    if (view())
        view()->drawSpectrogram(viewport_, picture_);
    else
        picture_ = {};
    return picture_;
}

double PictureModel::levelAt(double seconds, double frequencyHz) const {
    if (!view())
        return NAN;
    const auto pixelOf = [](const std::vector<double>& edges, double position) {
        return std::ranges::upper_bound(edges, position) - edges.begin() - 1;
    };
    const int64_t column =
        pixelOf(viewport_.columnEdges, (seconds - lead()->startSeconds) * view()->channel().rateOrOne());
    const int64_t row = pixelOf(viewport_.rowEdges, view()->resolution().axis.binAt(frequencyHz) + 0.5);
    if (column < 0 || column >= picture_.columns || row < 0 || row >= picture_.rows ||
        picture_.at(column, row) == noLevel)
        return NAN;
    return picture_.at(column, row) + reference().offsetDb;
}

LevelReference PictureModel::reference() const {
    if (!view())
        return {.unit = "dB"};
    return levelReference(view()->channel(), scale_, view()->resolution().rbwHz);
}

Interval PictureModel::colorRangeDb() const {
    if (display().colorRangeDb)
        return *display().colorRangeDb;
    if (!automaticRangeDb_)
        return {-120, 0};
    // Round ends keep the colours steady while the picture fills in.
    const double offsetDb = reference().offsetDb;
    return {5 * std::round((automaticRangeDb_->low + offsetDb) / 5),
            5 * std::ceil((automaticRangeDb_->high + offsetDb) / 5 - 0.02)};
}

} // namespace sidelobe::ui
