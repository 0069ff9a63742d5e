#include "core/analyses/result.h"

#include <algorithm>

namespace sidelobe {

std::optional<Judgement> judgementOf(std::span<const Verdict> verdicts) {
    if (verdicts.empty())
        return std::nullopt;
    return std::ranges::max(verdicts, {}, &Verdict::judgement).judgement();
}

std::vector<Mark> Result::allMarks() const {
    std::vector<Mark> all = marks;
    for (const ResultTable& table : tables)
        for (const ResultRow& row : table.rows)
            if (row.mark.frequenciesHz)
                all.push_back(row.mark);
    return all;
}

std::vector<Verdict> verdictsOf(std::span<const Result> results) {
    std::vector<Verdict> verdicts;
    for (const Result& result : results)
        verdicts.insert(verdicts.end(), result.verdicts.begin(), result.verdicts.end());
    return verdicts;
}

} // namespace sidelobe
