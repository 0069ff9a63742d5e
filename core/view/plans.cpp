#include "core/view/plans.h"

#include "core/base/divided.h"
#include "core/spectra/gaps.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace sidelobe {
namespace {

constexpr int64_t overviewRows = 1024;
constexpr int64_t envelopeColumns = 1 << 17;
constexpr int64_t persistenceRows = 2048;
constexpr int64_t growingColumns = 1024;
constexpr int64_t growingEnvelopeColumns = 4096;

/// The least power of two that cuts `count` into no more than `parts`.
int64_t stepToFit(int64_t count, int64_t parts) {
    return int64_t(std::bit_ceil(uint64_t(dividedUp(count, parts))));
}

/// The greatest power of two that is no more than `perPixel`, and at least 1.
int64_t stepWithin(double perPixel) {
    return int64_t(std::bit_floor(uint64_t(std::max(1.0, perPixel))));
}

/// About `rows` rows. A real signal gets finer ones at the low end, which a logarithmic axis spreads out.
std::vector<int64_t> rowsOfAllBins(const FramesJob& job, int64_t rows) {
    const int64_t widest = stepToFit(job.bins() - 1, rows);
    std::vector<int64_t> edges;
    for (int64_t bin = 0; bin < job.bins();
         bin += job.source.complex ? widest : std::min(widest, stepWithin(double(bin) / 64)))
        edges.push_back(bin);
    edges.push_back(job.bins());
    return edges;
}

/// The edges of the bins under the viewport's rows. Where a row holds a bin's centre or none, that is each
/// bin.
std::vector<int64_t> rowsOfViewport(const Viewport& viewport, int64_t bins) {
    const auto within = [&](double bin) { return int64_t(std::clamp(bin, 0.0, double(bins))); };
    std::vector<int64_t> edges{std::min(within(std::floor(viewport.rowEdges.front())), bins - 1)};
    const auto add = [&](int64_t edge) {
        if (edge > edges.back())
            edges.push_back(edge);
    };
    for (const double edge : viewport.rowEdges)
        add(within(std::ceil(edge - 0.5)));
    add(std::max<int64_t>(1, within(std::ceil(viewport.rowEdges.back()))));
    return edges;
}

Interval samplesOf(const Viewport& viewport) {
    return {viewport.columnEdges.front(), viewport.columnEdges.back()};
}

double samplesPerPixel(const Viewport& viewport) {
    // The nudge keeps a pan, which changes the length by a rounding error, from changing the level.
    return samplesOf(viewport).size() / double(viewport.columns()) * (1 + 1e-6);
}

CellRange framesIn(const Framing& framing, Interval samples) {
    return {frameAt(framing, samples.low), frameAt(framing, samples.high) + 1};
}

std::shared_ptr<const Framing> framingOf(const Channel& channel, SampleRange range,
                                         const AnalysisSettings& settings) {
    // One missing sample at an end would otherwise cost the only frame.
    range = rangeToFrame(channel, range, settings.size);
    return std::make_shared<const Framing>(frame(channel, range, settings));
}

} // namespace

ScanPlan firstPassPlan(const Framing& framing, Pool pool, bool grows, double recentSamples) {
    const FramesJob& job = framing.job;
    const int64_t frames = job.grid.total();
    const int64_t samples = job.source.sampleCount();
    // Storing a column costs about as much as a frame, so only a long file repays many.
    const int64_t columns = grows ? growingColumns : std::clamp<int64_t>(frames / 32, 4096, 16384);
    return {.frames = {0, frames},
            .framesPerColumn = stepToFit(frames, columns),
            .binEdges = rowsOfAllBins(job, overviewRows),
            .pool = pool,
            .pyramid = !grows,
            .envelopeRange = {0, samples},
            .samplesPerColumn = stepToFit(samples, grows ? growingEnvelopeColumns : envelopeColumns),
            .spectra = true,
            .grows = grows,
            .recentFrames = grows ? recentSamples / double(job.grid.hop) : 0};
}

std::shared_ptr<Scan> makeLongerScan(const Scan& earlier, const Channel& longer,
                                     const AnalysisSettings& settings, double recentSeconds) {
    const auto framing = framingOf(longer, wholeOf(longer), settings);
    const FramesJob& job = framing->job;
    ScanPlan plan = earlier.plan();
    plan.frames = {0, job.grid.total()};
    plan.grows = true;
    plan.pyramid = false;
    plan.recentFrames = recentSeconds * longer.rateOrOne() / double(job.grid.hop);
    // A frame is as long as the channel until that has grown past the size.
    if (!plan.binEdges.empty())
        plan.binEdges = rowsOfAllBins(job, plan.pool == Pool::Histogram ? persistenceRows : overviewRows);
    if (!earlier.tiles().empty())
        plan.framesPerColumn = stepToFit(plan.frames.end, growingColumns);
    if (earlier.envelope() != nullptr) {
        plan.envelopeRange = wholeOf(longer);
        plan.samplesPerColumn = stepToFit(longer.sampleCount(), growingEnvelopeColumns);
    }
    auto scan = std::make_shared<Scan>(longer, framing, std::move(plan));
    scan->goOnFrom(earlier);
    return scan;
}

