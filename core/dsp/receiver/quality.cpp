#include "core/dsp/receiver/quality.h"

#include "core/dsp/decimator.h"

#include <algorithm>
#include <numeric>

namespace sidelobe::receiver {
namespace {

/// Whether the symbols gather at the points more than chance would have it, and do so all along.
Fault checkAgreement(const Track& track, const Constellation& constellation) {
    constexpr size_t length = 64;
    const size_t count = track.symbols.size();
    std::vector<double> sums{0};
    sums.reserve(count + 1);
    for (const Symbol& symbol : track.symbols)
        sums.push_back(sums.back() + constellation.agreement(symbol.balanced));
    const double axes = constellation.isQam() ? 2 : 1;
    const double mean = sums.back() / double(count);
    if (!(mean > std::max(0.15, std::sqrt((14 + track.freedom) / (axes * double(count))))))
        return Fault::Scattered;
    for (size_t part = length; part < count; part *= 2) {
        // The scatter of the cosine of a normal angle.
        const double scatter = (1 - mean * mean) / std::sqrt(2 * axes * double(part));
        const double least = mean - std::max(0.25, 5 * scatter);
        for (size_t first = 0; first + part <= count; first += length / 4)
            if (sums[first + part] - sums[first] < least * double(part))
                return Fault::Uneven;
    }
    return Fault::None;
}

/// A sparser modulation lies on some of the points, and so lacks a bit or more.
bool usesFewPoints(const Track& track, size_t points) {
    std::vector<double> counts(points);
    for (const Symbol& symbol : track.symbols)
        ++counts[symbol.point];
    const auto total = double(track.symbols.size());
    double entropy = 0;
    for (const double count : counts)
        entropy -= count > 0 ? count / total * std::log2(count / total) : 0;
    // Noise spreads QPSK to the other points of 8-PSK, but it still favours every second one.
    if (points == 8) {
        const double even = (counts[0] + counts[2] + counts[4] + counts[6]) / total;
        if (std::abs(even - 0.5) > std::max(0.25, 2 / std::sqrt(total)))
            return true;
    }
    // Few symbols cannot show all points.
    return entropy < std::log2(double(points) / (1 + 0.75 * double(points) / total)) - 0.5;
}

/// The kurtosis of QAM is 1.32 or more.
bool isRing(const Track& track) {
    double second = 0;
    double fourth = 0;
    for (const Symbol& symbol : track.symbols) {
        second += std::norm(symbol.value);
        fourth += std::pow(std::norm(symbol.value), 2);
    }
    const auto count = double(track.symbols.size());
    return fourth * count / (second * second) < 1.3 - std::max(0.1, 1.4 / std::sqrt(count));
}

/// QAM, taken for BPSK or QPSK, has large errors that lack the tails of noise.
bool hasLevels(const Track& track, const Constellation& constellation) {
    if (constellation.size() > 4 || track.misfit < 0.12)
        return false;
    double count = 0;
    double second = 0;
    double fourth = 0;
    for (const Symbol& symbol : track.symbols) {
        const Complex ideal = constellation.points()[symbol.point];
        for (const double outward :
             {symbol.residual.real() * ideal.real(), symbol.residual.imag() * ideal.imag()}) {
            if (outward > 0) {
                ++count;
                second += outward * outward;
                fourth += std::pow(outward * outward, 2);
            }
        }
    }
    return fourth * count / (second * second) < 3 - std::max(0.5, 2.5 * std::sqrt(24 / count));
}

/// How alike the decisions are that lie so far apart, from 0 to 1, by no more than `most` pairs.
double likenessOf(const Track& track, const Constellation& constellation, size_t lag, size_t most) {
    Complex sum;
    double energy = 0;
    for (size_t at = lag; at < track.symbols.size(); at += track.symbols.size() / most + 1) {
        const Complex one = constellation.points()[track.symbols[at].point];
        const Complex other = constellation.points()[track.symbols[at - lag].point];
        sum += product(one, std::conj(other));
        energy += (std::norm(one) + std::norm(other)) / 2;
    }
    return std::abs(sum) / energy;
}

/// A few tones give a short pattern again and again, and a signal at a fraction of the rate each symbol.
bool repeats(const Track& track, const Constellation& constellation, const Clock& clock) {
    const std::vector<Symbol>& symbols = track.symbols;
    for (size_t lag = 1; lag <= std::min<size_t>(16, symbols.size() / 4); ++lag)
        if (likenessOf(track, constellation, lag, 256) > 0.95)
            return true;
    if (likenessOf(track, constellation, 1, 1024) > std::max(0.3, 3 / std::sqrt(double(symbols.size()))) &&
        (clock.prominence < 20 || track.misfit > 0.1))
        return true;
    std::array<double, 30> changes{};
    for (size_t at = 1; at < symbols.size(); ++at)
        changes[at % changes.size()] += symbols[at].point != symbols[at - 1].point ? 1 : 0;
    const double all = std::reduce(changes.begin(), changes.end());
    for (const size_t period : {2, 3, 5}) {
        for (size_t phase = 0; phase < period; ++phase) {
            double sum = 0;
            for (size_t at = phase; at < changes.size(); at += period)
                sum += changes[at];
            if (sum >= 0.95 * all)
                return true;
        }
    }
    return false;
}

/// A wrong decision hides a part of its error. Each is weighed by how likely it is in normal noise, whose
/// power follows from that in turn.
Quality errorOf(const Track& track, const Constellation& constellation) {
    const auto count = double(track.symbols.size());
    std::array<double, 256> margins{};
    const double step = 24 * track.misfit / double(margins.size());
    double error = 0;
    for (const Symbol& symbol : track.symbols) {
        error += std::norm(symbol.value - constellation.points()[symbol.point]) / count;
        for (const double margin : constellation.margins(symbol.balanced))
            if (margin < step * double(margins.size() - 1))
                margins[size_t(std::max(0.0, margin / step))] += 1 / count;
    }
    double hidden = 0;
    double wrong = 0;
    for (int round = 0; round < 30; ++round) {
        const double noise = (track.misfit + hidden) / (1 - hidden / 2);
        hidden = wrong = 0;
        for (size_t bin = 0; bin < margins.size(); ++bin) {
            if (margins[bin] > 0) {
                const double margin = (double(bin) + 0.5) * step;
                const double share = margins[bin] / (1 + std::exp(margin / noise));
                wrong += share;
                hidden += share * margin;
            }
        }
    }
    const double fitted = track.misfit * track.freedom / (2 * count - track.freedom);
    // What was hidden had passed for signal.
    const double gain = 1 - hidden / 2;
    return {.error = (error + hidden - hidden * hidden / 4 + fitted) / (gain * gain), .wrongShare = wrong};
}

} // namespace

Quality judge(const Track& track, const Constellation& constellation, const Clock& clock) {
    constexpr double mostWrong = 0.12;
    if (const Fault fault = checkAgreement(track, constellation); fault != Fault::None)
        return {fault};
    if (usesFewPoints(track, constellation.size()) || (constellation.isQam() && isRing(track)))
        return {Fault::FewPoints, track.misfit};
    if (hasLevels(track, constellation))
        return {Fault::Levels};
    if (repeats(track, constellation, clock))
        return {Fault::Repeated, track.misfit};
    const Quality quality = errorOf(track, constellation);
    // Symbols at a wrong rate are right now and then, and BPSK lies on its axis at any time.
    if ((track.misfit > 0.05 || quality.wrongShare > 0.02) && clock.prominence < 11)
        return {Fault::NoClock};
    return quality.wrongShare < mostWrong ? quality : Quality{Fault::Scattered};
}

} // namespace sidelobe::receiver
