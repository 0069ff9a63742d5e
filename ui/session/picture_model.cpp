#include "ui/session/picture_model.h"

#include "core/base/stopwatch.h"
#include "ui/session/navigation.h"

namespace sidelobe::ui {
namespace {

/// For views that are no longer on screen, so that a return to them reads nothing.
constexpr int64_t keptBytes = 140 << 20;
/// The earlier picture stays this long at most, while the new one has nothing to show.
constexpr double firstSightSeconds = 0.05;
constexpr double longestYieldSeconds = 0.12;
constexpr int movingMilliseconds = 60;

} // namespace

PictureModel::PictureModel(Session& session)
    : session_(session), passRunner_(session, "Reading", "Whole recording"),
      detailRunner_(session, "Refining", "Zoom detail") {
    connect(&session, &Session::changed, this, &PictureModel::followSession);
    connect(&session, &Session::viewChanged, &detailRunner_, &ScanRunner::clearHalt);
    connect(&passRunner_, &ScanRunner::advanced, this, &PictureModel::takeProgress);
    connect(&detailRunner_, &ScanRunner::advanced, this, &PictureModel::takeProgress);

    // The first pass gives way while the user moves the view, or waits for its detail.
    auto* moving = new QTimer(this);
    moving->setSingleShot(true);
    const auto noteWaiting = [this, moving] { userWaits_ = moving->isActive() || detailRunner_.busy(); };
    connect(&session, &Session::viewChanged, this, [moving, noteWaiting] {
        moving->start(movingMilliseconds);
        noteWaiting();
    });
    connect(moving, &QTimer::timeout, this, noteWaiting);
    connect(&detailRunner_, &JobRunner::busyChanged, this, noteWaiting);
}

void PictureModel::followSession() {
    const ChannelPointer channel = session_.activeChannel();
    const AnalysisSettings settings = scanSettings(session_.analysis(), channel && channel->source.complex);
    std::erase_if(kept_, [&](const Entry& entry) { return !session_.library().holds(entry.channel); });
    if (channel == channel_ && settings == settings_ && session_.backendChoice() == backend_) {
        if (upToDate_)
            scale_ = session_.analysis().scale;
        return;
    }
    // Whoever picks another back end wants to see it work.
    if (session_.backendChoice() != backend_)
        kept_.clear();
    else if (upToDate_ && session_.library().holds(shown_.channel))
        kept_.push_front(shown_);
    channel_ = channel;
    settings_ = settings;
    backend_ = session_.backendChoice();
    upToDate_ = false;
    for (ScanRunner* runner : {&passRunner_, &detailRunner_}) {
        runner->follow(nullptr);
        runner->clearHalt();
    }
    if (channel != shown_.channel)
        shown_ = {};

    const auto found = std::ranges::find_if(kept_, [&](const Entry& entry) {
        return entry.channel == channel && entry.view->settings() == settings;
    });
    const Entry known = found == kept_.end() ? Entry() : *found;
    int64_t bytes = 0;
    std::erase_if(kept_, [&](const Entry& entry) {
        entry.view->forgetDetails();
        return entry.view == known.view || (bytes += entry.view->bytes()) > keptBytes;
    });
    if (known.view)
        show(known);
    else
        takeProgress();
}

void PictureModel::makeView() {
    passRunner_.make(
        [this, channel = channel_, settings = settings_, &backend = session_.backend(),
         &cpu = session_.engine().backend(BackendChoice::Cpu)](const Control& control) {
            auto view = std::make_shared<ChannelView>(*channel, settings);
            if (view->preview())
                passRunner_.run(*view->preview(), cpu, {control.stop}, firstSightSeconds);
            else
                passRunner_.run(*view->firstPass(), backend, {control.stop}, firstSightSeconds);
            return Entry{channel, view};
        },
        [this](Entry entry) { show(std::move(entry)); });
}

void PictureModel::show(Entry entry) {
    shown_ = std::move(entry);
    upToDate_ = true;
    scale_ = session_.analysis().scale;
    takeProgress();
}

void PictureModel::schedule() {
    if (!channel_)
        return;
    if (!upToDate_) {
        makeView();
        return;
    }
    const auto giveWay = [this] {
        for (const Stopwatch wait; userWaits_ && wait.seconds() < longestYieldSeconds;)
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
    };
    const std::shared_ptr<Scan>& preview = shown_.view->preview();
    passRunner_.follow(preview && !preview->complete() ? preview : shown_.view->firstPass(), giveWay);
}

void PictureModel::takeProgress() {
    schedule();
    // Settings that could not be applied must not leave the picture of others on screen.
    if (!upToDate_ && passRunner_.halted())
        shown_ = {};
    automaticRangeDb_ = view() ? view()->automaticRangeDb() : std::nullopt;
    stale_ = true;
    emit changed();
}

std::shared_ptr<Scan> PictureModel::firstPassOf(const ChannelPointer& channel,
                                                const AnalysisSettings& settings) const {
    if (upToDate_ && channel == channel_ && settings == settings_)
        return shown_.view->firstPass();
    for (const Entry& entry : kept_)
        if (entry.channel == channel && entry.view->settings() == settings &&
            entry.view->firstPass()->complete())
            return entry.view->firstPass();
    return nullptr;
}

Viewport PictureModel::viewportOf(QSize pixels) const {
    return view()->viewport(shownRange(session_, Dimension::Time), shownRange(session_, Dimension::Frequency),
                            isLogarithmic(session_, Dimension::Frequency), pixels.width(), pixels.height());
}

const Picture& PictureModel::picture(QSize pixels) {
    Viewport viewport = view() ? viewportOf(pixels) : Viewport();
    if (!stale_ && viewport == viewport_)
        return picture_;
    viewport_ = std::move(viewport);
    stale_ = false;
    ++pictureNumber_;
    if (upToDate_)
        detailRunner_.follow(shown_.view->detailFor(viewport_));
    if (view())
        view()->drawSpectrogram(viewport_, picture_);
    else
        picture_ = {};
    emit pictureMade();
    return picture_;
}

double PictureModel::levelAt(double seconds, double frequencyHz) const {
    if (!view())
        return NAN;
    const auto pixelOf = [](const std::vector<double>& edges, double position) {
        return std::ranges::upper_bound(edges, position) - edges.begin() - 1;
    };
    const int64_t column = pixelOf(viewport_.columnEdges, seconds * view()->channel().rateOrOne());
    const int64_t row = pixelOf(viewport_.rowEdges, view()->resolution().axis.binAt(frequencyHz) + 0.5);
    if (column < 0 || column >= picture_.columns || row < 0 || row >= picture_.rows ||
        picture_.at(column, row) == noLevel)
        return NAN;
    return picture_.at(column, row) + reference().offsetDb;
}

Waveform PictureModel::waveform(int width) const {
    return view() ? view()->waveform(viewportOf({width, 1})) : Waveform{.extent = {NAN, NAN}};
}

LevelReference PictureModel::reference() const {
    if (!view())
        return {.unit = "dB"};
    return levelReference(view()->channel(), scale_, view()->resolution().rbwHz);
}

Interval PictureModel::colorRangeDb() const {
    if (session_.display().colorRangeDb)
        return *session_.display().colorRangeDb;
    if (!automaticRangeDb_)
        return {-120, 0};
    // Round ends keep the colours steady while the picture fills in.
    const double offsetDb = reference().offsetDb;
    return {5 * std::round((automaticRangeDb_->low + offsetDb) / 5),
            5 * std::ceil((automaticRangeDb_->high + offsetDb) / 5 - 0.02)};
}

} // namespace sidelobe::ui
