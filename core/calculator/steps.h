#pragma once

#include "core/calculator/functions.h"
#include "core/dsp/fir.h"

// What the functions that filter are built from.

namespace sidelobe::calculator {

inline constexpr double defaultRejectionDb = 90;

/// The same channel with other samples.
Channel withSource(Channel channel, SampleSource source);

/// `count` outputs of a convolution. The rate falls by its `down`.
Channel convolved(const Channel& input, ConvolveStep step, int64_t count);

/// The source with `reach` predicted samples before and after it, so that a filter meets no cut. Before those
/// at the start come as many others as make `lead` in all.
SampleSource continued(const Context& context, const SampleSource& source, int64_t reach, int64_t lead);

/// Designs and applies a filter whose frequencies are in Hz, keeping every `down`th sample.
Channel filtered(const ChannelCall& call, const Channel& input, BandFilter filter, int64_t down = 1);

/// The channel after a processor, which may take a pass.
Channel processedChannel(const ChannelCall& call, const Channel& input, Processor processor);

/// For a check of the text: a channel of one more step, whose samples are never read.
Channel inPlaceOf(const Channel& input);

/// `count` samples of the source, moved later by some. Those from outside it are missing.
SampleSource movedLater(const SampleSource& source, int64_t samples, int64_t count);

/// A source that keeps its values.
SampleSource sourceHolding(std::vector<double> values, bool complex);

/// The complex signal whose real part is a real input. A complex input is returned as it is.
Channel analytic(const ChannelCall& call, double lowestHz);

/// Of the analytic signal, if no other is given.
double defaultLowestHz(const Channel& channel);

/// A number of the call, as a frequency of the samples themselves. It is given as on the frequency axis, or
/// else as an offset from the centre.
double frequencyIn(const ChannelCall& call, size_t number);

/// One that lies between 0 and half the rate. For a complex channel, it is a distance from the centre.
double edgeIn(const ChannelCall& call, size_t number);

/// The first two, as frequencyIn() gives them. They must rise.
std::array<double, 2> bandIn(const ChannelCall& call);

void requireRate(const ChannelCall& call);

/// A number of the call, which must be above 0.
double positiveIn(const ChannelCall& call, size_t number, double fallback = 0);

/// Such as "1000 Hz", or "0.25 cycles per sample" without a rate.
std::string frequencyText(double frequencyHz, const Channel& channel);

} // namespace sidelobe::calculator
