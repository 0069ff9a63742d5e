#pragma once

#include "core/analyses/keying/training.h"
#include "core/dsp/timing/symbol_clock.h"

namespace sidelobe {

/// A burst and its symbols. Its times, amplitudes and angles are those of the demodulator.
struct KeyedBurst {
    const Training* training = nullptr;
    Interval times;
    Changes changes; ///< only of the burst that is nearest to a rigid edge
    Sliced sliced;
    double amplitude = 0;
    Interval angles; ///< of the two tones, or twice that of the carrier
    double threshold = 0;
    /// The deviation of the long runs' distances from the threshold, over their mean.
    double levelError = 0;
    bool onlyDips = false; ///< whether its carrier never rests in a pause
    bool isCut = false;    ///< by a gap or an end of the selection
    bool isRigid = false;  ///< whether it was sliced on the user's grid

    /// Changes at random times would give an error of 0.29.
    bool isUnsteady() const { return !isRigid && sliced.timingError > 0.15; }
    double distanceFrom(double time) const { return std::max(times.low - time, time - times.high); }
};

struct KeyedBursts {
    static constexpr size_t mostBursts = 10000;
    static constexpr size_t mostSymbols = 1 << 22;
    /// Of all bursts, for their grids.
    static constexpr size_t mostEdges = 1 << 16;

    std::vector<KeyedBurst> listed;
    int64_t count = 0;
    int64_t weak = 0;                ///< that were left out, since they barely pass the gate
    std::vector<Interval> firstWeak; ///< their times
    int64_t unkeyed = 0;             ///< that were left out, since they never change
    bool isWhole = true;             ///< whether the list holds all that were counted, with all their symbols
};

/// What the user has said, in samples.
struct BurstRules {
    bool hasPeriod = false;
    std::optional<double> pause; ///< that ends a burst
    std::optional<double> rigidEdge;
};

/// Goes through the whole selection. The bursts refer to the training.
KeyedBursts findKeyedBursts(Measuring& measuring, const Training& training, const BurstRules& rules,
                            const Control& control);

/// Slices the burst that is nearest to that time again, on a grid that has an edge there.
void sliceRigidly(KeyedBursts& found, double edge, std::optional<double> period);

} // namespace sidelobe
