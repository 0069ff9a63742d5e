#include "core/base/text.h"
#include "core/io/text/plan.h"
#include "core/io/text/trend.h"
#include "core/io/time/time_units.h"

#include <algorithm>
#include <cmath>

namespace sidelobe::io {
namespace {

class TimeChooser {
public:
    const Input& input;
    const Shape& shape;
    const Header& header;
    std::span<const Row> lastRows;
    Plan& plan;
    Recording& recording;
    bool countsRows = false; ///< a column was found to do so

    void choose() {
        const std::string& wanted = input.options.timeColumn;
        if (lowerCase(wanted) == "none")
            return;
        if (!wanted.empty()) {
            take(findColumn(wanted));
            return;
        }
        if (!header.description.empty()) {
            if (header.columns[0].rateHz)
                take(0);
            else
                plan.columns[0].role = Role::Counter;
            return;
        }
        dropRowCounters();
        // An oscilloscope heads the first column of its FFT with TIME too.
        if (lowerCase(header.timeUnit) == "hz") {
            recording.warnings.emplace_back("The trace runs over frequency, not time, so it has no rate.");
            return;
        }
        std::optional<size_t> time =
            firstWhere([&](size_t at) { return isNamedTime(at) && statedUnit(at) && trend(at).regular; });
        if (!time)
            time = firstWhere([&](size_t at) { return kindOf(at) == CellKind::Date; });
        if (!time)
            time = firstWhere([&](size_t at) { return isNamedTime(at); });
        if (!time && isUnnamedTime(leadingColumn()))
            time = leadingColumn();
        if (time) {
            take(*time);
            takeFurtherTimes(*time);
        }
        keepTimeFromBeingMeasured(time.has_value());
    }

private:
    template <class Test>
    std::optional<size_t> firstWhere(const Test& test) const {
        for (size_t at = 0; at < plan.columns.size(); ++at)
            if (!header.columns[at].unused && test(at))
                return at;
        return std::nullopt;
    }

    const Label& label(size_t at) const { return header.columns[at].label; }
    CellKind kindOf(size_t at) const {
        return at < shape.columns.size() ? shape.columns[at] : CellKind::Empty;
    }
    bool isNumeric(size_t at) const {
        return plan.columns[at].role == Role::Value && kindOf(at) == CellKind::Number;
    }
    Trend trend(size_t at) const { return trendOf(shape, at, plan.columns[at].decimalMark); }
    size_t leadingColumn() const {
        return firstWhere([&](size_t at) { return isNumeric(at); }).value_or(0);
    }

    /// A table's only column of numbers is its signal.
    bool hasOtherValues(size_t at) const {
        return firstWhere([&](size_t other) { return other != at && isNumeric(other); }).has_value();
    }

    std::optional<double> statedUnit(size_t at) const {
        const auto own = secondsPerUnit(label(at));
        return own ? own : secondsPerUnit(header.timeUnit);
    }

    size_t findColumn(const std::string& wanted) const {
        auto found = firstWhere(
            [&](size_t at) { return lowerCase(label(at).name) == lowerCase(splitLabel(wanted).name); });
        if (!found)
            found = firstWhere([&](size_t at) { return std::to_string(at) == wanted; });
        if (!found || !isValue(kindOf(*found)))
            throw input.needs("time-column", fmt::format("has no column \"{}\" of numbers or dates. Give "
                                                         "--time-column a name, an index from 0, or none.",
                                                         wanted));
        return *found;
    }

    void dropRowCounters() {
        const size_t lead = leadingColumn();
        constexpr std::string_view names =
            "index idx i n no nr num number sample samples sampleno sampleindex "
            "samplenumber seq sequence record row id point points scan unnamed0 counter samplecount "
            "samplecounter packetcounter loggingsample";
        for (size_t at = 0; at < plan.columns.size(); ++at) {
            const std::string key = keyOf(label(at).name);
            const bool unnamed = at == lead && (key.empty() || key == "x");
            const bool named = isOneOf(key, names) || keyOf(label(at).unit) == "sequence";
            if (!(named || unnamed) || !isNumeric(at) || secondsPerUnit(label(at)) || !hasOtherValues(at))
                continue;
            const Trend found = trend(at);
            if (!(named ? found.mostlyCounts : found.counts) || epochUnitSeconds(found.first) ||
                (unnamed && !input.options.timeUnit.empty()))
                continue;
            plan.columns[at].role = Role::Counter;
            countsRows = true;
            recording.notes.push_back(
                fmt::format("The rows are counted in {}, which is not a channel.", columnName(header, at)));
        }
    }

