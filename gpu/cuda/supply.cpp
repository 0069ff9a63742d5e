#include "gpu/cuda/supply.h"

#include "core/compute/accelerator.h"
#include "core/compute/job_list.h"
#include "core/compute/recipe.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace sidelobe::gpu {
namespace {

constexpr int64_t mostPageBytes = 16 << 20;
/// A channel by itself needs a ring only for reading ahead.
constexpr size_t mostLoneRingBytes = 256 << 20;

bool covers(SampleRange outer, SampleRange inner) {
    return outer.first <= inner.first && inner.end <= outer.end;
}

/// The rows of a range in the page of its first.
SampleRange firstPageOf(const Pages& pages, SampleRange range) {
    return {range.first, std::min(range.end, (range.first / pages.pageRows + 1) * pages.pageRows)};
}

/// The first row of a page's share of the range that is not there, or the range's end.
int64_t firstMissing(Pages& pages, SampleRange range) {
    while (range.first < range.end && covers(pages.heldAt(range.first), firstPageOf(pages, range)))
        range.first = firstPageOf(pages, range).end;
    return range.first;
}

void makeRing(Pages& pages, size_t bytes) {
    int64_t rowBytes = 0;
    for (const SampleSource& column : pages.columns)
        rowBytes += column.sampleBytes();
    const size_t padding = (pages.columns.size() + 1) * (Carver::alignment + sizeof(ColumnRecord));
    const int64_t rows = (int64_t(bytes) - int64_t(padding)) / rowBytes;
    if (rows < 1)
        throw JobTooLarge("The GPU has too little memory for so many channels.");
    pages.pageRows = std::clamp<int64_t>(rows / 16, 1, pages.pageRows);
    pages.rows = rows / pages.pageRows * pages.pageRows;
    pages.isRing = true;
}

size_t bytesToStream(const Pages& whole) {
    return std::min(whole.bytes(), whole.columns.size() > 1 ? SIZE_MAX : mostLoneRingBytes);
}

} // namespace

Samples samplesAt(const void* data, int64_t first, const SampleSource& source) {
    return {static_cast<const uint8_t*>(data),
            first,
            source.encoding.type,
            source.parts(),
            source.zero,
            source.gain};
}

Supply::Supply(Device& on, const Control& watchedBy)
    : device(on), control(watchedBy),
      pageBytes_(std::clamp(int64_t(on.memory.limitBytes() / 128), int64_t(4096), mostPageBytes)),
      ringBytes_(std::min(on.memory.limitBytes() / 4, size_t(2) << 30)) {
    device.uploader.takeTotals(); // of an earlier list that failed
}

Supply::~Supply() {
    device.uploader.drain();
    device.stream.drain();
}

size_t Supply::add(const SampleSource& source) {
    sources_.push_back(&source);
    return sources_.size() - 1;
}

void Supply::carve(Carver& carver) {
    arrivals_ = carver.take(Device::pagesInFlight * pageBytes_);
}

int64_t Supply::stepSamples(const SampleSource& source) const {
    std::vector<const SampleSource*> stored;
    addStoredSources(source, stored);
    double rowBytes = 1;
    for (const SampleSource* leaf : stored)
        rowBytes = std::max(rowBytes, double(std::max<int64_t>(leaf->strideBytes, leaf->sampleBytes())));
    const double rowsPerSample = costOf(source).storedSamples / double(std::max<size_t>(stored.size(), 1));
    return std::max(int64_t(double(ringBytes_) / 4 / rowBytes / std::max(rowsPerSample, 1.0)), int64_t(1));
}

Pages Supply::wholePagesOf(const RowGroup& group) const {
    return {.columns = group.columns,
            .rows = group.columns.front().sampleCount(),
            .pageRows = pageBytes_ / RowReader::rowBytesOf(group.columns)};
}

bool Supply::findResidents() {
    for (const auto& table : tables_)
        if (table->group.file && !table->group.file->isMemory())
            table->resident = device.memory.resident(table->passing, table->group.file, device.stream);
    return std::ranges::all_of(tables_, [](const auto& table) { return table->resident != nullptr; });
}

/// The small ones go first, and leave what they do not need to the others.
void Supply::shareOut(std::byte* memory, size_t bytes) {
    std::vector<std::pair<size_t, Pages*>> passing;
    for (const auto& table : tables_)
        if (!table->resident)
            passing.emplace_back(bytesToStream(table->passing), &table->passing);
    std::ranges::stable_sort(passing, {}, [](const auto& entry) { return entry.first; });
    for (size_t left = passing.size(); const auto& [wanted, pages] : passing) {
        if (const size_t share = std::min(wanted, bytes / left--); share < pages->bytes())
            makeRing(*pages, share);
        pages->placeAt(memory);
        memory += pages->bytes();
        bytes -= pages->bytes();
    }
}

void Supply::prepare() {
    for (RowGroup& group : groupByRows(sources_, std::min(pageBytes_, Uploader::mostRowBytes), places_)) {
        Pages whole = wholePagesOf(group);
        tables_.push_back(
            std::make_unique<Table>(Table{.group = std::move(group), .passing = std::move(whole)}));
    }
    if (!findResidents()) {
        // The rings come first, and may push out recordings that then stream too.
        size_t wanted = 0;
        for (const auto& table : tables_) {
            table->resident.reset();
            wanted += bytesToStream(table->passing);
        }
        const size_t bytes = std::min({wanted, ringBytes_, device.memory.roomBytes()});
        std::byte* const memory = device.memory.streaming(bytes);
        findResidents();
        shareOut(memory, bytes);
    }

    // A resident may have more columns than were asked for, and its pages are filled for them all.
    std::vector<std::vector<size_t>> columns;
    for (const auto& table : tables_) {
        columns.push_back(placesIn(table->pages().columns, table->group.columns));
        table->group.columns = table->pages().columns;
        table->reader = std::make_unique<RowReader>(table->group);
    }
    for (ColumnPlace& place : places_)
        place.column = columns[place.group][place.column];
}

