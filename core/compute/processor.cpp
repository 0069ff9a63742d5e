#include "core/compute/processor.h"

#include <algorithm>
#include <numbers>

namespace sidelobe {
namespace {

/// A result is missing while the samples that were missed could change it by more than this share of their
/// distance from the sample that was held.
constexpr double mostDoubtOfFilter = 1e-4;

Section fadingSum(double fade) {
    return {.pole = fade, .direct = 1, .taps = {fade}};
}

/// A bound on the output that a state gives, which does not swing with the phases of the poles.
double amplitudeOf(const Processor& filter, std::span<const long double> state) {
    double amplitude = 0;
    for (const Section& section : filter.cascade()) {
        const double scale = std::max(std::sqrt(std::abs(section.spread)), 1 - poleRadius(section));
        amplitude =
            amplitude * std::abs(section.direct) + std::hypot(section.taps[0], section.taps[1] / scale) *
                                                       std::hypot(double(state[0]), double(state[1]) * scale);
        state = state.subspan(2);
    }
    return amplitude;
}

/// Finds the least doubts whose fading stays above the responses to a click and to a step.
void weighDoubts(Processor& filter) {
    const double fade = filter.sections.back().pole;
    ProcessRule& rule = filter.rule;
    std::vector<long double> step(filter.stateSize());
    rule.doubtOfBreak = std::abs(double(filter.advance(step, 1, 1)) - rule.steadyGain);
    std::vector<long double> click = step;
    rule.doubtOfMissing = std::abs(double(filter.advance(click, -1, -1)) + rule.steadyGain) / fade;
    // The times lie further apart as the quick poles die.
    StateTransition stride(filter);
    double faded = fade;
    for (double strideFade = fade; faded > 1e-20; strideFade *= strideFade, stride = stride.doubled()) {
        for (int repeat = 0; repeat < 16 && faded > 1e-20; ++repeat) {
            rule.doubtOfBreak = std::max(rule.doubtOfBreak, amplitudeOf(filter, step) / faded);
            rule.doubtOfMissing = std::max(rule.doubtOfMissing, amplitudeOf(filter, click) / (faded * fade));
            step = stride(step);
            click = stride(click);
            faded *= strideFade;
        }
    }
}

} // namespace

double poleRadius(const Section& section) {
    return section.spread < 0 ? std::sqrt(section.pole * section.pole - section.spread)
                              : std::abs(section.pole) + std::sqrt(section.spread);
}

double Processor::memory() const {
    const double fade = sections.back().pole;
    if (fade == 1)
        return HUGE_VAL;
    const double greatestState = 1 + rule.doubtOfBreak + rule.doubtOfMissing / (1 - fade);
    return std::log(1e-15 / greatestState) / std::log(fade);
}

long double Processor::advance(std::span<long double> state, long double input, long double change) const {
    for (const Section& section : cascade()) {
        input = section.advance(state[0], state[1], input, change, rule.kind);
        state = state.subspan(2);
    }
    return input;
}

Processor recursiveFilter(std::vector<Section> cascade, double steadyGain) {
    double radius = 0.5;
    for (const Section& section : cascade)
        radius = std::max(radius, poleRadius(section));
    Processor filter{{.steadyGain = steadyGain, .mostDoubt = mostDoubtOfFilter}, std::move(cascade)};
    // Poles that lie together ring for longer than each would alone.
    filter.sections.push_back(fadingSum(std::pow(radius, 0.8)));
    weighDoubts(filter);
    return filter;
}

Processor runningSum() {
    return {{Process::Sum}, {{.pole = 1, .taps = {1}}, fadingSum(1)}};
}

Processor unwrapper() {
    constexpr double turn = 2 * std::numbers::pi;
    return {{Process::Unwrap}, {{.pole = 1, .direct = turn, .taps = {turn}}, fadingSum(1)}};
}

Processor peakDetector(double fade) {
    return {{Process::Peak}, {{.pole = fade}, fadingSum(1)}};
}

Processor latch() {
    return {{Process::Latch}, {{.pole = 1}, fadingSum(1)}};
}

StateTransition::StateTransition(const Processor& processor) {
    const int size = processor.stateSize();
    for (int index = 0; index < size; ++index) {
        std::vector<long double>& state = columns_.emplace_back(size);
        state[index] = 1;
        processor.advance(state, 0, 0);
        processor.sections.back().advance(state[size - 2], state[size - 1], 0.0L, 0.0L);
    }
}

StateTransition StateTransition::doubled() const {
    StateTransition twice = *this;
    for (std::vector<long double>& column : twice.columns_)
        column = (*this)(column);
    return twice;
}

std::vector<long double> StateTransition::operator()(std::span<const long double> state) const {
    std::vector<long double> later(state.size());
    // A section reaches only those after it. What has died is dropped before it can become subnormal, and
    // slow.
    for (size_t from = 0; from < state.size(); ++from)
        if (std::abs(state[from]) > 1e-280L)
            for (size_t to = from / 2 * 2; to < state.size(); ++to)
                later[to] += columns_[from][to] * state[from];
    return later;
}

} // namespace sidelobe
