#pragma once

#include "gpu/cuda/device.h"

namespace sidelobe::gpu {

/// A source's packed samples, of which number `first` lies at `data`.
Samples samplesAt(const void* data, int64_t first, const SampleSource& source);

/// What a reader will ask for next.
struct Reach {
    int64_t end = 0;     ///< it goes on up to this sample, which may be read ahead
    bool sparse = false; ///< it skips, so whole pages would be wasted
};

/// Gets the stored samples of a list of jobs onto the device. Rows that channels share cross the bus once,
/// and are taken apart there. Channels that fit stay resident, and the others stream through rings.
class Supply {
public:
    Supply(Device& on, const Control& watchedBy);
    /// Waits for the readers and the device, since the next list takes their memory.
    ~Supply();
    Supply(const Supply&) = delete;
    Supply& operator=(const Supply&) = delete;

    Device& device;
    const Control& control;
    double progress = 0; ///< of the list, which is repeated during long waits

    /// Returns the number that the other functions take. The source must last.
    size_t add(const SampleSource& source);
    void carve(Carver& carver);
    /// Once the working arrays are allocated. Only then is it known which recordings fit beside them.
    void prepare();

    /// How far jobs on any source may be apart, and still share the rows in a ring.
    int64_t stepSamples(const SampleSource& source) const;
    /// Sources that stream through the same ring give the same number.
    std::optional<size_t> ringOf(size_t source) const;
    /// Whether the samples are resident already.
    bool holds(size_t source, SampleRange range) const;
    /// Queues what brings the samples. Those of a ring are copied to `buffer`, and others last.
    Samples fetch(size_t source, SampleRange range, Reach reach, std::byte* buffer);

private:
    struct Table {
        RowGroup group;
        std::shared_ptr<Resident> resident;
        Pages passing; ///< where there is no resident
        std::unique_ptr<RowReader> reader;
        bool hasSentRecords = false;

        Pages& pages() { return resident ? resident->pages : passing; }
        /// Whether rows need not be taken apart, nor wait until their place is free.
        bool landsInPlace() { return !pages().isRing && !reader->givesWholeRows(); }
    };

    /// Rows of one page on their way to the device.
    struct Piece {
        Table* table = nullptr;
        SampleRange rows;
        int64_t mark = 0;
        size_t slot = 0;
    };

    Pages wholePagesOf(const RowGroup& group) const;
    /// Returns whether every table has one.
    bool findResidents();
    void shareOut(std::byte* memory, size_t bytes);
    void bring(Table& table, SampleRange range, Reach reach);
    void request(Table& table, SampleRange rows);
    void landOldest();
    void split(Table& table, SampleRange rows, const std::byte* from);

    const int64_t pageBytes_;
    const size_t ringBytes_;
    std::vector<const SampleSource*> sources_;
    std::vector<ColumnPlace> places_;
    std::vector<std::unique_ptr<Table>> tables_;
    std::byte* arrivals_ = nullptr; ///< a page's bytes for each piece
    std::deque<Piece> pieces_;
    size_t requested_ = 0;
};

} // namespace sidelobe::gpu
