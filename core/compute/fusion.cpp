#include "core/compute/fusion.h"

#include "core/compute/job_list.h"

#include <algorithm>
#include <map>

namespace sidelobe {
namespace {

template <class Job>
const Job* as(const ListedJob& listed) {
    const auto* job = std::get_if<const Job*>(&listed.job);
    return job != nullptr ? *job : nullptr;
}

template <class Job>
bool frameAlike(const Job& one, const Job& other) {
    return one.grid == other.grid && one.removeMean == other.removeMean && one.precision == other.precision &&
           one.forceCufft == other.forceCufft && one.forceFftw == other.forceFftw &&
           one.window == other.window;
}

bool canFuse(const ListedJob& one, const ListedJob& other) {
    if (const auto* a = as<FramesJob>(one), *b = as<FramesJob>(other); a != nullptr && b != nullptr)
        return frameAlike(*a, *b) && a->source == b->source && rangeOf(one).first < rangeOf(other).end &&
               rangeOf(other).first < rangeOf(one).end;
    const auto* a = as<ProductsJob>(one);
    const auto* b = as<ProductsJob>(other);
    return a != nullptr && b != nullptr && !a->matrix && !b->matrix && a->complex() == b->complex() &&
           a->powerScale == b->powerScale && a->edgePowerScale == b->edgePowerScale && frameAlike(*a, *b) &&
           a->sources.front() == b->sources.front();
}

PooledOutput withScalesOf(const FramesJob& job, PooledOutput output) {
    output.powerScale *= job.powerScale;
    output.edgePowerScale *= job.edgePowerScale;
    return output;
}

FramesJob fusedFrames(std::span<const ListedJob> members) {
    FramesJob fused = *as<FramesJob>(members.front());
    fused.powerScale = fused.edgePowerScale = 1;
    fused.outputs.clear();
    std::vector<int64_t>& edges = fused.envelopeEdges;
    for (const ListedJob& member : members) {
        const FramesJob& job = *as<FramesJob>(member);
        for (const PooledOutput& output : job.outputs)
            if (PooledOutput scaled = withScalesOf(job, output);
                std::ranges::count(fused.outputs, scaled) == 0)
                fused.outputs.push_back(std::move(scaled));
        edges.insert(edges.end(), job.envelopeEdges.begin(), job.envelopeEdges.end());
    }
    std::ranges::sort(edges);
    edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
    return fused;
}

ProductsJob fusedProducts(std::span<const ListedJob> members) {
    ProductsJob fused = *as<ProductsJob>(members.front());
    for (const ListedJob& member : members.subspan(1)) {
        const auto outputs = sourcesOf(member).subspan(1);
        fused.sources.insert(fused.sources.end(), outputs.begin(), outputs.end());
    }
    return fused;
}

void takeFrames(const FramesJob& fused, std::span<const double> data, const FramesJob& job,
                std::span<double> out) {
    const FramesLayout from(fused);
    const FramesLayout to(job);
    for (size_t index = 0; index < job.outputs.size(); ++index) {
        const auto place =
            std::ranges::find(fused.outputs, withScalesOf(job, job.outputs[index])) - fused.outputs.begin();
        std::ranges::copy(from.values[place].of(data), to.values[index].of(out).begin());
        std::ranges::copy(from.frameCounts[place].of(data), to.frameCounts[index].of(out).begin());
    }
    const auto fine = from.envelope.of(data);
    const auto envelope = to.envelope.of(out);
    std::ranges::fill(envelope, NAN);
    const int64_t numbers = 2 * job.source.parts();
    for (int64_t column = 0, piece = 0; column < job.envelopeColumns(); ++piece) {
        for (int64_t at = 0; at < numbers && fused.envelopeEdges[piece] >= job.envelopeEdges.front(); ++at) {
            double& extreme = envelope[column * numbers + at];
            const double value = fine[piece * numbers + at];
            extreme = at % 2 == 0 ? std::fmin(extreme, value) : std::fmax(extreme, value);
        }
        column += fused.envelopeEdges[piece + 1] == job.envelopeEdges[column + 1] ? 1 : 0;
    }
}

/// Jobs that run as one.
struct Group {
    std::vector<size_t> places; ///< in the list
    std::vector<ListedJob> members;
    std::optional<FramesJob> frames;
    std::optional<ProductsJob> products;
    Values data;

    ListedJob fuse() {
        if (members.size() == 1)
            return members.front();
        ListedJob fused;
        if (as<FramesJob>(members.front()) != nullptr)
            fused.job = &frames.emplace(fusedFrames(members));
        else
            fused.job = &products.emplace(fusedProducts(members));
        data.resize(resultSizeOf(fused));
        fused.out = data;
        return fused;
    }

    void handOut() const {
        auto next = data.begin();
        for (const ListedJob& member : members) {
            if (frames)
                takeFrames(*frames, data, *as<FramesJob>(member), member.out);
            else if (products)
                next = std::ranges::copy_n(next, std::ssize(member.out), member.out.begin()).in;
        }
    }
};

std::vector<Group> groupsOf(std::span<const ListedJob> jobs) {
    std::vector<Group> groups;
    std::map<std::pair<const Recipe*, int64_t>, std::vector<size_t>> bySource;
    for (size_t place = 0; place < jobs.size(); ++place) {
        const SampleSource& source = sourcesOf(jobs[place]).front();
        std::vector<size_t>& likely =
            bySource[{source.recipe.get(), source.extents.empty() ? 0 : source.extents.front().byteOffset}];
        const auto found = std::ranges::find_if(
            likely, [&](size_t group) { return canFuse(groups[group].members.front(), jobs[place]); });
        const size_t group = found != likely.end() ? *found : likely.emplace_back(groups.size());
        groups.resize(std::max(groups.size(), group + 1));
        groups[group].places.push_back(place);
        groups[group].members.push_back(jobs[place]);
    }
    return groups;
}

} // namespace

std::vector<JobReport> runFused(Backend& backend, std::span<const ListedJob> jobs, const Control& control) {
    std::vector<Group> groups = groupsOf(jobs);
    std::vector<ListedJob> fused;
    fused.reserve(groups.size());
    for (Group& group : groups)
        fused.push_back(group.fuse());
    const std::vector<JobReport> ofGroups = backend.together(fused, control);

    std::vector<JobReport> reports(jobs.size());
    for (size_t index = 0; index < groups.size(); ++index) {
        const Group& group = groups[index];
        group.handOut();
        std::vector<JobReport> shares = sharedOut(ofGroups[index], group.members);
        for (size_t member = 0; member < shares.size(); ++member)
            reports[group.places[member]] = std::move(shares[member]);
    }
    return reports;
}

} // namespace sidelobe
