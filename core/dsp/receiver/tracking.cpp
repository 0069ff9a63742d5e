#include "core/dsp/receiver/tracking.h"

#include "core/base/median.h"
#include "core/dsp/decimator.h"

#include <algorithm>
#include <numbers>

namespace sidelobe::receiver {
namespace {

using std::numbers::pi;

/// Straight lines between even knots, fitted to weighted values.
class BrokenLine {
public:
    BrokenLine(size_t count, double span)
        : knots_(size_t(std::max(1.0, std::round(double(count) / span))) + 1),
          scale_(double(knots_.size() - 1) / (double(count) - 1 + 1e-6)) {}

    size_t knots() const { return knots_.size(); }

    /// `weighted` is the value times its weight.
    void add(size_t index, double weighted, double weight) {
        const auto [knot, after] = placeOf(index);
        const double before = 1 - after;
        knots_[knot].own += weight * before * before;
        knots_[knot].shared += weight * before * after;
        knots_[knot].value += weighted * before;
        knots_[knot + 1].own += weight * after * after;
        knots_[knot + 1].value += weighted * after;
    }

    void solve() {
        for (size_t knot = 1; knot < knots_.size(); ++knot) {
            const Knot& last = knots_[knot - 1];
            knots_[knot].own -= last.shared * last.shared / last.own;
            knots_[knot].value -= last.shared * last.value / last.own;
        }
        double next = 0;
        for (size_t knot = knots_.size(); knot-- > 0;)
            next = knots_[knot].value = (knots_[knot].value - knots_[knot].shared * next) / knots_[knot].own;
    }

    double at(size_t index) const {
        const auto [knot, after] = placeOf(index);
        return knots_[knot].value + after * (knots_[knot + 1].value - knots_[knot].value);
    }

private:
    /// A row of the normal equations, whose right side becomes the solution.
    struct Knot {
        double own = 0;
        double shared = 0; ///< with the next
        double value = 0;
    };

    std::pair<int, double> placeOf(size_t index) const {
        const double place = int(index) * scale_;
        return {int(place), place - int(place)};
    }

    std::vector<Knot> knots_;
    double scale_;
};

/// Gives exp(-j phase), quickly while the phase goes in equal steps.
class Rotor {
public:
    Complex at(double phase) {
        phase_ += step_;
        if (std::abs(phase - phase_) < 1e-6)
            return value_ = product(value_, turn_);
        step_ += phase - phase_;
        phase_ = phase;
        turn_ = std::polar(1.0, -step_);
        return value_ = std::polar(1.0, -phase);
    }

private:
    double phase_ = 0;
    double step_ = 0;
    Complex value_ = 1;
    Complex turn_ = 1;
};

/// One step of Gauss and Newton. Its unknowns hardly depend on each other, so each is solved alone, but for
/// the two offsets.
class Step {
public:
    Step(size_t count, double span) : phase_(count, span), gain_(count, 4 * span), time_(count, 4 * span) {}

    /// Takes the symbols as the track has them now.
    void decide(Track& track, const Waveform& waveform, const Constellation& constellation) {
        const bool passesDc = std::norm(waveform.dcGain) > 0;
        double misfit = 0;
        Rotor carrier;
        Rotor dc;
        for (size_t at = 0; at < track.symbols.size(); ++at) {
            Symbol& symbol = track.symbols[at];
            const Waveform::Point point = waveform.at(symbol.time);
            const Complex turn = symbol.gain * carrier.at(symbol.phase);
            if (passesDc)
                symbol.dc = symbol.gain *
                            dc.at(symbol.phase + 2 * pi * waveform.shift * (symbol.time - waveform.origin));
            symbol.value = product(point.value, turn) - track.offset - product(track.dc, symbol.dc);
            symbol.balanced =
                (symbol.value - product(track.image, std::conj(symbol.value))) * (1 + std::norm(track.image));
            symbol.point = constellation.nearest(symbol.balanced);
            const Complex ideal = constellation.points()[symbol.point];
            const Complex residual = symbol.value - ideal - product(track.image, std::conj(ideal));
            symbol.residual = residual;
            misfit += std::norm(residual);

            const double power = std::norm(ideal);
            const Complex along = product(residual, std::conj(ideal));
            phase_.add(at, power * symbol.phase + along.imag(), power);
            gain_.add(at, symbol.gain * (power - along.real()), power);
            const Complex slope = product(point.slope, turn);
            // Where nothing moves, the clock stays as it is.
            const double steepness = std::norm(slope) + 1e-3 * std::pow(waveform.tuning.symbolRate, 2);
            time_.add(at, steepness * symbol.time - product(residual, std::conj(slope)).real(), steepness);
            energy_ += power;
            squares_ += product(ideal, ideal);
            steepness_ += steepness;
            image_ += product(residual, ideal);
            offset_ += residual;
            dc_ += product(residual, std::conj(symbol.dc));
            dcSum_ += symbol.dc;
            dcEnergy_ += std::norm(symbol.dc);
        }
        track.misfit = misfit / double(track.symbols.size());
        track.freedom = double(phase_.knots() + gain_.knots() + time_.knots()) + (passesDc ? 4 : 2);
    }