    /// The x of x, y and z.
    bool isFirstAxis(size_t at) const {
        const auto has = [&](std::string_view axis) {
            return firstWhere([&](size_t other) { return keyOf(label(other).name) == axis; }).has_value();
        };
        return keyOf(label(at).name) == "x" && has("y") && has("z");
    }

    bool isNamedTime(size_t at) const {
        const TimeName named = namesTime(label(at).name);
        const bool timeUnit = secondsPerUnit(label(at).unit) &&
                              (named != TimeName::No || !isSymbolOfAnotherUnit(label(at).unit));
        const bool otherUnit = !label(at).unit.empty() && !statedUnit(at);
        if (!isNumeric(at) || (named == TimeName::No && !timeUnit) || !hasOtherValues(at))
            return false;
        if (!timeUnit && isFirstAxis(at))
            return false;
        const Trend found = trend(at);
        if (named == TimeName::Yes || (named == TimeName::Maybe && timeUnit))
            return found.rises || found.climbs || found.falls;
        const bool leads = at == leadingColumn() && found.rises && (timeUnit || label(at).name.size() > 1);
        return !otherUnit &&
               (found.regular || leads || (found.regularBackwards && !namesAnyAxis(label(at).name)));
    }

    /// A steady first column is time if it has no name, or if it holds dates since 1970.
    bool isUnnamedTime(size_t at) const {
        if (!isNumeric(at) || !hasOtherValues(at))
            return false;
        const Trend found = trend(at);
        const bool unnamed = label(at).name.empty() && !countsRows;
        if ((found.regular && unnamed) ||
            ((found.regular || found.regularBackwards) && epochUnitSeconds(found.first)))
            return true;
        if (found.regular || (unnamed && found.rises && shape.rows.size() > 16))
            recording.warnings.push_back(
                fmt::format("The values in {} only rise, and were read as a channel. If "
                            "they are time, give --time-column {}.",
                            columnName(header, at), at));
        return false;
    }

    /// The first channel is measured unless another is named, and a limit on time would pass for the
    /// signal's.
    void keepTimeFromBeingMeasured(bool hasTime) {
        for (size_t at = leadingColumn(); isNumeric(at); at = leadingColumn()) {
            const TimeName named = namesTime(label(at).name);
            const bool otherUnit = !label(at).unit.empty() && !statedUnit(at);
            const bool symbol =
                isOneOf(keyOf(label(at).name), "t ts") && (statedUnit(at) || trend(at).regular);
            if (otherUnit || (named != TimeName::Yes && !symbol))
                return;
            if (!hasTime || !hasOtherValues(at))
                throw input.needs(
                    "time-column",
                    fmt::format("has time in {}, but {}. --time-column none measures it as a channel.",
                                columnName(header, at),
                                hasOtherValues(at) ? "it neither rises nor falls"
                                                   : "no other column of numbers"));
            plan.columns[at].role = Role::Ignored;
            recording.notes.push_back(
                fmt::format("Time is also in {}, which is not used.", columnName(header, at)));
        }
    }

    /// Some programs give each channel a time column of its own.
    void takeFurtherTimes(size_t first) {
        for (size_t at = 0; at < plan.columns.size(); ++at) {
            if (!isNumeric(at))
                continue;
            const bool beside = at >= 3 && std::ranges::count(shape.settingsColumns, at - 3) > 0;
            const bool named = isNamedTime(at);
            const bool heads = at > first + 1 && at + 1 < plan.columns.size() &&
                               (isNumeric(at - 1) || kindOf(at - 1) == CellKind::Empty) &&
                               isNumeric(at + 1) && statedUnit(at) == statedUnit(first);
            if (beside || (named && heads && keyOf(label(at).name)[0] == keyOf(label(first).name)[0])) {
                take(at);
            } else if (named && namesTime(label(at).name) != TimeName::No && label(at).name.size() > 1) {
                plan.columns[at].role = Role::Ignored;
                recording.notes.push_back(
                    fmt::format("Time is also in {}, which is not used.", columnName(header, at)));
            }
        }
    }

