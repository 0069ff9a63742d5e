#include "core/io/time/time_units.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace sidelobe::io {
namespace {

constexpr double daySeconds = 86400;

bool isUsualInterval(double seconds) {
    const auto matches = [&](double usual) { return std::abs(seconds / usual - 1) < 1e-3; };
    return std::ranges::any_of(
        std::array{0.1, 0.5, 1., 2., 5., 10., 15., 30., 60., 300., 600., 900., 1800., 3600.}, matches);
}

/// The values that a way of counting has for recent dates.
struct Calendar {
    double least;
    double most;
    double secondsPerUnit;
    const char* name;
};

constexpr Calendar calendars[] = {{25e3, 75e3, daySeconds, "a spreadsheet's days since 1900"},
                                  {7.19e5, 7.67e5, daySeconds, "MATLAB's days since the year 0"},
                                  {1.25e17, 1.58e17, 1e-7, "Windows' ticks of 100 ns"},
                                  {6.30e17, 6.63e17, 1e-7, ".NET's ticks of 100 ns"}};

} // namespace

double assumeTimeUnit(const BareTime& time, Recording& recording) {
    // Days lie in the same range as seconds since midnight, so their steps must fit too.
    const double secondsIfDays = daySeconds / time.samplesPerUnit;
    const bool stepsFitDays = isUsualInterval(secondsIfDays);
    bool doubtful = time.doubtful;
    for (const Calendar& calendar : calendars) {
        const bool inRange = time.first > calendar.least && time.first < calendar.most;
        if (!inRange)
            continue;
        doubtful = true;
        if (calendar.secondsPerUnit == daySeconds && !time.namedDate && !stepsFitDays)
            continue;
        recording.warnings.push_back(fmt::format(
            "Time in {} was taken as {}. --time-unit gives another unit.", time.name, calendar.name));
        return calendar.secondsPerUnit;
    }
    // No recording in seconds starts after 3000 years and steps by days.
    if (time.first > 1e11 && time.samplesPerUnit < 1e-5) {
        recording.warnings.push_back(fmt::format(
            "Time in {} was taken as nanoseconds, as phones count them. --time-unit gives another unit.",
            time.name));
        return 1e-9;
    }
    if (time.namedAxis) {
        recording.warnings.push_back(
            fmt::format("The values in {} rise steadily, and were taken as time in seconds. --time-unit "
                        "gives another unit, and --time-column none keeps them as a channel.",
                        time.name));
        return 1;
    }
    // Longer intervals would be such everyday rates as 24 and 96 Hz.
    const bool maybeDayFractions = stepsFitDays && secondsIfDays < 61;
    (doubtful || maybeDayFractions ? recording.warnings : recording.notes)
        .push_back(fmt::format("Time in {} states no known unit, and was taken as seconds. {}", time.name,
                               maybeDayFractions ? "If it is in a spreadsheet's days, give --time-unit d."
                                                 : "--time-unit gives another."));
    return 1;
}

} // namespace sidelobe::io
