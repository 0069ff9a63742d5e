#include "core/analyses/sound/band_meter.h"

#include "core/analyses/clipping.h"
#include "core/analyses/sample_blocks.h"
#include "core/analyses/sound/filter_ends.h"

#include <algorithm>

namespace sidelobe {
namespace {

class Chains {
public:
    Chains(std::vector<BandChain> chains, double rateHz) : chains_(std::move(chains)) {
        for (const BandChain& chain : chains_)
            for (const double seconds : chain.delaysSeconds)
                delays_.push_back(size_t(std::min(seconds * rateHz, double(SampleBlocks::mostSamples))));
    }

    size_t size() const { return delays_.size(); }

    /// Runs the filters in. What they give within their delays stems from the prediction, so the sums lose
    /// it.
    void open(const StretchEnd& leadIn, std::span<const double> first, std::span<double> sums) {
        longestDelay_ = std::min(first.size(), leadIn.aloneAfter.size());
        startWith(leadIn.aloneBefore);
        const Energies predicted = energiesOf(leadIn.aloneAfter);
        startWith(leadIn.beyond);
        const Energies all = Chains(*this).energiesOf(first.first(longestDelay_));
        for (size_t band = 0; band < size(); ++band)
            sums[band] -= std::min(all.early[band], predicted.early[band]);
    }

    void add(std::span<const double> samples, std::span<double> sums) {
        for (BandChain& chain : chains_) {
            if (chain.weighting) {
                weighted_.assign(samples.begin(), samples.end());
                chain.weighting->filter(weighted_);
            }
            chain.bands.addSquares(chain.weighting ? weighted_ : samples, sums);
            sums = sums.subspan(chain.bands.size());
        }
    }

    /// Adds the energy that has gone in and not yet come out: that of a steady sound for the filters' delays,
    /// and all that the prediction does not explain.
    void close(const StretchEnd& leadOut, std::span<double> sums) {
        const Energies all = energiesOf(leadOut.beyond);
        startWith(leadOut.aloneBefore);
        const Energies predicted = energiesOf(leadOut.aloneAfter);
        for (size_t band = 0; band < size(); ++band)
            sums[band] += std::min(all.early[band], predicted.early[band]) +
                          std::max(all.whole[band] - predicted.whole[band], 0.0);
    }

private:
    struct Energies {
        std::vector<double> early; ///< within each band's delay
        std::vector<double> whole;
    };

    void startWith(std::span<const double> leadIn) {
        for (BandChain& chain : chains_) {
            chain.bands.reset();
            if (chain.weighting)
                chain.weighting->reset();
        }
        std::vector<double> unused(size());
        add(leadIn, unused);
    }

    /// The delays fall from band to band.
    Energies energiesOf(std::span<const double> samples) {
        Energies energies{std::vector<double>(size()), std::vector<double>(size())};
        size_t done = 0;
        for (size_t band = size(); band-- > 0;) {
            const size_t end = std::max(done, std::min({delays_[band], longestDelay_, samples.size()}));
            add(samples.subspan(done, end - done), energies.whole);
            energies.early[band] = energies.whole[band];
            done = end;
        }
        add(samples.subspan(done), energies.whole);
        return energies;
    }

    std::vector<BandChain> chains_;
    std::vector<size_t> delays_;
    size_t longestDelay_ = 0; ///< that the stretch allows for
    std::vector<double> weighted_;
};

} // namespace

BandPowers runBandMeter(Measuring& measuring, std::vector<BandChain> bandChains, double narrowestHz,
                        const Intervals& intervals) {
    Chains chains(std::move(bandChains), measuring.rateHz());
    const size_t bands = chains.size();
    const double settlingSeconds = std::max(6 / narrowestHz, 0.17);
    BandPowers powers{std::vector<double>(bands), std::vector<double>(intervals.count() * bands)};
    std::vector<int64_t> counts(intervals.count());
    int64_t stretchFirst = 0;
    double offset = 0;
    for (SampleBlocks blocks(measuring); const auto block = blocks.next();) {
        const SampleRange range = block->range;
        const StretchEnd leadIn =
            block->opens ? leadInOf(measuring, range.first, settlingSeconds) : StretchEnd{offset};
        offset = leadIn.offset;
        for (double& value : block->values)
            value -= offset;
        if (block->opens) {
            chains.open(leadIn, block->values, powers.whole);
            stretchFirst = range.first;
        }
        for (int64_t first = range.first; first < range.end;) {
            const int64_t index = intervals.indexAt(first);
            const int64_t count = std::min(intervals.rangeOf(index).end, range.end) - first;
            chains.add(block->values.subspan(first - range.first, count),
                       std::span(powers.history).subspan(index * bands, bands));
            counts[index] += count;
            first += count;
        }
        if (block->closes)
            chains.close(leadOutOf(measuring, {stretchFirst, range.end}, settlingSeconds, offset),
                         powers.whole);
    }

    int64_t total = 0;
    for (size_t index = 0; index < counts.size(); ++index) {
        total += counts[index];
        for (size_t band = 0; band < bands; ++band) {
            double& own = powers.history[index * bands + band];
            powers.whole[band] += own;
            own /= double(counts[index]);
        }
    }
    if (total == 0)
        throw measuring.noAnswer("has no finite sample in the selection.");
    for (double& power : powers.whole) {
        if (!std::isfinite(power))
            throw measuring.noAnswer("has values that are too large to square.");
        power = std::max(power, 0.0) / double(total);
    }
    checkExtremes(measuring);
    return powers;
}

} // namespace sidelobe
