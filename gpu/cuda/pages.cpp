#include "gpu/cuda/pages.h"

#include "core/signal/slices.h"
#include "gpu/cuda/carver.h"

namespace sidelobe::gpu {

size_t Pages::bytes() const {
    Carver carver;
    carver.take<ColumnRecord>(columns.size());
    for (const SampleSource& column : columns)
        carver.take(rows * column.sampleBytes());
    return carver.size();
}

void Pages::placeAt(std::byte* base) {
    Carver carver(base, {});
    records = carver.take<ColumnRecord>(columns.size());
    for (const SampleSource& column : columns)
        samples.push_back(carver.take(rows * column.sampleBytes()));
    held.resize((rows + pageRows - 1) / pageRows);
}

bool isStartOf(const SampleSource& shorter, const SampleSource& longer) {
    return shorter == sliced(longer, {0, shorter.sampleCount()});
}

std::vector<size_t> placesIn(std::span<const SampleSource> columns, std::span<const SampleSource> wanted) {
    std::vector<size_t> places;
    for (size_t index = 0; index < columns.size() && places.size() < wanted.size(); ++index) {
        // The extents nearly always differ, and are quicker to compare than the paths.
        const SampleSource& next = wanted[places.size()];
        if (columns[index].extents == next.extents && columns[index] == next)
            places.push_back(index);
    }
    if (places.size() < wanted.size())
        places.clear();
    return places;
}

} // namespace sidelobe::gpu
