#include "core/analyses/result.h"

#include <algorithm>

namespace sidelobe {

std::optional<Judgement> judgementOf(std::span<const Verdict> verdicts) {
    if (verdicts.empty())
        return std::nullopt;
    return std::ranges::max(verdicts, {}, &Verdict::judgement).judgement();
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
