#include "core/io/radio/file_names.h"

#include "core/base/text.h"
#include "core/io/support/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

namespace sidelobe::io {
namespace {

struct Word {
    std::string text;
    char before = '-'; ///< the mark that parts it from the one before
};

std::vector<Word> partsOf(const std::string& name) {
    std::vector<Word> words(1);
    for (const char letter : name) {
        if (letter == '_' || letter == '-' || letter == ' ')
            words.push_back({"", letter});
        else
            words.back().text += letter;
    }
    return words;
}

size_t leadingDigits(std::string_view text) {
    return std::min(text.find_first_not_of("0123456789"), text.size());
}

bool isDigits(std::string_view text) {
    return !text.empty() && leadingDigits(text) == text.size();
}

/// A word such as "433.92mhz", "250k" or "2m4", where m is mega.
struct Amount {
    double value = 0;
    char prefix = 0;
    std::string unit; ///< "hz", "sps" or empty
    bool prefixAsMark = false;
};

std::optional<Amount> amountIn(std::string word) {
    Amount amount;
    for (const std::string_view unit : {"hz", "sps"}) {
        if (amount.unit.empty() && word.ends_with(unit)) {
            amount.unit = unit;
            word.resize(word.size() - unit.size());
        }
    }
    if (const size_t at = word.find_first_of("kmg"); at != std::string::npos) {
        amount.prefix = word[at];
        amount.prefixAsMark = isDigits(word.substr(0, at)) && isDigits(word.substr(at + 1));
        if (!amount.prefixAsMark && at + 1 != word.size())
            return std::nullopt;
        word.replace(at, 1, amount.prefixAsMark ? "." : "");
        word += amount.prefix == 'k' ? 'k' : char(amount.prefix - 'a' + 'A');
    }
    amount.value = parseNumber(word).value_or(0);
    // 5G is a network.
    const bool marked =
        !amount.unit.empty() || (amount.prefix != 0 && (amount.prefix != 'g' || amount.prefixAsMark));
    return marked && amount.value >= 1 ? std::optional(amount) : std::nullopt;
}

/// Universal Radio Hacker writes "-433_92MHz-". Between underscores, the first number may be a count instead.
void joinDecimals(std::vector<Word>& words, NameFacts& facts) {
    for (size_t at = 1; at < words.size(); ++at) {
        const std::string whole = words[at - 1].text;
        const std::string rest = words[at].text;
        const std::string_view unit = std::string_view(rest).substr(leadingDigits(rest));
        if (words[at].before != '_' || !isDigits(whole) || whole.size() > 4 || whole[0] == '0' ||
            leadingDigits(rest) == 0 || !isOneOf(unit, "m khz mhz ghz ksps msps gsps"))
            continue;
        // The last number of a date or a time is no part of what follows.
        if (at > 1 && isDigits(words[at - 2].text) && words[at - 2].text.size() <= 4)
            continue;
        const bool betweenDashes =
            words[at - 1].before == '-' && (at + 1 == words.size() ? at > 1 : words[at + 1].before == '-');
        const bool year = whole.size() == 4 && whole.starts_with("20");
        const bool decimal = betweenDashes || rest[0] == '0' || (whole.size() >= 3 && !year) ||
                             (whole.size() == 1 && (unit == "ghz" || unit == "msps"));
        if (!betweenDashes && rest[0] != '0')
            facts.doubt = fmt::format(
                "The file's name has \"{0}_{1}\", which was read as {2}{1}. If that is wrong, "
                "give --{3}.",
                whole, rest, decimal ? whole + "." : "", unit.ends_with("sps") ? "rate" : "center");
        if (decimal) {
            words[at].text = fmt::format("{}.{}", whole, rest);
            words[at - 1].text.clear();
        }
    }
}

/// As rtl_433 has it, a bare M is the centre frequency and a bare k is the rate: g001_433.92M_250k.
void readAmounts(std::vector<Amount> amounts, NameFacts& facts) {
    const auto take = [&](std::optional<double>& fact, const auto& fits) {
        const auto found = std::ranges::find_if(amounts, fits);
        if (fact || found == amounts.end())
            return;
        fact = found->value;
        amounts.erase(found);
    };
    take(facts.centerHz, [](const Amount& amount) { return amount.unit == "hz"; });
    take(facts.rateHz, [](const Amount& amount) { return amount.unit == "sps"; });
    std::erase_if(amounts, [](const Amount& amount) { return !amount.unit.empty(); });
    constexpr double fastestHz = 62e6;
    constexpr double fastestDongleHz = 3.3e6;
    if (amounts.size() == 2 && !facts.rateHz) {
        // Of two, as in 433920k_250k or 433M92_2M4, one that is far larger is the centre.
        const double least = std::min(amounts[0].value, amounts[1].value);
        take(facts.centerHz, [&](const Amount& amount) { return amount.value > 4 * least; });
    } else if (amounts.size() == 1 && !facts.centerHz) {
        take(facts.rateHz,
             [](const Amount& amount) { return amount.prefixAsMark && amount.value < fastestDongleHz; });
    }
    take(facts.centerHz, [](const Amount& amount) { return amount.prefix != 'k'; });
    take(facts.rateHz, [](const Amount& amount) { return amount.prefix == 'k'; });
    take(facts.rateHz, [&](const Amount& amount) {
        return amount.value < std::min(fastestHz, facts.centerHz.value_or(0));
    });
}

/// osmocom_fft writes NAME-fCENTRE-sRATE-tTIME, with exponents.
std::optional<double> afterLetter(const std::vector<Word>& words, char letter) {
    for (const Word& word : words)
        if (word.text.starts_with(letter) && word.text.find("e+") != std::string::npos)
            return parseNumber(word.text.substr(1));
    return std::nullopt;
}

} // namespace

NameFacts factsInName(const Path& path) {
    std::vector<Word> words = partsOf(lowerCase(toUtf8(path.stem())));
    const auto has = [&](const char* word) { return std::ranges::count(words, word, &Word::text) > 0; };

    // gqrx_DATE_TIME_CENTRE_RATE_fc, and whatever a copy has after that.
    const auto mark = std::ranges::find(words, "fc", &Word::text);
    if (has("gqrx") && mark != words.end() && mark - words.begin() >= 5)
        return {
            .centerHz = parseNumber((mark - 2)->text), .rateHz = parseNumber((mark - 1)->text), .gqrx = true};

    // kiwirecorder writes 20240101T120000Z_CENTRE_STATION_iq.
    const std::string first = words[0].text;
    if (has("iq") && words.size() > 2 && first.size() == 16 && first[8] == 't' && first[15] == 'z' &&
        isDigits(words[1].text))
        return {.centerHz = parseNumber(words[1].text), .baseband = true};

    NameFacts facts{afterLetter(words, 'f'), afterLetter(words, 's')};
    joinDecimals(words, facts);
    std::vector<Amount> amounts;
    for (const Word& word : words)
        if (const auto amount = amountIn(word.text))
            amounts.push_back(*amount);
    // SatDump writes DATE_TIME_1024000SPS_137100000Hz.
    const auto hasInFull = [&](std::string_view unit) {
        return std::ranges::any_of(amounts,
                                   [&](const Amount& own) { return own.unit == unit && own.prefix == 0; });
    };
    readAmounts(amounts, facts);
    const bool marked = has("iq") || has("baseband") || has("sdruno") || (has("hdsdr") && has("rf")) ||
                        (hasInFull("sps") && hasInFull("hz") && facts.centerHz > facts.rateHz);
    facts.baseband = facts.centerHz && marked;
    return facts;
}

} // namespace sidelobe::io
