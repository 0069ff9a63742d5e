#include "core/compute/held_jobs.h"

#include "core/base/stopwatch.h"
#include "core/compute/accelerator.h"
#include "core/compute/fusion.h"
#include "core/compute/job_list.h"

#include <algorithm>

namespace sidelobe {
namespace {

/// Whether the failure of a list would be that of each of its jobs.
bool strikesAll(const std::exception_ptr& failure) {
    try {
        std::rethrow_exception(failure);
    } catch (const Cancelled&) {
        return true;
    } catch (const JobTooLarge&) {
        return false;
    } catch (const Error& error) {
        return error.kind() == ErrorKind::GpuUnusable;
    } catch (...) {
        return false;
    }
}

void runAsOne(std::span<HeldJobs* const> calls, const std::stop_token& stop) {
    std::vector<ListedJob> jobs;
    for (const HeldJobs* call : calls)
        jobs.insert(jobs.end(), call->jobs.begin(), call->jobs.end());
    std::stop_source unwanted;
    const std::stop_callback relay(stop, [&] { unwanted.request_stop(); });
    std::optional<Stopwatch> sinceTold;
    const auto progress = [&](double fraction) {
        if (sinceTold && sinceTold->seconds() < 0.02)
            return;
        sinceTold.emplace();
        for (const HeldJobs* call : calls)
            if (call->control.progress)
                call->control.progress(fraction);
        if (std::ranges::all_of(calls,
                                [](const HeldJobs* call) { return call->control.stop.stop_requested(); }))
            unwanted.request_stop();
    };
    std::vector<JobReport> reports = runFused(calls.front()->backend, jobs, {unwanted.get_token(), progress});
    auto next = std::make_move_iterator(reports.begin());
    for (HeldJobs* call : calls) {
        call->reports.assign(next, next + std::ssize(call->jobs));
        next += std::ssize(call->jobs);
    }
}

/// A list that fails is tried again in halves.
void answer(std::span<HeldJobs* const> calls, const std::stop_token& stop) {
    std::exception_ptr failure;
    try {
        runAsOne(calls, stop);
        return;
    } catch (...) {
        failure = std::current_exception();
    }
    if (calls.size() > 1 && !strikesAll(failure)) {
        answer(calls.first(calls.size() / 2), stop);
        answer(calls.subspan(calls.size() / 2), stop);
        return;
    }
    for (HeldJobs* call : calls)
        call->failure = failure;
}

int64_t lengthOf(const HeldJobs* call) {
    int64_t length = 0;
    for (const ListedJob& job : call->jobs)
        length = std::max(length, sampleCountOf(job) / std::ssize(sourcesOf(job)));
    return length;
}

} // namespace

int64_t HeldJobs::bytes() const {
    // Windows are left out, since jobs share them.
    size_t numbers = 0;
    for (const ListedJob& listed : jobs) {
        numbers += listed.out.size();
        const auto* frames = std::get_if<const FramesJob*>(&listed.job);
        if (frames == nullptr)
            continue;
        numbers += (*frames)->envelopeEdges.size();
        // A back end keeps a carry for each row.
        for (const PooledOutput& output : (*frames)->outputs)
            numbers += output.columnEdges.size() + output.rowEdges.list().size() + output.rows();
    }
    return int64_t(numbers * sizeof(double));
}

void answerSome(std::span<HeldJobs* const> calls, const std::stop_token& stop) {
    const int64_t longest = lengthOf(std::ranges::max(calls, {}, lengthOf));
    std::vector<HeldJobs*> left(calls.begin(), calls.end());
    const auto isLong = [&](const HeldJobs* call) { return 4 * lengthOf(call) >= longest; };
    if (!std::ranges::all_of(left, isLong))
        std::erase_if(left, isLong);
    while (!left.empty()) {
        const Backend* const backend = &left.front()->backend;
        const auto others = std::ranges::stable_partition(
            left, [&](const HeldJobs* call) { return &call->backend == backend; });
        answer({left.begin(), others.begin()}, stop);
        left.erase(left.begin(), others.begin());
    }
}

} // namespace sidelobe