    /// Says whether the step is worth taking.
    bool solve(const Track& track) {
        for (BrokenLine* line : {&phase_, &gain_, &time_})
            line->solve();
        const auto count = double(track.symbols.size());
        // Points on one line, as those of BPSK, are their own image.
        image_ = std::abs(squares_) < 0.5 * energy_ ? image_ / energy_ : 0;
        const double apart = dcEnergy_ * (1 + 1e-4) - std::norm(dcSum_) / count;
        const Complex dcAlone = dc_ - std::conj(dcSum_) * offset_ / count;
        double saving = std::norm(image_) + std::norm(offset_ / count);
        dc_ = apart > 0 ? dcAlone / apart : 0;
        saving += std::abs(dc_ * dcAlone) / count;
        offset_ = (offset_ - dc_ * dcSum_) / count;

        constexpr size_t stride = 8;
        double growth = 0;
        for (size_t at = 0; at < track.symbols.size(); at += stride) {
            const Symbol& symbol = track.symbols[at];
            const double gain = gain_.at(at) / symbol.gain - 1;
            growth += gain * stride / count;
            saving += (std::pow(phase_.at(at) - symbol.phase, 2) + gain * gain +
                       std::pow(time_.at(at) - symbol.time, 2) * steepness_ / count) *
                      stride / count;
        }
        // The step takes 1 / (1 - growth) for 1 + growth.
        regain_ = 1 / (1 - std::min(growth * growth, 0.1));
        // The gain scales the noise too, so it must be closer than its saving tells.
        return saving > 0.002 * track.misfit || std::abs(growth) > 0.001;
    }

    void apply(Track& track) const {
        for (size_t at = 0; at < track.symbols.size(); ++at) {
            track.symbols[at].phase = phase_.at(at);
            track.symbols[at].gain = gain_.at(at) * regain_;
            track.symbols[at].time = time_.at(at);
        }
        track.image += image_;
        track.dc += dc_;
        track.offset += offset_;
    }

private:
    BrokenLine phase_;
    BrokenLine gain_;
    BrokenLine time_;
    double energy_ = 0;
    Complex squares_;
    double steepness_ = 0;
    double regain_ = 1;
    // These three are sums until solve() makes them the changes.
    Complex image_;
    Complex offset_;
    Complex dc_;
    Complex dcSum_;
    double dcEnergy_ = 0;
};

} // namespace

Tuning Track::tuningIn(const Waveform& waveform) const {
    const double duration = symbols.back().time - symbols.front().time;
    return {waveform.shift + (symbols.back().phase - symbols.front().phase) / (2 * pi * duration),
            double(symbols.size() - 1) / duration};
}

Track startTrack(const Waveform& waveform, std::span<const double> ticks, const Carrier& carrier) {
    Track track;
    track.symbols.reserve(ticks.size());
    Complex sum;
    Rotor rotor;
    for (size_t at = 0; at < ticks.size(); ++at) {
        const double phase = carrier.phase + 2 * pi * carrier.turnsPerSymbol * double(at);
        track.symbols.push_back({ticks[at], phase, carrier.gain});
        sum += product(waveform.at(ticks[at]).value, carrier.gain * rotor.at(phase));
    }
    // Random symbols have a mean too.
    if (const auto count = double(ticks.size()); std::norm(sum) > 9 * count && std::abs(sum) < 0.4 * count)
        track.offset = sum / count;
    return track;
}

void follow(Track& track, const Waveform& waveform, const Constellation& constellation, double span) {
    constexpr int mostSteps = 24;
    for (int count = 0;; ++count) {
        Step step(track.symbols.size(), span);
        step.decide(track, waveform, constellation);
        if (count == mostSteps || !step.solve(track))
            return;
        step.apply(track);
    }
}

bool trim(Track& track, bool front, bool back) {
    std::vector<Symbol>& symbols = track.symbols;
    if (!front && !back)
        return false;
    std::vector<double> powers(symbols.size());
    std::ranges::transform(symbols, powers.begin(),
                           [](const Symbol& one) { return std::norm(one.residual); });
    // Noise passes 16 times its median once in 65536 symbols.
    const double most = std::max(16 * medianOf(powers), 1e-5);
    const size_t reach = std::min<size_t>(32, symbols.size() / 8);
    size_t first = 0;
    size_t end = symbols.size();
    for (size_t at = 0; at < reach; ++at) {
        if (front && std::norm(symbols[at].residual) > most) {
            first = at + 1;
            ++track.spoilt[0];
        }
        if (back && std::norm(symbols[symbols.size() - 1 - at].residual) > most) {
            end = symbols.size() - 1 - at;
            ++track.spoilt[1];
        }
    }
    symbols.resize(end);
    symbols.erase(symbols.begin(), symbols.begin() + ptrdiff_t(first));
    return symbols.size() < powers.size();
}

} // namespace sidelobe::receiver
