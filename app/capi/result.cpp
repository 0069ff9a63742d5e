// What a finished analysis gives.

#include "app/capi/result.h"

#include "app/capi/call.h"
#include "core/present/drawing/layout.h"
#include "core/present/result_figure.h"
#include "core/present/result_json.h"
#include "core/present/result_table.h"
#include "core/present/result_text.h"
#include "core/present/svg.h"

namespace sidelobe::capi {
namespace {

Table tableOf(const sidelobe_analysis& analysis, const char* key) {
    return exportedTable(analysis.results, key != nullptr ? key : tableKeys(analysis.results.front()).front(),
                         analysis.decibels);
}

std::string pictureOf(std::span<const Result> results) {
    const Figure figure = figureOf(results);
    return figure.panes.empty() ? "" : svgOf(drawing::layOutPage(figure, 1), figure.title);
}

Json tablesJson(const Result& result) {
    Json json = Json::object();
    for (const std::string& key : tableKeys(result))
        json.set(key, Json());
    for (const ResultTable& table : result.tables)
        json.set(table.key, columnKeys(table));
    return json;
}

Json headingsJson(const Table& table) {
    return Json::object({{"axis", table.axisHeader},
                         {"axis_values", table.axisInNpy ? Json() : Json(table.axis)},
                         {"columns", table.headers},
                         {"complex_shape", table.complexShape}});
}

std::string textOf(const sidelobe_analysis& analysis, int form, const char* key) {
    std::string text;
    switch (form) {
    case SIDELOBE_TEXT:
        for (const Result& result : analysis.results)
            text += resultText(result);
        return text;
    case SIDELOBE_SVG: return pictureOf(analysis.results);
    case SIDELOBE_TABLES: return tablesJson(analysis.results.front()).dump();
    case SIDELOBE_HEADINGS: return headingsJson(tableOf(analysis, key)).dump();
    default: throw Error(ErrorKind::Usage, "`form` must be a sidelobe_form.");
    }
}

} // namespace
} // namespace sidelobe::capi

using namespace sidelobe;
using namespace sidelobe::capi;

sidelobe_analysis::sidelobe_analysis(std::vector<Result> found, bool inDecibels, Json done)
    : results(std::move(found)), decibels(inDecibels), work(std::move(done)) {
    Json all = channelsJson(results, decibels);
    all.update(work);
    json = all.dump();
}

const char* sidelobe_analysis_json(const sidelobe_analysis* analysis) {
    return analysis != nullptr ? analysis->json.c_str() : "";
}

int sidelobe_analysis_verdict(const sidelobe_analysis* analysis) {
    constexpr std::array verdicts{SIDELOBE_PASS, SIDELOBE_INCONCLUSIVE, SIDELOBE_FAIL};
    const auto worst = analysis != nullptr ? judgementOf(verdictsOf(analysis->results)) : std::nullopt;
    return worst ? verdicts[size_t(*worst)] : SIDELOBE_NO_VERDICT;
}

int sidelobe_analysis_table(const sidelobe_analysis* analysis, const char* key, double* out, int64_t capacity,
                            int64_t* rows, int64_t* columns) {
    return guardedCall([&](JobReport&) {
        requirePointer(analysis, "analysis");
        requirePointer(rows, "rows");
        requirePointer(columns, "columns");
        const Table table = tableOf(*analysis, key);
        const size_t width = table.headers.size();
        *rows = std::ssize(table.axis);
        *columns = int64_t(width) + (table.axisInNpy ? 1 : 0);
        if (out == nullptr)
            return;
        requireCapacity(capacity, *rows * *columns, "doubles");
        for (size_t row = 0; row < table.axis.size(); ++row) {
            if (table.axisInNpy)
                *out++ = table.axis[row];
            out = std::copy_n(table.values.data() + row * width, width, out);
        }
    });
}

int sidelobe_analysis_as(const sidelobe_analysis* analysis, int form, const char* key, const char** text) {
    return guardedCall([&](JobReport&) {
        requirePointer(analysis, "analysis");
        requirePointer(static_cast<void*>(text), "text");
        const std::pair<int, std::string> which{form, key != nullptr ? key : ""};
        const std::scoped_lock lock(analysis->textsMutex);
        if (!analysis->texts.contains(which))
            analysis->texts.emplace(which, textOf(*analysis, form, key));
        *text = analysis->texts.at(which).c_str();
    });
}

int sidelobe_analysis_part(const sidelobe_analysis* analysis, int index, sidelobe_analysis** part) {
    return guardedCall([&](JobReport&) {
        requirePointer(static_cast<void*>(part), "part");
        *part = nullptr;
        requirePointer(analysis, "analysis");
        require(index >= 0 && index < std::ssize(analysis->results),
                "The analysis has no part of that index.");
        *part = new sidelobe_analysis({analysis->results[index]}, analysis->decibels, analysis->work);
    });
}

void sidelobe_analysis_free(sidelobe_analysis* analysis) {
    delete analysis;
}
