#pragma once

#include "core/project/batch/store.h"
#include "core/spectra/crowd/comparer.h"

namespace sidelobe {

struct SummaryColumn {
    std::string key;
    std::string label;

    bool isMargin() const { return key.ends_with(".margin"); }
};

/// One channel of a file, or a file that could not be read.
struct SummaryRow {
    uint32_t file = 0;    ///< its place in Summary::files
    uint32_t channel = 0; ///< its place in that file's result
    uint32_t kind = 0;    ///< its place in Summary::kinds
    Status status = Status::Ok;
    double rateHz = NAN;
    int64_t samples = 0;
    std::string message;        ///< the problems and then the warnings
    std::vector<double> values; ///< by column; it may stop short of the last
    bool tested = false;        ///< whether it was held to any limit
    /// In seconds since 1970: when the recording says that it began, or else when its file was last changed.
    double date = NAN;
    FrequencyAxis axis;  ///< of its stored spectrum; without bins if it has none to compare
    double averages = 1; ///< the independent ones in that

    bool outlier = false;                   ///< in either of the two ways below
    std::optional<uint32_t> outlierColumn;  ///< the first in which it lies far from the others
    std::vector<crowd::Deviation> findings; ///< where its spectrum leaves theirs; the greatest few, in order

    /// Whether its spectrum was held to those of others.
    bool isCompared() const;
    /// The size of its greatest finding, or 0.
    double oddnessDb() const { return findings.empty() ? 0 : std::abs(findings.front().db); }
    double value(size_t column) const { return column < values.size() ? values[column] : NAN; }
};

/// Channels of the same name and units, which can be compared across files.
struct ChannelKind {
    std::string name;
    std::string unit;
    std::string frequencyUnit;
    std::string levelUnit;
    std::vector<std::string> units; ///< by column
    std::vector<uint32_t> rows;
};

struct SummaryFile {
    std::string name;
    std::string resultName;
    Path path; ///< unknown after a merge
};

/// A batch's results as one table.
struct Summary {
    Properties settings;
    Scale scale = Scale::Density;
    Window window;
    std::vector<SummaryFile> files;
    std::vector<SummaryColumn> columns{{"rms", "RMS"},
                                       {"peak_hz", "Peak frequency"},
                                       {"peak_amplitude", "Peak amplitude"},
                                       {"deviation_db", "Deviation"},
                                       {"deviation_hz", "Deviation at"}};
    static constexpr size_t deviationColumn = 3; ///< its frequency follows
    std::vector<ChannelKind> kinds;
    std::vector<SummaryRow> rows;

    std::array<int64_t, 3> filesByStatus{}; ///< each under its worst row
    int64_t outlierFiles = 0;
    std::vector<std::string> remarks; ///< on what could not be compared
    std::map<std::string, int64_t> rowsByBackend;
    int64_t checkedRows = 0;
    CrossCheck worstCheck;

    static bool isDeviation(size_t column) {
        return column == deviationColumn || column == deviationColumn + 1;
    }
    Status worstStatus() const;
    /// Whether the files were held to any limit.
    bool tested() const;
    /// Such as "12 files: 9 ok, 2 failed a limit, 1 with an error. 1 is an outlier."
    std::string countsText() const;
};

/// Fills in all but the settings, the scale, the files and the outliers, from the files' stored results.
void gather(Summary& summary, const ResultStore& store, const Control& control);

/// With its unit, or empty.
std::string numberText(const Summary& summary, const SummaryRow& row, size_t column);

/// Why the row stands out, in whole sentences. Empty if it does not.
std::string outlierText(const Summary& summary, const SummaryRow& row);

/// Its message, and then that.
std::string fullMessage(const Summary& summary, const SummaryRow& row);

/// The column `outlier`: "spectrum", "yes" for a number, both, or nothing.
std::string outlierWords(const SummaryRow& row);

void writeSummaryCsv(const Path& path, const Summary& summary);
/// The same table, with the settings on a second sheet.
void writeSummaryXlsx(const Path& path, const Summary& summary);

} // namespace sidelobe
