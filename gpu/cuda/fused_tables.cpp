#include "gpu/cuda/fused_tables.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sidelobe::gpu {
namespace {

using Entries = std::function<double(int thread, int index)>;

/// A table in the order that the kernel's loadTable() reads.
struct Layout {
    explicit Layout(Precision precision) : rowNumbers(precision == Precision::Single ? 4 : 2) {}

    void append(int threads, int count, const Entries& entry) {
        for (int first = 0; first < count; first += rowNumbers)
            for (int thread = 0; thread < threads; ++thread)
                for (int index = first; index < first + rowNumbers; ++index)
                    numbers.push_back(entry(thread, index));
    }

    /// For factors that turn back by these parts of a circle.
    void appendTurns(int threads, int count, const Entries& turns) {
        append(threads, 2 * count, [&](int thread, int index) {
            const long double angle = -2 * std::numbers::pi_v<long double> * turns(thread, index / 2);
            return double(index % 2 == 0 ? std::cos(angle) : std::sin(angle));
        });
    }

    int rowNumbers;
    std::vector<double> numbers;
};

std::vector<double> makeTwiddles(FusedShape shape, Precision precision) {
    const int count = shape.points() / 2;
    const int each = shape.radix() / 2;
    Layout table(precision);
    table.appendTurns(shape.threads(), count, [&](int thread, int entry) {
        const int firstBin = shape.binOf(thread, entry / each * shape.radix());
        return shiftedTurns(double(firstBin) / (shape.rows() * shape.points()), entry % each);
    });
    table.appendTurns(shape.rows(), count,
                      [&](int row, int entry) { return shiftedTurns(double(row) / shape.points(), entry); });
    table.appendTurns(shape.threads(), count, [&](int thread, int nth) {
        return shape.binOf(thread, shape.lowIndex(nth)) / (2.0 * shape.size);
    });
    return table.numbers;
}

} // namespace

FusedTables::Table FusedTables::twiddles(FusedShape shape, Precision precision) {
    return find(0, shape.size, precision, [&] { return makeTwiddles(shape, precision); });
}

FusedTables::Table FusedTables::window(const Weights& weights, FusedShape shape, Precision precision) {
    return find(weights.identity(), shape.size, precision, [&] {
        // Untangling a real frame doubles its bins.
        const int each = int(weights.size()) / shape.size;
        Layout table(precision);
        table.append(shape.threads(), each * shape.points(), [&](int thread, int index) {
            return weights[each * (thread + index / each * shape.threads()) + index % each] / each;
        });
        return table.numbers;
    });
}

FusedTables::Table FusedTables::window(const Weights& weights) {
    return find(weights.identity(), 0, Precision::Single,
                [&] { return std::vector<double>(weights.begin(), weights.end()); });
}

FusedTables::Table FusedTables::find(uint64_t weights, int size, Precision precision,
                                     const std::function<std::vector<double>()>& make) {
    constexpr size_t mostBytes = 8 << 20;
    constexpr size_t mostEntries = 64;
    const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
        return entry.weights == weights && entry.size == size && entry.precision == precision;
    });
    if (found != entries_.end()) {
        entries_.splice(entries_.begin(), entries_, found);
        return entries_.front().table;
    }
    const std::vector<double> values = make();
    const size_t bytes = values.size() * (precision == Precision::Single ? sizeof(float) : sizeof(double));
    size_t keptBytes = bytes;
    size_t kept = 1;
    entries_.remove_if(
        [&](const Entry& entry) { return (keptBytes += entry.bytes) > mostBytes || ++kept > mostEntries; });

    void* data = nullptr;
    check(api().cudaMalloc(&data, bytes), "allocating memory");
    const Table table(data, Release<&Libraries::cudaFree>());
    if (precision == Precision::Single)
        stream_.copy(static_cast<float*>(data), std::vector<float>(values.begin(), values.end()));
    else
        stream_.copy(static_cast<double*>(data), values);
    return entries_.emplace_front(Entry{weights, size, precision, bytes, table}).table;
}

} // namespace sidelobe::gpu
