#include "core/io/radio/file_names.h"

#include "core/base/text.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace sidelobe::io {
namespace {

std::vector<std::string> wordsOf(const std::string& name) {
    std::vector<std::string> words(1);
    for (const char letter : name) {
        if (letter == '_' || letter == '-' || letter == ' ')
            words.emplace_back();
        else
            words.back() += letter;
    }
    return words;
}

/// The value of a lower-case word such as "433.92mhz", where m is mega.
std::optional<double> quantity(std::string word, std::string_view unit) {
    if (!word.ends_with(unit) || word.size() == unit.size())
        return std::nullopt;
    word.resize(word.size() - unit.size());
    if (word.back() == 'm' || word.back() == 'g')
        word.back() = char(word.back() - 'a' + 'A');
    const auto value = parseNumber(word);
    return value >= 1 ? value : std::nullopt;
}

} // namespace

NameFacts factsInName(const Path& path) {
    const std::vector<std::string> words = wordsOf(lowerCase(toUtf8(path.stem())));
    const auto has = [&](const char* word) { return std::ranges::count(words, word) > 0; };

    // gqrx_DATE_TIME_CENTRE_RATE_fc, and whatever a copy has after that.
    const auto mark = std::ranges::find(words, "fc");
    if (has("gqrx") && mark != words.end() && mark - words.begin() >= 5)
        return {.centerHz = parseNumber(*(mark - 2)), .rateHz = parseNumber(*(mark - 1)), .gqrx = true};

    // As rtl_433 has it, a bare M is the centre frequency and a bare k is the rate: g001_433.92M_250k.
    NameFacts facts;
    for (const std::string& word : words) {
        if (!facts.centerHz)
            facts.centerHz = quantity(word, word.ends_with('m') ? "" : "hz");
        const auto rateHz = quantity(word, word.ends_with('k') ? "" : "sps");
        // Of two numbers in k, as in 433920k_250k, a first that is far larger is the centre.
        if (rateHz && facts.rateHz && !facts.centerHz && *facts.rateHz > 4 * *rateHz)
            facts.centerHz = std::exchange(facts.rateHz, rateHz);
        if (!facts.rateHz)
            facts.rateHz = rateHz;
    }
    const bool marked = has("iq") || has("baseband") || has("sdruno") || (has("hdsdr") && has("rf"));
    facts.baseband = facts.centerHz && marked;
    return facts;
}

} // namespace sidelobe::io