std::shared_ptr<Scan> makePreview(const Channel& channel, const Framing& framing) {
    const int64_t samples = channel.sampleCount();
    const int64_t frames = std::min<int64_t>(384, (1 << 21) / framing.job.size());
    if (frames < 8 || samples < (1 << 25))
        return nullptr;
    auto sparse = std::make_shared<Framing>(framing);
    sparse->job.grid = {.hop = samples / frames, .count = frames};
    sparse->job.grid.firstSample = (sparse->job.grid.hop - sparse->job.size()) / 2;
    return std::make_shared<Scan>(channel, sparse,
                                  ScanPlan{.frames = {0, frames},
                                           .binEdges = rowsOfAllBins(framing.job, overviewRows),
                                           .envelopeRange = {0, samples},
                                           .samplesPerColumn = dividedUp(samples, frames),
                                           .spectra = true,
                                           .holds = false,
                                           .sparse = true});
}

std::shared_ptr<Scan> makeSpectraScan(const Channel& channel, SampleRange range,
                                      const AnalysisSettings& settings, int64_t columns, bool holds,
                                      bool grows, double recentSeconds) {
    const auto framing = framingOf(channel, range, settings);
    const double recentFrames = recentSeconds * channel.rateOrOne() / double(framing->job.grid.hop);
    return std::make_shared<Scan>(
        channel, framing,
        ScanPlan{.frames = {0, framing->job.grid.total()},
                 .envelopeRange = range,
                 .samplesPerColumn = stepToFit(range.count(), grows ? growingEnvelopeColumns : columns),
                 .spectra = true,
                 .holds = holds,
                 .grows = grows,
                 .recentFrames = grows ? recentFrames : 0});
}

std::shared_ptr<Scan> makePersistenceScan(const Channel& channel, SampleRange range,
                                          const AnalysisSettings& settings, const Spectra& spectra,
                                          bool grows) {
    AnalysisSettings asSpectra = settings;
    asSpectra.precision = spectra.resolution.precision;
    const auto framing = framingOf(channel, range, asSpectra);
    const double highDb = levelOfPower(std::ranges::max(spectra.powers[size_t(Pool::Max)])) + 1;
    const double depthDb = asSpectra.precision == Precision::Single ? 200 : 320;
    const double quietestDb = levelOfPower(std::ranges::min(spectra.powers[size_t(Pool::Mean)]));
    return std::make_shared<Scan>(
        channel, framing,
        ScanPlan{.frames = {0, framing->job.grid.total()},
                 .binEdges = rowsOfAllBins(framing->job, persistenceRows),
                 .pool = Pool::Histogram,
                 .levels = {std::max(quietestDb - 45, highDb - depthDb), highDb, 256},
                 .grows = grows});
}

ScanPlan detailPlan(const Framing& framing, const Viewport& viewport, Pool pool) {
    // Margins let a pan go on without a new pass, but are not worth a long wait.
    constexpr double quickSamples = 1 << 25;
    const Interval inView = samplesOf(viewport);
    const Interval samples = zoomed(inView, inView.size() < quickSamples ? 2 : 1, 0.5);
    ScanPlan plan{.frames = framesIn(framing, samples),
                  .framesPerColumn = stepWithin(samplesPerPixel(viewport) / double(framing.job.grid.hop)),
                  .binEdges = rowsOfViewport(viewport, framing.job.bins()),
                  .pool = pool};
    // Columns are anchored at sample 0, so that a pan does not change what they hold.
    plan.frames.first -= plan.frames.first % plan.framesPerColumn;
    plan.frames.end += plan.framesPerColumn - 1;
    plan.frames.end =
        std::min(plan.frames.end - plan.frames.end % plan.framesPerColumn, framing.job.grid.total());
    return plan;
}

bool resolvesSpectrogram(const ScanPlan& plan, const Framing& framing, const Viewport& viewport) {
    const CellRange frames = framesIn(framing, samplesOf(viewport));
    if (plan.binEdges.empty() || plan.frames.first > frames.first || plan.frames.end < frames.end ||
        plan.framesPerColumn > stepWithin(samplesPerPixel(viewport) / double(framing.job.grid.hop)))
        return false;
    const std::vector<int64_t> wanted = rowsOfViewport(viewport, framing.job.bins());
    if (plan.binEdges.front() > wanted.front() || plan.binEdges.back() < wanted.back())
        return false;
    for (int64_t row = 0; row < viewport.rows(); ++row) {
        const Interval bins{viewport.rowEdges[row], viewport.rowEdges[row + 1]};
        const auto above = std::ranges::upper_bound(plan.binEdges, int64_t(bins.center()));
        if (above != plan.binEdges.begin() && above != plan.binEdges.end() &&
            double(above[0] - above[-1]) > std::ceil(bins.size() * 1.05))
            return false;
    }
    return true;
}

} // namespace sidelobe
