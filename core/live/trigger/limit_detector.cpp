#include "core/analyses/run.h"
#include "core/io/channel_list.h"
#include "core/live/trigger/detector.h"
#include "core/project/derived.h"
#include "core/signal/slices.h"
#include "core/spectra/missing.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace sidelobe {
namespace {

/// Throws for a mistake in the plan, such as a limit's key, which would fire the trigger for good.
void tryOut(const Plan& plan, const std::shared_ptr<const Recording>& recording, Backend& backend) {
    OpenRecordings files = plan.fixed;
    files[plan.standIn] = recording;
    const std::vector<int> own = dependentsOf(plan.workspace, plan.standIn);
    const std::vector<DerivedResult> derived = deriveAll(backend, plan.workspace, files);
    std::vector<Channel> channels = recording->channels;
    for (const DerivedResult& result : derived) {
        if (std::ranges::count(own, result.id) == 0)
            continue;
        if (!result.recording)
            throw Error(ErrorKind::Usage,
                        fmt::format("\"{}\" cannot be derived. {}",
                                    plan.workspace.derivedChannel(result.id)->name, result.problem));
        channels.push_back(result.recording->channels.front());
    }
    const Scope scope{.file = recording->path,
                      .channels = channels,
                      .chosen = findChannels(channels, plan.channels, recording->path).indices,
                      .selection = plan.selection};
    run(backend, scope, plan.workspace.settings.measurements);
}

/// The first stretch of the range in which a channel has samples, so that a dead one does not hide the
/// others.
SampleRange firstStretch(const Recording& recording, SampleRange range) {
    SampleRange best{range.end, range.end};
    for (const Channel& channel : recording.channels) {
        const std::vector<SampleRange> own = findMissing(channel.source, range, 1).stretchesOf(range);
        if (!own.empty() && std::pair(own.front().first, -own.front().end) < std::pair(best.first, -best.end))
            best = own.front();
        if (best == range)
            break;
    }
    return best;
}

/// Blocks overlap by half, and none reaches into a gap. The last before a gap or the end is moved up to it.
class LimitDetector final : public Detector {
public:
    LimitDetector(double rateHz, Plan plan, double blockSeconds, Backends backends)
        : plan_(std::move(plan)), backends_(backends),
          blockFrames_(std::llround(std::clamp(blockSeconds * rateHz, 2.0, 1e15))),
          marginFrames_(plan_.workspace.derived.empty() ? 0 : blockFrames_) {}

    bool advance(const Snapshot& snapshot, std::vector<Hit>& hits) override {
        if (position_ + (snapshot.isLast ? 1 : blockFrames_ + marginFrames_) > snapshot.frames)
            return false;
        const SampleRange ahead{position_, std::min(position_ + blockFrames_, snapshot.frames)};
        const auto [first, end] = firstStretch(*snapshot.recording, ahead);
        if (first > position_) {
            position_ = stretchStart_ = first;
            return true;
        }
        if (end - stretchStart_ < blockFrames_)
            skipped_ += end - stretchStart_;
        else if (end > judgedTo_)
            judge(snapshot, {end - blockFrames_, end}, hits);
        judgedTo_ = end;
        if (end - position_ == blockFrames_)
            position_ += blockFrames_ / 2;
        else
            position_ = stretchStart_ = end;
        return true;
    }

    int64_t settled() const override { return std::max(stretchStart_, judgedTo_ - blockFrames_); }
    int64_t readsFrom() const override { return std::max(stretchStart_, settled() - marginFrames_); }
    int64_t skipped() const override { return skipped_; }

private:
    void judge(const Snapshot& snapshot, SampleRange block, std::vector<Hit>& hits) {
        // Derived channels get samples on each side in which their filters settle.
        const SampleRange around{std::max(stretchStart_, block.first - marginFrames_),
                                 std::min(snapshot.frames, block.end + marginFrames_)};
        const auto part = std::make_shared<Recording>(*snapshot.recording);
        part->warnings.clear();
        for (Channel& channel : part->channels)
            channel = sliced(std::move(channel), around);
        plan_.selection =
            around == block
                ? Selection()
                : selectionOf(part->channels.front(), {block.first - around.first, block.end - around.first});
        if (!std::exchange(tried_, true))
            tryOut(plan_, part, backends_.subject);
        bool failed = false;
        std::vector<std::string> problems;
        for (const ChannelAnalysis& row : analyse(plan_, part, backends_, {}, {})) {
            // To a filter that has only just started, an offset is a step.
            if (row.index >= part->channels.size() && block.first - around.first < marginFrames_)
                continue;
            for (const std::string& problem : row.problems())
                problems.push_back(fmt::format("\"{}\", {}", row.origin.channel.name, problem));
            for (const std::optional<Result>& result : row.measurements)
                failed |= result && judgementOf(result->verdicts) == Judgement::Fail;
        }
        if (!problems.empty())
            hits.push_back(
                {block, failed ? "fail" : "inconclusive", fmt::format("{}", fmt::join(problems, " "))});
    }

    Plan plan_;
    const Backends backends_;
    const int64_t blockFrames_;
    const int64_t marginFrames_;
    int64_t position_ = 0;
    int64_t stretchStart_ = 0;
    int64_t judgedTo_ = 0;
    int64_t skipped_ = 0;
    bool tried_ = false;
};

} // namespace

std::unique_ptr<Detector> limitDetector(const Recording& recording, const Plan& plan, double blockSeconds,
                                        Backends backends) {
    return std::make_unique<LimitDetector>(recording.channels.front().rateOrOne(), plan, blockSeconds,
                                           backends);
}

} // namespace sidelobe
