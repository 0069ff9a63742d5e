#pragma once

// A signal as a CSV file: lines that start with #, a row of headings, and a row for each sample.

#include "core/io/export/signal_file.h"
#include "core/io/export/table.h"

namespace sidelobe {

/// One for each column after the time.
std::vector<std::string> headingsOf(std::span<const SignalColumn> channels);

/// The file's own clock, in the time column. Where a double would lose a sample's time, as with a date, the
/// column counts from a whole second.
class TimeScale {
public:
    explicit TimeScale(const SignalHeader& header);

    double at(int64_t sample) const { return (firstSample_ + double(sample)) / rateHz_; }
    /// The sample that has this number in the column.
    double sampleAt(double time) const { return time * rateHz_ - firstSample_; }
    /// Empty if the column counts from the clock's own 0.
    const std::string& originText() const { return originText_; }

private:
    double rateHz_;
    double firstSample_;
    std::string originText_;
};

Properties propertiesOf(const SignalHeader& header, std::vector<std::string>& warnings);

/// The description that these lines hold, as JSON. Empty if they hold none.
std::string descriptionIn(std::span<const std::string_view> lines);

} // namespace sidelobe
