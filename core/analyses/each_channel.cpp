#include "core/analyses/each_channel.h"

namespace sidelobe {

Findings forEachChannel(const Call& call, std::span<const size_t> channels, const JobReport& choosing,
                        const std::function<Result(const Call&, size_t)>& resultOf) {
    const auto count = double(channels.size());
    Findings findings;
    for (double done = 0; const size_t index : channels) {
        Call own = call;
        own.control = call.control.part(done / count, (done + 1) / count);
        ++done;
        if (const auto failure =
                attempt(call, index, [&] { findings.results.push_back(resultOf(own, index)); }))
            findings.failures.push_back(*failure);
    }
    if (!findings.results.empty())
        findings.results.front().report.add(choosing);
    return findings;
}

} // namespace sidelobe
