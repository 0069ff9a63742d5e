#include "core/analyses/modulation/symbol_log.h"

#include "core/dsp/decimator.h"

#include <algorithm>

namespace sidelobe {
namespace {

using receiver::Complex;
using receiver::Fault;

PlotImage emptyImage(int64_t columns, int64_t rows, double right, double top) {
    return {columns, rows, -right, right, -top, top, std::vector<double>(columns * rows)};
}

/// Adds 1 to the cell at a point.
auto counterOf(PlotImage& image) {
    return [&image, perX = double(image.columns) / (image.right - image.left),
            perY = double(image.rows) / (image.top - image.bottom)](double x, double y) {
        const double column = (x - image.left) * perX;
        const double row = (y - image.bottom) * perY;
        if (column >= 0 && column < double(image.columns) && row >= 0 && row < double(image.rows))
            ++image.values[int64_t(column) * image.rows + int64_t(row)];
    };
}

} // namespace

void SymbolSums::add(const SymbolSums& other) {
    symbols += other.symbols;
    error += other.error;
    seconds += other.seconds;
    steps += other.steps;
    carrierTurns += other.carrierTurns;
}

SymbolLog::SymbolLog(const receiver::Constellation& ideal, Interval selected, double symbolRateHz)
    : constellation(ideal), seconds(selected),
      history(size_t(std::clamp(selected.size() * symbolRateHz / 16, 1.0, 1000.0))),
      density(emptyImage(255, 255, 1.6, 1.6)), eye(emptyImage(129, 255, 1, 2)) {}

void SymbolLog::add(const receiver::Reception& reception, const Placement& placement) {
    const receiver::Demodulation& demodulation = reception.demodulation;
    const receiver::Quality& quality = demodulation.quality;
    if (!demodulation.isLocked()) {
        misfits += quality.fault > Fault::NoClock ? reception.symbols : 0;
        if (reception.power > 0 && std::isfinite(reception.power))
            missed_[{int(std::lround(10 * std::log10(reception.power))), quality.fault}] += reception.symbols;
        return;
    }
    const receiver::Track& track = demodulation.track;
    const auto taken = double(track.symbols.size());
    const double start = placement.startSeconds + reception.origin / placement.rateHz;
    const Interval span{start + track.symbols.front().time / placement.rateHz,
                        start + track.symbols.back().time / placement.rateHz};
    const double carrierHz =
        placement.centerHz + track.tuningIn(*demodulation.waveform).carrier * placement.rateHz;
    const SymbolSums sums{taken, taken * quality.error, span.size(), taken - 1, carrierHz * span.size()};

    if (whole.symbols < double(eyeSymbols))
        addToEye(demodulation);
    addSymbols(reception, placement);
    whole.add(sums);
    wrong += taken * quality.wrongShare;
    power += taken * reception.power;
    offsets += taken * std::norm(reception.offset);
    images += taken * std::norm(track.image);
    squaredImages += taken * track.image * track.image;
    scatter_ += track.misfit;
    ++parts_;
    weakest_ = std::min(weakest_, reception.power);
    for (constexpr size_t longestRamp = 8; const size_t count : track.spoilt)
        spoilt += count > longestRamp ? double(count) : 0;

    burstCount += reception.continues ? 0 : 1;
    if (burstCount > mostBursts)
        return;
    if (!reception.continues)
        bursts.push_back({span});
    bursts.back().seconds.high = span.high;
    bursts.back().sums.add(sums);
}

void SymbolLog::addSymbols(const receiver::Reception& reception, const Placement& placement) {
    const double cellsPerSecond = double(history.size()) / seconds.size();
    const auto count = counterOf(density);
    double total = 0;
    double radial = 0;
    for (const receiver::Symbol& symbol : reception.demodulation.track.symbols) {
        const double time = placement.startSeconds + (reception.origin + symbol.time) / placement.rateHz;
        const Complex ideal = constellation.points()[symbol.point];
        const double error = std::norm(symbol.value - ideal);
        total += error;
        radial += std::pow(product(symbol.value - ideal, std::conj(ideal)).real(), 2) / std::norm(ideal);
        peakError = std::max(peakError, error);
        Cell& cell =
            history[std::min(size_t(std::max(0.0, time - seconds.low) * cellsPerSecond), history.size() - 1)];
        cell = {cell.symbols + 1, cell.error + error, std::max(cell.peak, error)};
        count(symbol.value.real(), symbol.value.imag());
        if (symbols.size() < mostSymbols)
            symbols.push_back({time, std::complex<float>(symbol.value), uint8_t(symbol.point)});
    }
    const receiver::Demodulation& demodulation = reception.demodulation;
    radialError += radial / total * demodulation.quality.error * double(demodulation.track.symbols.size());
}

void SymbolLog::addToEye(const receiver::Demodulation& demodulation) {
    const receiver::Track& track = demodulation.track;
    const double step = (eye.right - eye.left) / double(eye.columns);
    const auto count = counterOf(eye);
    // Each trace is two symbols long.
    for (size_t at = 1; at + 1 < track.symbols.size(); at += 2) {
        const receiver::Symbol& symbol = track.symbols[at];
        const receiver::Symbol& next = track.symbols[at + 1];
        const Complex offset = track.offset + track.dc * symbol.dc;
        const double turn = symbol.phase - next.phase;
        const Complex rotation = std::polar(1.0, turn * step);
        Complex factor = symbol.gain * std::polar(1.0, turn * (eye.left + step / 2) - symbol.phase);
        for (int64_t column = 0; column < eye.columns; ++column) {
            const double x = eye.left + (double(column) + 0.5) * step;
            const Complex value =
                demodulation.waveform->at(symbol.time + x * (next.time - symbol.time)).value;
            count(x, (product(value, factor) - offset).real());
            factor = product(factor, rotation);
        }
    }
}

double SymbolLog::unbiased(double sum) const {
    return std::max(sum - scatter_, scatter_ / std::sqrt(parts_)) / whole.symbols;
}

Unlocked SymbolLog::unlocked() const {
    const double usual = whole.symbols > 0 ? power / whole.symbols : 0;
    // Silence has about the power of the error, and less than any part that was locked.
    const double least =
        whole.symbols > 0 ? std::min(0.6 * weakest_, usual * (4 * whole.meanError() + 0.01)) : 0;
    std::map<Fault, double> counts;
    std::map<Fault, double> energies;
    bool hasSpike = false;
    for (const auto& [kind, missed] : missed_) {
        if (const double level = std::pow(10, kind.first / 10.0); level > least) {
            counts[kind.second] += missed;
            energies[kind.second] += missed * level;
            hasSpike = hasSpike || level > 2 * usual;
        }
    }
    // The ramps of bursts leave scraps.
    if (!hasSpike && counts[Fault::TooShort] < 0.2 * whole.symbols)
        counts.erase(Fault::TooShort);
    Unlocked found;
    double most = 0;
    for (const auto& [fault, missed] : counts) {
        found.symbols += missed;
        if (energies[fault] > most) {
            most = energies[fault];
            found.fault = fault;
        }
    }
    return found;
}

} // namespace sidelobe
