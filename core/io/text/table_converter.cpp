#include "core/io/text/table_converter.h"

#include "core/base/divided.h"
#include "core/base/parallel.h"
#include "core/base/platform/system.h"
#include "core/io/support/limits.h"
#include "core/io/support/memory.h"
#include "core/io/text/table_breaks.h"
#include "core/signal/slices.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <condition_variable>
#include <mutex>
#include <utility>

namespace sidelobe::io {
namespace {

constexpr int64_t pieceBytes = 1 << 20;
/// Each thread may hold 12 times a piece.
constexpr int64_t mostThreads = 16;

/// SCPI instruments write 9.9E+37 for an overload, and 9.91E+37 for no reading. They may have been floats.
bool isScpiCode(double value) {
    return std::abs(value) >= 9.8999e37 && std::abs(value) <= 9.9101e37;
}

/// PicoScope writes infinity.
bool isOverload(double value) {
    return (isScpiCode(value) && std::abs(value) < 9.905e37) || std::isinf(value);
}

/// One thread's work: the lines that start within a stretch of the file.
struct Piece {
    std::string bytes;
    std::string_view lines;
    int64_t offset = 0; ///< of the lines
    ParsedRows rows;
    size_t rowCount = 0;
    std::vector<double> columns; ///< the values by slot, with those to be stored first
    std::vector<int64_t> missingCounts;
    std::vector<int64_t> filledRows;
    std::vector<std::vector<SampleRange>> overloads;
};

/// A time of day starts again at midnight.
struct Wrap {
    double added = 0;
    std::optional<double> latest;

    void undo(std::span<double> seconds, double period) {
        for (double& stamp : seconds) {
            if (latest && stamp < *latest - period / 2)
                added += period;
            if (!std::isnan(stamp))
                latest = stamp;
            stamp += added;
        }
    }
};

} // namespace

/// All that the rows so far have left, from which a conversion can go on.
struct TableProgress {
    TableProgress(Plan given, const Line& first)
        : plan(std::move(given)), offset(first.offset), nextLine(first.number), wraps(plan.slotCount),
          latestCounts(plan.slotCount, std::nan("")), breaks(plan) {
        table.bySlot.resize(plan.slotCount);
    }
    TableProgress(const TableProgress&) = delete;
    TableProgress& operator=(const TableProgress&) = delete;

    const Plan plan;
    int64_t offset; ///< up to which it has come
    int64_t nextLine;
    std::vector<Wrap> wraps;
    std::vector<double> latestCounts;
    BreakFinder breaks;
    ConvertedTable table;
    /// Of a file that is followed: the rows, interleaved so that they stay one run, and what tells its text.
    std::unique_ptr<OutputFile> rows;
    std::string mark;
};

namespace {

/// Threads parse pieces side by side, and then take turns to add them in order.
class Converter {
public:
    Converter(Input& input, const InputFile& text, TableProgress& done, int64_t end, Storing storing)
        : input_(input), text_(text), done_(done), plan_(done.plan), table_(done.table), begin_(done.offset),
          end_(end) {
        const Path& store = done.rows ? done.rows->temporaryPath() : input.cache.path();
        const SampleSource empty{.path = store, .encoding = {NumberType::F64}, .strideBytes = 8};
        for (const Column& column : plan_.columns) {
            if (column.role == Role::Value || column.role == Role::Counter || column.isTime()) {
                table_.bySlot[column.slot].source = empty;
                order_.push_back(&column);
            }
        }
        const auto isStored = [&](const Column* column) {
            return (column->role == Role::Value) == (storing == Storing::Values);
        };
        storedCount_ = size_t(std::stable_partition(order_.begin(), order_.end(), isStored) - order_.begin());
    }

