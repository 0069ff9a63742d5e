#pragma once

#include "core/compute/processing.h"

#include <span>
#include <vector>

namespace sidelobe {

inline constexpr int maxSections = 64;

/// Work that needs its past. It treats I and Q apart, and each has a state of two numbers for every section.
struct Processor {
    ProcessRule rule;
    std::vector<Section> sections; ///< in cascade, and last that of the doubts

    int stateSize() const { return 2 * int(sections.size()); }
    std::span<const Section> cascade() const { return std::span(sections).first(sections.size() - 1); }
    /// After this many samples, what came before counts for less than rounding. Finite only for a filter.
    double memory() const;
    /// The output of the cascade for one sample, in the plainest way. `state` moves on, but for the doubts.
    long double advance(std::span<long double> state, long double input, long double change) const;
};

/// The sections must be stable, and have their steady states.
Processor recursiveFilter(std::vector<Section> cascade, double steadyGain);
Processor runningSum();
Processor unwrapper();
/// What it holds is multiplied by `fade`, from 0 to 1, with each sample.
Processor peakDetector(double fade);
Processor latch();

/// How far the larger pole lies from 0.
double poleRadius(const Section& section);

/// What becomes of a processor's state over a number of samples that drive nothing.
class StateTransition {
public:
    /// Over one sample.
    explicit StateTransition(const Processor& processor);

    /// Over twice as many.
    StateTransition doubled() const;
    std::vector<long double> operator()(std::span<const long double> state) const;

private:
    std::vector<std::vector<long double>> columns_;
};

} // namespace sidelobe
