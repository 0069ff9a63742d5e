#include "core/measure/result.h"

#include <algorithm>

namespace sidelobe {

bool MeasurementResult::passed() const {
    return std::ranges::all_of(verdicts, &Verdict::passed);
}

std::vector<Mark> MeasurementResult::allMarks() const {
    std::vector<Mark> all = marks;
    for (const ResultTable& table : tables)
        for (const ResultRow& row : table.rows)
            if (row.mark.frequenciesHz)
                all.push_back(row.mark);
    return all;
}

} // namespace sidelobe