    void run() {
        const int64_t pieceCount = dividedUp(end_ - begin_, pieceBytes);
        std::atomic<int64_t> next = 0;
        runOnThreads(int(std::clamp<int64_t>(std::min<int64_t>(pieceCount, coreCount()), 1, mostThreads)),
                     [&](int) {
                         try {
                             Piece piece;
                             for (int64_t index = next++; index < pieceCount; index = next++) {
                                 readLines(begin_ + index * pieceBytes, piece);
                                 parse(piece);
                                 std::unique_lock lock(mutex_);
                                 turnChanged_.wait(lock, [&] { return turn_ == index || ended_; });
                                 if (ended_)
                                     return;
                                 cutAtNextTable(piece);
                                 add(piece);
                                 input_.control.advance(double(++turn_) / double(pieceCount));
                                 turnChanged_.notify_all();
                             }
                         } catch (...) {
                             const std::scoped_lock lock(mutex_);
                             ended_ = true;
                             turnChanged_.notify_all();
                             throw;
                         }
                     });
        done_.offset = end_;
        for (size_t place = 0; done_.rows && place < storedCount_; ++place)
            table_.bySlot[order_[place]->slot].source =
                interleavedSource(done_.rows->temporaryPath(), {NumberType::F64}, false, 0, table_.rowCount,
                                  int(place), int(storedCount_));
    }

private:
    /// The first row's start at or after `from`, which must be above 0; npos if the bytes end before it is
    /// sure. With `whole`, they end where the table does.
    static size_t lineStart(std::string_view bytes, size_t from, bool whole) {
        for (size_t start = from - 1;;) {
            const size_t at = bytes.find_first_of("\r\n", start);
            if (at == std::string_view::npos || at + 2 + (whole ? 0 : longestQuotedBytes) >= bytes.size())
                return std::string_view::npos;
            start = at + lineEndLength(bytes.substr(at));
            if (start > from + longestQuotedBytes || !isWithinQuotes(bytes, start))
                return start;
        }
    }

    void readLines(int64_t from, Piece& piece) const {
        std::string& bytes = piece.bytes;
        // The bytes before the piece tell whether it starts with a row.
        constexpr auto margin = int64_t(longestQuotedBytes) + 4;
        const int64_t before = from > begin_ ? margin : 0;
        for (const int64_t beyond : {int64_t(16 << 10), limits::lineBytes + margin}) {
            const int64_t to = std::min(end_, from + pieceBytes + beyond);
            bytes.resize(size_t(to - from + before));
            text_.read(from - before, std::as_writable_bytes(std::span(bytes)));
            if (to == end_ && !bytes.ends_with('\n'))
                bytes += '\n';
            const size_t first = before > 0 ? lineStart(bytes, size_t(before), to == end_) : 0;
            const size_t last = lineStart(bytes, size_t(pieceBytes + before), to == end_);
            if (last != std::string_view::npos || to == end_) {
                piece.lines =
                    std::string_view(bytes).substr(0, last).substr(std::min({first, last, bytes.size()}));
                piece.offset = from - before + (piece.lines.data() - bytes.data());
                return;
            }
        }
        throw longLineError(input_);
    }

    void parse(Piece& piece) const {
        parseRows(input_, plan_, piece.lines, piece.rows);
        transpose(piece);
    }

    void cutAtNextTable(Piece& piece) {
        if (!input_.options.joinTables)
            table_.next = done_.breaks.look(piece.rows, {{}, piece.offset, done_.nextLine});
        if (!table_.next)
            return;
        ended_ = true;
        piece.lines = piece.lines.substr(0, size_t(std::max<int64_t>(0, table_.next->offset - piece.offset)));
        parse(piece);
    }

    void lookForSkips(std::span<const double> counts, size_t slot) {
        for (const double count : counts) {
            const double step = count - std::exchange(done_.latestCounts[slot], count);
            table_.bySlot[slot].skips |= step > 1;
            table_.bySlot[slot].wraps |= step < 0;
        }
    }

    void transpose(Piece& piece) const {
        const size_t width = plan_.slotCount;
        const size_t count = piece.rowCount = piece.rows.values.size() / width;
        piece.columns.resize(piece.rows.values.size());
        piece.missingCounts.assign(width, 0);
        piece.filledRows.assign(width, 0);
        piece.overloads.assign(width, {});
        for (size_t place = 0; place < width && count > 0; ++place) {
            const double* from = &piece.rows.values[order_[place]->slot];
            double* to = &piece.columns[place * count];
            int64_t missingCount = 0;
            for (size_t row = 0; row < count; ++row) {
                const double value = from[row * width];
                to[row] = isScpiCode(value) ? std::numeric_limits<double>::quiet_NaN() : value;
                if (isOverload(value))
                    addRange(piece.overloads[place], {int64_t(row), int64_t(row) + 1});
                missingCount += std::isnan(to[row]);
            }
            size_t filled = count;
            while (filled > 0 && std::isnan(to[filled - 1]) && !isOverload(from[(filled - 1) * width]))
                --filled;
            piece.missingCounts[place] = missingCount;
            piece.filledRows[place] = int64_t(filled);
        }
    }