    /// Numbers such as 20240305 and 20240305101500.
    bool holdsCompactDates(size_t at) const {
        const auto isDate = [&](const Row& row) {
            const std::string_view cell = row.cell(at);
            const auto date = parseDateCell(cell);
            return cell.empty() || ((cell.starts_with("19") || cell.starts_with("20")) && date &&
                                    daysOf(*date, DateOrder::YearMonthDay) &&
                                    (date->hasClock || keyOf(label(at).name).starts_with("date")));
        };
        return input.options.timeUnit.empty() && !statedUnit(at) && std::ranges::all_of(shape.rows, isDate);
    }

    /// "12:30" is hours and minutes, or minutes and seconds.
    void settleShortClock(size_t at) {
        const auto hasOneColon = [&](const Row& row) {
            const std::string_view cell = row.cell(at);
            return row.kind(at) != CellKind::Date ||
                   (std::ranges::count(cell, ':') == 1 &&
                    cell.find_first_not_of("0123456789:") == std::string_view::npos);
        };
        const std::string heading = lowerCase(label(at).name + " " + label(at).unit);
        const auto says = [&](const char* part) { return heading.find(part) != std::string::npos; };
        if (!std::ranges::all_of(shape.rows, hasOneColon) || says("h:m"))
            return;
        const std::string& given = input.options.timeUnit;
        if (given.empty() ? says("m:s") || says("min:s") : secondsPerUnit(given) == 1) {
            plan.columns[at].secondsPerUnit /= 60;
            plan.columns[at].wrapSeconds /= 24;
        } else if (given.empty()) {
            recording.warnings.push_back(fmt::format("Time in {} was taken as hours and minutes. If it is "
                                                     "minutes and seconds, give --time-unit s.",
                                                     columnName(header, at)));
        }
    }

    /// Beside a stated rate, time without a unit counts samples, or is in the unit that gives that rate.
    std::optional<double> unitFromStatedRate(size_t at, const Trend& found) {
        const std::optional<double> rateHz = header.columns[at].rateHz;
        if (!rateHz)
            return std::nullopt;
        std::optional<double> unit = found.mostlyCounts ? std::optional(1 / *rateHz) : std::nullopt;
        for (const double usual : {1e-9, 1e-6, 1e-3, 1.0, 60.0, 3600.0})
            if (!unit && std::abs(found.rate / usual / *rateHz - 1) < 0.02)
                unit = usual;
        if (unit)
            recording.notes.push_back(fmt::format("Time in {} is in units of {}, by the setting \"{}\".",
                                                  columnName(header, at), formatSeconds(*unit),
                                                  header.rateSetting));
        return unit;
    }

    void take(size_t at) {
        if (kindOf(at) == CellKind::Date || holdsCompactDates(at)) {
            planDates(input, shape, lastRows, at, plan, recording);
            if (kindOf(at) == CellKind::Date)
                settleShortClock(at);
            return;
        }
        const Trend found = trend(at);
        Column& column = plan.columns[at];
        column.role = Role::Time;
        if (found.first > 1e6 && found.first < 9.2e18)
            column.origin = int64_t(found.first);
        auto unit = secondsPerUnit(input.options.timeUnit);
        if (!unit)
            unit = statedUnit(at);
        if (!unit)
            unit = epochUnitSeconds(found.first);
        if (!unit)
            unit = unitFromStatedRate(at, found);
        if (!unit)
            unit = assumeTimeUnit(
                {.name = columnName(header, at),
                 .first = found.first,
                 .samplesPerUnit = found.rate,
                 .namedDate = keyOf(label(at).name).starts_with("date"),
                 .doubtful = found.integers || !label(at).unit.empty() || !header.timeUnit.empty(),
                 .namedAxis = namesAnyAxis(label(at).name)},
                recording);
        column.secondsPerUnit = *unit * (found.falls ? -1 : 1);
        column.resolutionSeconds = *unit * resolutionOf(shape, at);
    }
};

} // namespace

void chooseTimeColumns(const Input& input, const Shape& shape, const Header& header,
                       std::span<const Row> lastRows, Plan& plan, Recording& recording) {
    TimeChooser{input, shape, header, lastRows, plan, recording}.choose();
}

} // namespace sidelobe::io
