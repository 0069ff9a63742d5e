#pragma once

#include "core/analyses/call.h"
#include "core/spectra/missing.h"

namespace sidelobe {

/// One analysis while it runs: what it is given, and the result that it fills.
class Measuring {
public:
    /// `index` is the place in the scope of the channel that the result tells of. The call must outlive this.
    Measuring(const Call& call, size_t index, const Channel& channel, SampleRange range);

    Backend& backend;
    const Control control;
    const Given& given;
    const bool seeksDoubts;
    Result result;

    const Channel& channel() const { return result.origin.channel; }
    /// The selection, without the missing samples that were trimmed from its ends.
    SampleRange range() const { return result.origin.range; }
    double rateHz() const { return channel().rateOrOne(); }
    bool complex() const { return channel().source.complex; }
    /// The frequency of DC on the axis.
    double centerHz() const { return channel().offsetHz(); }
    void trimMissingEnds();
    /// Makes the given settings the origin's, with the defaults for the rest. A selection of one frame loses
    /// its missing ends, since one missing sample would cost it that frame.
    void takeGivenFrames();

    /// All the frequencies that the channel holds.
    Interval wholeBand() const;

    /// `from` to `to`, or else the ends of `otherwise`, cut to the channel's frequencies.
    Interval band(std::optional<Interval> otherwise = {});
    /// Cuts a band to the channel's frequencies with a doubt, and throws if nothing is left.
    Interval within(Interval bandHz);
    /// Throws for a real channel whose axis does not start at zero.
    void requireUnshifted() const;
    /// Throws unless the channel is real and has a rate.
    void requireRealWithRate() const;

    void warn(const std::string& warning) { result.report.warn(warning); }
    /// Warns, and makes a limit on any of these keys inconclusive. See Doubt.
    void doubt(DoubtKind kind, const std::string& reason, std::vector<std::string> keys = {});
    /// Raises that doubt if more is missing in the selection than can be bridged.
    void checkMissing(const Missing& missing);
    /// Whether a verdict could rest on Result::withEnds.
    bool needsEnds() const;
    /// Takes over the doubts and the work of a look at another channel.
    void adopt(const Result& other);
    /// Adds it unless it is there already.
    void note(const std::string& remark);
    /// For a recording that holds no answer. The cause follows the name of the channel.
    Error noAnswer(const std::string& cause) const;
    std::string frequencyText(double frequencyHz) const;
    std::string bandText(Interval bandHz) const;

    void add(Quantity quantity, double value) { result.readings.push_back({std::move(quantity), value}); }
    /// Adds a reading in dBFS of this mean square, if the channel has a full scale.
    void addFullScale(const std::string& key, double power);
    /// These two show the digits that the result's resolution warrants.
    Quantity frequency(const std::string& key, const std::string& label) const;
    Quantity time(const std::string& key, const std::string& label) const;
    Quantity level(const std::string& key, const std::string& label, Scale scale = Scale::Rms) const;
    /// A level that is only given in decibels.
    Quantity decibelLevel(const std::string& key, const std::string& label) const;
    /// The decibels of a mean square, for such a quantity.
    double decibelsOf(double power) const;

    /// The result, with the doubts that depend on which numbers it has.
    Result finish() &&;
};

Quantity levelOf(const Channel& channel, const std::string& key, const std::string& label, Scale scale);

inline Quantity ratioInDb(const std::string& key, const std::string& label) {
    return {key, label, "dB", 0.01};
}

inline double powerDb(double ratio) {
    return 10 * std::log10(ratio);
}

/// The parameters `from` and `to`. With no words for what holds otherwise, they are required.
ParameterList bandParameters(const std::string& what, const std::string& otherwise = {});

} // namespace sidelobe