    void store(std::span<const double> columns, size_t rowCount) {
        if (!done_.rows) {
            input_.cache.append(std::as_bytes(columns));
            return;
        }
        std::vector<double> rows(columns.size());
        for (size_t index = 0; index < columns.size(); ++index)
            rows[index % rowCount * storedCount_ + index / rowCount] = columns[index];
        done_.rows->write(std::as_bytes(std::span(rows)));
    }

    void add(Piece& piece) {
        const size_t count = piece.rowCount;
        for (size_t place = 0; place < order_.size() && count > 0; ++place) {
            const Column& column = *order_[place];
            ConvertedColumn& converted = table_.bySlot[column.slot];
            const std::span values(&piece.columns[place * count], count);
            if (column.wrapSeconds > 0)
                done_.wraps[column.slot].undo(values, column.wrapSeconds);
            if (column.isTime())
                converted.axis.add(values);
            if (column.role == Role::Counter)
                lookForSkips(values, column.slot);
            if (place < storedCount_ && !done_.rows)
                converted.source.extents.push_back(
                    {input_.cache.size() + int64_t(place * values.size_bytes()), int64_t(count)});
            converted.missingCount += piece.missingCounts[place];
            for (const SampleRange& rows : piece.overloads[place])
                addRange(converted.overloads, {table_.rowCount + rows.first, table_.rowCount + rows.end});
            if (piece.filledRows[place] > 0)
                converted.filledRows = table_.rowCount + piece.filledRows[place];
        }
        store(std::span(piece.columns).first(storedCount_ * count), count);
        table_.rowCount += int64_t(count);
        table_.oddities.add(piece.rows.oddities, done_.nextLine);
        done_.nextLine += piece.rows.lineCount;
    }

    Input& input_;
    const InputFile& text_;
    TableProgress& done_;
    const Plan& plan_;
    ConvertedTable& table_;
    const int64_t begin_;
    const int64_t end_;
    std::vector<const Column*> order_;
    size_t storedCount_ = 0;

    std::mutex mutex_;
    std::condition_variable turnChanged_;
    int64_t turn_ = 0;
    bool ended_ = false;
};

/// It differs if the file was replaced or written over, as far as the ends of those rows show.
std::string markOf(const Input& input, const InputFile& text, int64_t begin, int64_t end) {
    const int64_t count = std::min<int64_t>(end - begin, 4096);
    return std::to_string(input.file.stamp().number) + bytesAt(text, begin, count) +
           bytesAt(text, end - count, count);
}

/// Where the rows after `done` start. None if its last row has turned out to go on, within quotes.
std::optional<int64_t> nextRowAfter(const TableProgress& done, const InputFile& text) {
    constexpr auto margin = int64_t(longestQuotedBytes) + 4;
    const int64_t from = std::max<int64_t>(0, done.offset - margin);
    const std::string bytes = bytesAt(text, from, 2 * margin);
    auto start = size_t(done.offset - from);
    // They ended at their last line's end, within it or after it.
    if (!done.mark.ends_with('\n') && bytes.find_first_of("\r\n", start) == start)
        start += lineEndLength(std::string_view(bytes).substr(start));
    return isWithinQuotes(bytes, start) ? std::nullopt : std::optional(from + int64_t(start));
}

ConvertedTable convertNewRows(Input& input, const InputFile& text, const Plan& plan, const Line& first,
                              int64_t end, Storing storing) {
    // It is put back only when it is whole.
    std::shared_ptr<TableProgress>& kept = input.memory->tables[{first.offset, int(storing)}];
    std::shared_ptr<TableProgress> done = std::exchange(kept, nullptr);
    const bool holds = done && done->plan == plan && done->offset <= end &&
                       done->mark == markOf(input, text, first.offset, done->offset);
    const std::optional<int64_t> next = holds ? nextRowAfter(*done, text) : std::nullopt;
    if (!next) {
        done = std::make_shared<TableProgress>(plan, first);
        done->rows = createCacheFile(conversionsName, "never-committed");
    }
    if (next.value_or(first.offset) < end && !done->table.next) {
        done->offset = next.value_or(first.offset);
        Converter(input, text, *done, end, storing).run();
        done->mark = markOf(input, text, first.offset, end);
    }
    kept = done;
    return done->table;
}

} // namespace

ConvertedTable convertTable(Input& input, const InputFile& text, const Plan& plan, const Line& first,
                            int64_t end, Storing storing) {
    if (input.memory != nullptr && first.offset < end)
        return convertNewRows(input, text, plan, first, end, storing);
    TableProgress done(plan, first);
    Converter(input, text, done, end, storing).run();
    return std::move(done.table);
}

} // namespace sidelobe::io
