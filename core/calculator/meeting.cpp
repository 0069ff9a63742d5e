#include "core/calculator/meeting.h"

#include "core/signal/slices.h"
#include "core/spectra/common_time.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace sidelobe::calculator {
namespace {

std::string rateMismatchOf(const Channel& a, const Channel& b) {
    const auto rateText = [](const Channel& channel) {
        return channel.rateHz ? fmt::format("{:.12g} Hz", *channel.rateHz) : "unknown";
    };
    // Rates that were worked out from columns of times differ in their last digits.
    const double share = std::max(1e-12, 1e-3 / double(std::max<int64_t>(a.sampleCount(), 1000)));
    if (a.rateHz.has_value() == b.rateHz.has_value() && std::abs(a.rateOrOne() / b.rateOrOne() - 1) <= share)
        return "";
    return fmt::format("The sample rates differ: that of {} is {}, and that of {} is {}. {}", b.name,
                       rateText(b), a.name, rateText(a),
                       a.rateHz && b.rateHz ? "Use resample() on one." : "Give the rate that is unknown.");
}

} // namespace

std::string mismatchOf(const Channel& a, const Channel& b) {
    std::string mismatch = rateMismatchOf(a, b);
    if (mismatch.empty() && a.sampleCount() != b.sampleCount())
        return fmt::format("The lengths differ: {} has {} samples, and {} has {}.", b.name, b.sampleCount(),
                           a.name, a.sampleCount());
    return mismatch;
}

std::string Meeting::add(const Channel& channel) {
    if (std::ranges::count(members_, &channel, &Member::added) > 0)
        return "";
    if (members_.empty())
        shared_ = {0, channel.sampleCount()};
    const Channel& lead = members_.empty() ? channel : *members_.front().added;
    const auto sharesClock = [&](const Member& member) {
        return samplesAfter(channel, *member.added).has_value();
    };
    const auto peer = std::ranges::find_if(members_, sharesClock);
    std::string mismatch = peer == members_.end() ? mismatchOf(lead, channel) : rateMismatchOf(lead, channel);
    if (!mismatch.empty())
        return mismatch;
    const double offset =
        peer == members_.end() ? 0 : peer->offset + samplesAfter(channel, *peer->added).value_or(0);
    const SampleRange covered = coveredBy(channel, offset);
    shared_ = {std::max(shared_.first, covered.first), std::min(shared_.end, covered.end)};
    members_.push_back({&channel, offset});
    if (shared_.count() > 0)
        return "";
    const auto isApart = [&](const Member& member) {
        const SampleRange own = coveredBy(*member.added, member.offset);
        return own.end <= covered.first || own.first >= covered.end;
    };
    const auto apart = std::ranges::find_if(members_, isApart);
    return noOverlapText(apart == members_.end() ? lead : *apart->added, channel);
}

std::optional<Channel> Meeting::settle() {
    for (Member& member : members_)
        member.settled = atTimesOf(*member.added, member.offset, shared_);
    return members_.empty() ? std::nullopt : std::optional(members_.front().settled);
}

const Channel& Meeting::settled(const Channel& added) const {
    return std::ranges::find(members_, &added, &Member::added)->settled;
}

void inheritFaults(std::span<const Channel* const> inputs, Channel& result) {
    std::vector<SampleRange> overloads;
    for (const Channel* input : inputs) {
        const double ratio = result.rateOrOne() / input->rateOrOne();
        for (const SampleRange& range : input->overloads)
            overloads.push_back(
                {int64_t(double(range.first) * ratio), int64_t(std::ceil(double(range.end) * ratio))});
        result.unscaled |= input->unscaled;
    }
    std::ranges::sort(overloads, {}, &SampleRange::first);
    result.overloads = rangesWithin(overloads, {0, result.sampleCount()});
}

} // namespace sidelobe::calculator
