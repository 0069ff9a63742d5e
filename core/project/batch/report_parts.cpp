#include "core/project/batch/report_parts.h"

#include <fmt/core.h>

namespace sidelobe {

Cell statusCell(Status status, bool tested) {
    if (status == Status::Ok && !tested)
        return {"not tested"};
    return {nameOf(status), status == Status::Ok ? Tone::Good : Tone::Bad};
}

DocumentSection repeatSection(Properties settings, const Properties& more) {
    settings.insert(settings.end(), more.begin(), more.end());
    std::vector<std::vector<Cell>> rows;
    for (const auto& [name, value] : settings)
        rows.push_back({{name}, {value}});
    return {.heading = "To repeat this", .tables = {tableOf({}, rows)}, .smallPrint = true};
}

std::string checkText(const CrossCheck& check) {
    return fmt::format("{} the CPU in double precision: the worst error is {:.2g}, and the limit is {:.2g}",
                       check.agrees() ? "agrees with" : "DIFFERS from", check.error, check.limit);
}

} // namespace sidelobe
