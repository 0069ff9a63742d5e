#pragma once

#include "core/signal/recording.h"

#include <deque>

namespace sidelobe::calculator {

/// Why two channels without a common clock cannot be joined sample by sample; empty if they can.
std::string mismatchOf(const Channel& a, const Channel& b);

/// The channels that are joined sample by sample. Those of one file meet on its clock, and the result covers
/// the time that all share, at the samples of the first.
class Meeting {
public:
    /// Returns why it cannot join the others, or nothing. It must outlive this.
    std::string add(const Channel& channel);
    /// Once all are added. Returns the first, as settled() does, if there is one.
    std::optional<Channel> settle();
    /// An added channel, over the shared time.
    const Channel& settled(const Channel& added) const;

private:
    struct Member {
        const Channel* added = nullptr;
        double offset = 0; ///< in samples after the first
        Channel settled;
    };
    std::deque<Member> members_;
    SampleRange shared_;
};

/// A result is overloaded at the times when one of its inputs is, and unscaled if one is.
void inheritFaults(std::span<const Channel* const> inputs, Channel& result);

} // namespace sidelobe::calculator
