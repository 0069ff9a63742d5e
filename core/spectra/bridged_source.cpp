#include "core/spectra/bridged_source.h"

#include "core/base/platform/cache_file.h"
#include "core/compute/recipe.h"
#include "core/spectra/continuation.h"

#include <algorithm>

namespace sidelobe {
namespace {

/// Takes the second input where that has a sample, and else the first.
MapStep overlayStep(int parts) {
    MapStep step{.results = {0, uint8_t(parts - 1)}};
    for (int part = 0; part < parts; ++part) {
        const auto own = uint8_t(part);
        step.code.insert(
            step.code.end(),
            {{Op::Load, 2, 0, own}, {Op::Load, 3, 1, own}, {Op::IsFinite, 4, 3}, {Op::Select, own, 4, 3, 2}});
    }
    return step;
}

} // namespace

SampleSource bridgedSource(const SampleSource& source, SampleRange range, const Missing& missing,
                           const Control& control) {
    if (missing.holes.empty())
        return source;
    constexpr int64_t pieceSamples = 1 << 20;
    const BlockReader reader(source);
    const std::shared_ptr<OutputFile> file = createCacheFile("scratch", "bridged");
    SampleSource patches = interleavedSource(file->temporaryPath(), {NumberType::F64}, source.complex, 0, 0);
    patches.extents.clear();
    const std::vector<SampleRange> stretches = missing.stretchesOf(range);
    int64_t done = 0;
    for (const SampleRange hole : missing.holes) {
        const SampleRange stretch = *std::ranges::upper_bound(stretches, hole.first, {}, &SampleRange::end);
        patches.extents.push_back({Extent::nowhere, hole.first - done});
        patches.extents.push_back({file->size(), hole.count()});
        for (done = hole.first; done < hole.end; done = std::min(done + pieceSamples, hole.end)) {
            control.throwIfStopped();
            const std::vector<double> values =
                readBridged(reader, stretch, {done, std::min(done + pieceSamples, hole.end)});
            file->write(std::as_bytes(std::span(values)));
        }
    }
    patches.extents.push_back({Extent::nowhere, source.sampleCount() - done});
    return recipeSource({overlayStep(source.parts()), {source, patches}, file}, source.complex,
                        source.sampleCount());
}

} // namespace sidelobe