std::optional<size_t> Supply::ringOf(size_t source) const {
    const size_t group = places_[source].group;
    return tables_[group]->pages().isRing ? std::optional(group) : std::nullopt;
}

bool Supply::holds(size_t source, SampleRange range) const {
    return !ringOf(source) && firstMissing(tables_[places_[source].group]->pages(), range) == range.end;
}

Samples Supply::fetch(size_t source, SampleRange range, Reach reach, std::byte* buffer) {
    Table& table = *tables_[places_[source].group];
    const Pages& pages = table.pages();
    const std::byte* const samples = pages.samples[places_[source].column];
    const SampleSource& own = *sources_[source];
    if (!pages.isRing) {
        bring(table, range, {reach.end});
        return samplesAt(samples, 0, own);
    }
    for (SampleRange run{range.first}; run.first < range.end; run.first = run.end) {
        run.end = std::min(range.end, (run.first / pages.rows + 1) * pages.rows);
        // What is read ahead must not take the place of these rows, or of those just before them.
        const int64_t mostEnd = (run.first / pages.pageRows + std::ssize(pages.held) / 2) * pages.pageRows;
        bring(table, run, {std::min(std::max(reach.end, range.end), mostEnd), reach.sparse});
        device.stream.copy(buffer + (run.first - range.first) * own.sampleBytes(),
                           samples + run.first % pages.rows * own.sampleBytes(),
                           run.count() * own.sampleBytes());
    }
    return samplesAt(buffer, range.first, own);
}

void Supply::bring(Table& table, SampleRange range, Reach reach) {
    Pages& pages = table.pages();
    const int64_t end = std::max(range.end, reach.end);
    const int64_t rowCount = pages.columns.front().sampleCount();
    // In a ring, a piece that another job asked for may land on a page that was there.
    for (int64_t missing = firstMissing(pages, range); missing < range.end;
         missing = firstMissing(pages, {pages.isRing ? range.first : missing, range.end})) {
        SampleRange rows{missing};
        for (size_t count = 0; count < Device::pagesInFlight && rows.first < end;
             ++count, rows.first = rows.end) {
            rows = reach.sparse
                       ? firstPageOf(pages, {rows.first, end})
                       : firstPageOf(pages, {rows.first / pages.pageRows * pages.pageRows, rowCount});
            request(table, rows);
        }
        landOldest();
    }
}

/// Does nothing if the rows are there or on their way, or if there is no room for another piece.
void Supply::request(Table& table, SampleRange rows) {
    const auto bringsThem = [&](const Piece& piece) {
        return piece.table == &table && covers(piece.rows, rows);
    };
    if (pieces_.size() == Device::pagesInFlight || covers(table.pages().heldAt(rows.first), rows) ||
        std::ranges::any_of(pieces_, bringsThem))
        return;
    const size_t slot = requested_++ % Device::pagesInFlight;
    std::byte* to = arrivals_ + slot * pageBytes_;
    if (table.landsInPlace())
        to = table.pages().samples.front() + rows.first * table.reader->rowBytes();
    else
        device.landed[slot].wait();
    device.uploader.add(*table.reader, rows, to);
    pieces_.push_back({&table, rows, device.uploader.mark(), slot});
}

void Supply::landOldest() {
    const auto [table, rows, mark, slot] = pieces_.front();
    pieces_.pop_front();
    control.advance(progress);
    device.uploader.waitFor(mark, control, progress);
    Pages& pages = table->pages();
    pages.heldAt(rows.first) = rows;
    if (table->landsInPlace())
        return;
    const std::byte* const from = arrivals_ + slot * pageBytes_;
    const int64_t rowBytes = table->reader->rowBytes();
    if (table->reader->givesWholeRows())
        split(*table, rows, from);
    else
        device.stream.copy(pages.samples.front() + rows.first % pages.rows * rowBytes, from,
                           rows.count() * rowBytes);
    device.landed[slot].record(device.stream);
}

void Supply::split(Table& table, SampleRange rows, const std::byte* from) {
    const Pages& pages = table.pages();
    if (!std::exchange(table.hasSentRecords, true)) {
        std::vector<ColumnRecord> records = table.reader->records();
        for (size_t column = 0; column < records.size(); ++column)
            records[column].to = reinterpret_cast<uint8_t*>(pages.samples[column]);
        device.stream.copy(pages.records, records);
    }
    const auto launch = [&](SampleRange run, bool isGap) {
        const int64_t rowBytes = table.reader->rowBytes();
        const SplitWork work{.rows = isGap ? nullptr
                                           : reinterpret_cast<const uint8_t*>(from) +
                                                 (run.first - rows.first) * rowBytes,
                             .rowBytes = rowBytes,
                             .rowCount = run.count(),
                             .firstItem = run.first % pages.rows,
                             .columns = pages.records,
                             .columnCount = std::ssize(pages.columns)};
        const auto columns = unsigned(std::min<size_t>(std::bit_floor(pages.columns.size()), 8));
        const dim3 block(256 / columns, columns);
        device.kernels.launch(
            "splitRows",
            dim3(Kernels::blocksFor(run.count(), block.x), Kernels::blocksFor(work.columnCount, block.y)),
            block, device.stream, work);
    };
    launch(rows, false);
    table.reader->forEachRun(rows, [&](SampleRange run, Extent extent) {
        if (extent.isGap())
            launch(run, true);
    });
}

} // namespace sidelobe::gpu
