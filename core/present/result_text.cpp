#include "core/present/result_text.h"

#include "core/present/text_table.h"
#include "core/spectra/labels.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe {
namespace {

const std::string dash = "–";

bool takesPrefix(const Quantity& quantity) {
    return quantity.unit == "Hz" || quantity.unit == "s";
}

std::string withUnit(const std::string& number, const std::string& unit) {
    return unit.empty() || number == dash ? number : number + " " + unit;
}

std::string numberText(double value, double step) {
    if (std::isnan(value))
        return dash;
    if (step == 0)
        return fmt::format("{:#.5g}", value);
    // Adding zero turns -0 into 0.
    return fmt::format("{:.{}f}", std::round(value / step) * step + 0.0,
                       std::max(0, int(std::lround(-std::log10(step)))));
}

/// On the amplitude scale a table would give the same level twice.
bool repeatsEarlierColumn(const ResultTable& table, size_t column) {
    return column > 0 && table.columns[column].key == "level" &&
           table.columns[column].unit == table.columns[column - 1].unit;
}

/// Texts stand at the left, so that those of different lengths line up.
std::string alignmentOf(const ResultTable& table) {
    std::string sides(table.named ? 1 : 0, 'r');
    for (size_t column = 0; column < table.columns.size(); ++column)
        if (const Quantity& quantity = table.columns[column]; !repeatsEarlierColumn(table, column))
            sides.append(quantity.decibels ? 2 : 1, quantity.isText ? 'l' : 'r');
    return sides;
}

} // namespace

std::string valueText(const Quantity& quantity, double value) {
    if (!takesPrefix(quantity) || !std::isfinite(value))
        return withUnit(numberText(value, quantity.step), quantity.unit);
    if (quantity.step == 0)
        return quantityText(value, quantity.unit, 5);
    return quantityText(std::round(value / quantity.step) * quantity.step + 0.0, quantity.unit, 14);
}

std::string decibelText(const Quantity& quantity, double value) {
    return quantity.decibels
               ? withUnit(numberText(quantity.decibels->of(value), 0.01), quantity.decibels->unit)
               : "";
}

std::string summaryText(const Result& result) {
    const Origin& origin = result.origin;
    if (!result.summary.empty())
        return result.summary;
    if (result.spectrum)
        return spectrumSummary(origin, result.spectrum->spectrum);
    return spanText(origin) +
           (result.resolution ? ", " + resolutionText(*result.resolution, origin.settings, origin.channel)
                              : "");
}

std::string judgementText(Judgement judgement) {
    return std::array{"PASS", "INCONCLUSIVE", "FAIL"}.at(size_t(judgement));
}

std::string reasonText(const Verdict& verdict) {
    const std::string bounds = verdict.min && verdict.max
                                   ? fmt::format("from {} to {}", *verdict.min, *verdict.max)
                               : verdict.min ? fmt::format("at least {}", *verdict.min)
                                             : fmt::format("at most {}", *verdict.max);
    std::string text = !std::isnan(verdict.value)
                           ? fmt::format("{} is {}, and must be {}", verdict.key,
                                         withUnit(fmt::format("{:.7g}", verdict.value), verdict.unit), bounds)
                       : verdict.margin > 0
                           ? fmt::format("{} has no rows, so all are {}", verdict.key, bounds)
                           : fmt::format("{} could not be measured, and must be {}", verdict.key, bounds);
    for (const Doubt& doubt : verdict.doubts)
        text += fmt::format(". In doubt ({}): {}", nameOf(doubt.kind),
                            doubt.reason.substr(0, doubt.reason.size() - 1));
    return text;
}

std::string verdictText(const Verdict& verdict) {
    const std::string marginUnit = verdict.unit.starts_with("dB") ? "dB" : verdict.unit;
    const bool hasMargin = verdict.doubts.empty() && !std::isnan(verdict.value);
    const std::string margin = withUnit(fmt::format("{:.4g}", std::abs(verdict.margin)), marginUnit);
    return fmt::format("{}{}: {}", judgementText(verdict.judgement()), hasMargin ? " by " + margin : "",
                       reasonText(verdict));
}

std::string verdictSuffix(std::span<const Verdict> verdicts) {
    const std::optional<Judgement> judgement = judgementOf(verdicts);
    return judgement ? ": " + judgementText(*judgement) : "";
}

std::vector<std::string> headerTexts(const ResultTable& table) {
    std::vector<std::string> texts;
    if (table.named)
        texts.emplace_back("Name");
    for (size_t column = 0; column < table.columns.size(); ++column) {
        const Quantity& quantity = table.columns[column];
        if (repeatsEarlierColumn(table, column))
            continue;
        const bool bare = quantity.unit.empty() || takesPrefix(quantity);
        texts.push_back(bare ? quantity.label : fmt::format("{} ({})", quantity.label, quantity.unit));
        if (quantity.decibels)
            texts.push_back(quantity.decibels->unit);
    }
    return texts;
}

std::vector<std::pair<double, std::string>> rowNumbers(const ResultTable& table, size_t row) {
    std::vector<std::pair<double, std::string>> numbers(table.named ? 1 : 0, {NAN, ""});
    for (size_t column = 0; column < table.columns.size(); ++column) {
        const Quantity& quantity = table.columns[column];
        const double value = table.rows[row].values[column];
        if (repeatsEarlierColumn(table, column))
            continue;
        numbers.emplace_back(value, takesPrefix(quantity) ? quantity.unit : "");
        if (quantity.decibels)
            numbers.emplace_back(quantity.decibels->of(value), "");
    }
    return numbers;
}

std::vector<std::string> rowTexts(const ResultTable& table, size_t row) {
    std::vector<std::string> texts;
    if (table.named)
        texts.push_back(table.rows[row].mark.label);
    for (size_t column = 0; column < table.columns.size(); ++column) {
        const Quantity& quantity = table.columns[column];
        const double value = table.rows[row].values[column];
        if (repeatsEarlierColumn(table, column))
            continue;
        if (const auto text = table.rows[row].texts.find(column); text != table.rows[row].texts.end())
            texts.push_back(text->second);
        else
            texts.push_back(takesPrefix(quantity) ? valueText(quantity, value)
                                                  : numberText(value, quantity.step));
        if (quantity.decibels)
            texts.push_back(numberText(quantity.decibels->of(value), 0.01));
    }
    return texts;
}

std::string resultText(const Result& result) {
    std::string text = fmt::format("{} of {}, {}\n{}\n\n", result.title, toUtf8(result.origin.file),
                                   result.subject, summaryText(result));
    std::vector<Row> readings;
    readings.reserve(result.readings.size());
    for (const auto& [quantity, value] : result.readings)
        readings.push_back({quantity.label, valueText(quantity, value), decibelText(quantity, value)});
    text += readings.empty() ? "" : tableText(readings, "lll") + "\n";
    for (const ResultTable& table : result.tables) {
        std::vector<Row> rows{headerTexts(table)};
        for (size_t row = 0; row < table.rows.size(); ++row)
            rows.push_back(rowTexts(table, row));
        text += table.rows.empty() ? "" : tableText(rows, alignmentOf(table)) + "\n";
    }
    for (const std::string& note : result.notes)
        text += note + "\n";
    for (const Verdict& verdict : result.verdicts)
        text += verdictText(verdict) + "\n";
    return text + (result.notes.empty() && result.verdicts.empty() ? "" : "\n");
}

} // namespace sidelobe
