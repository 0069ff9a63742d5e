#include "core/io/support/names.h"

#include "core/base/text.h"

#include <QString>
#include <QStringDecoder>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace sidelobe::io {
namespace {

std::optional<double> hertzPerUnit(std::string_view unit) {
    const std::string lower = lowerCase(withoutBrackets(unit));
    constexpr std::string_view bases = "hz s/s sa/s sps sam/s samples/s samples/sec hertz";
    if (isOneOf(lower, bases))
        return 1;
    const size_t prefix = lower.empty() ? std::string_view::npos : std::string_view("kmg").find(lower[0]);
    if (prefix == std::string_view::npos || (lower.size() > 1 && !isOneOf(lower.substr(1), bases)))
        return std::nullopt;
    return unit == "mHz" ? 1e-3 : std::pow(1e3, prefix + 1);
}

std::optional<double> secondsPerIntervalUnit(std::string_view unit) {
    const auto prefixed =
        unit.size() == 1 && unit != "M" ? parseNumber("1" + std::string(unit)) : std::nullopt;
    return prefixed < 1 && prefixed > 0 ? prefixed : secondsPerUnit(unit);
}

/// With plain brackets and spaces for those of full width and the no-break space.
std::string withPlainMarks(std::string_view label) {
    std::string text(label);
    constexpr std::pair<std::string_view, std::string_view> marks[] = {
        {"\uff08", "("}, {"\uff09", ")"}, {"\uff3b", "["}, {"\uff3d", "]"}, {"\u00a0", " "}, {"\u3000", " "}};
    for (const auto& [wide, plain] : marks)
        for (size_t at = text.find(wide); at != std::string::npos; at = text.find(wide, at))
            text.replace(at, wide.size(), plain);
    return text;
}

/// Also weeks, months and years, the last two as the CF conventions define them.
std::optional<double> secondsPerLongUnit(std::string_view word) {
    constexpr double year = 365.242198781 * 86400;
    for (const auto& [names, seconds] :
         {std::pair{"week weeks", 7.0 * 86400}, {"month months", year / 12}, {"yr year years", year}})
        if (isOneOf(word, names))
            return seconds;
    return secondsPerUnit(word);
}

} // namespace

std::string_view withoutBrackets(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with("\uff08") && text.ends_with("\uff09"))
        return trimmed(text.substr(3, text.size() - 6));
    const bool round = text.starts_with('(') && text.ends_with(')');
    const bool square = text.starts_with('[') && text.ends_with(']');
    return round || square ? trimmed(text.substr(1, text.size() - 2)) : text;
}

Label splitLabel(std::string_view label) {
    constexpr size_t longest = 1000;
    const std::string plain = withPlainMarks(label.substr(0, longest));
    const std::string_view text = trimmed(plain);
    if (text.ends_with(')') || text.ends_with(']')) {
        const char close = text.back();
        const char open = close == ')' ? '(' : '[';
        int depth = 0;
        for (size_t at = text.size() - 1; at > 0; --at) {
            depth += (text[at] == close) - (text[at] == open);
            if (depth > 0)
                continue;
            const std::string_view unit = withoutBrackets(text.substr(at));
            // "data[3]" is an element, and "V(out)" is a node of a circuit simulator.
            const bool node =
                at == 1 && close == ')' &&
                ((text[0] == 'V' && !isOneOf(lowerCase(unit), "v mv uv µv kv volt volts m/s")) ||
                 (text[0] == 'I' && !isOneOf(lowerCase(unit), "a ma ua µa na pa ka amp amps v mv")));
            // A channel or a serial number may stand in brackets too.
            const std::string_view number = unit.substr(unit.starts_with("CH") ? 2 : 0);
            if (node || number.find_first_not_of("0123456789") == std::string_view::npos ||
                unit.find(": ") != std::string_view::npos)
                break;
            return {std::string(trimmed(text.substr(0, at))), std::string(unit)};
        }
    }
    // Leybold's CASSY writes a name in quotes, a symbol and a unit: DEF="Zeit" t / s.
    if (const std::string_view rest = text.substr(text.starts_with("DEF=") ? 4 : 0); rest.starts_with('"')) {
        const size_t close = rest.find("\" ", 1);
        const size_t slash = rest.find(" / ", close);
        if (slash != std::string_view::npos)
            return {std::string(rest.substr(1, close - 1)), std::string(trimmed(rest.substr(slash + 3)))};
    }
    // Rohde & Schwarz head time with "in s", and Rigol a channel with "CH1V".
    if (text.starts_with("in ") && secondsPerUnit(text.substr(3)))
        return {"Time", std::string(text.substr(3))};
    if (text.size() == 4 && text.starts_with("CH") && text[2] >= '1' && text[2] <= '8' &&
        isOneOf(text.substr(3), "V A W"))
        return {std::string(text.substr(0, 3)), std::string(text.substr(3))};
    for (const std::string_view mark : {" / ", "/", " in "}) {
        const size_t at = text.rfind(mark);
        if (at == std::string_view::npos || at == 0)
            continue;
        const std::string_view unit = trimmed(text.substr(at + mark.size()));
        const bool known = secondsPerUnit(unit) && namesTime(text.substr(0, at)) != TimeName::No;
        if (known || isOneOf(unit, "V mV A mA Pa N g"))
            return {std::string(trimmed(text.substr(0, at))), std::string(unit)};
    }
    return {std::string(text), ""};
}

std::vector<std::string> wordsOf(std::string_view name) {
    std::vector<std::string> words;
    char previous = ' ';
    const auto isLower = [](char letter) { return letter >= 'a' && letter <= 'z'; };
    const auto isUpper = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
    const auto inWord = [&](char letter) {
        return isLower(letter) || isUpper(letter) || (letter >= '0' && letter <= '9') || (letter & 0x80) != 0;
    };
    for (const char letter : name) {
        if (inWord(letter)) {
            if (!inWord(previous) || (isLower(previous) && isUpper(letter)))
                words.emplace_back();
            words.back() += isUpper(letter) ? char(letter - 'A' + 'a') : letter;
        }
        previous = letter;
    }
    return words;
}

std::string keyOf(std::string_view name) {
    std::string key;
    for (const std::string& word : wordsOf(name))
        key += word;
    return key;
}

bool isOneOf(std::string_view word, std::string_view list) {
    while (!list.empty()) {
        const size_t end = std::min(list.find(' '), list.size());
        if (list.substr(0, end) == word)
            return true;
        list.remove_prefix(std::min(end + 1, list.size()));
    }
    return false;
}

std::optional<double> secondsPerUnit(std::string_view unit) {
    constexpr std::pair<std::string_view, double> units[] = {
        {"s sec secs second seconds sek sekunden", 1},
        {"ms msec msecs millis millisecond milliseconds", 1e-3},
        {"us µs μs usec µsec micros microsecond microseconds", 1e-6},
        {"ns nsec nanos nanosecond nanoseconds", 1e-9},
        {"ps psec picosecond picoseconds", 1e-12},
        {"min mins minute minutes", 60},
        {"h hr hrs hour hours", 3600},
        {"d day days", 86400}};
    const std::string lower = lowerCase(withoutBrackets(unit));
    for (const auto& [names, seconds] : units)
        if (isOneOf(lower, names))
            return seconds;
    return std::nullopt;
}

std::optional<double> secondsPerUnit(const Label& label) {
    if (const auto seconds = secondsPerUnit(label.unit))
        return seconds;
    std::vector<std::string> words = wordsOf(label.name);
    // A unit such as "seconds since 1970" starts with what matters.
    const std::vector<std::string> unitWords = wordsOf(label.unit);
    if (unitWords.size() > 1 && isOneOf(unitWords[1], "since after from"))
        return secondsPerLongUnit(unitWords[0]);
    if (unitWords.size() == 2 && isOneOf(unitWords[0], "decimal fractional julian elapsed"))
        return secondsPerLongUnit(unitWords[1]);
    // Other columns in years, such as an age, are no time.
    if (const auto seconds = secondsPerLongUnit(lowerCase(label.unit));
        seconds && namesTime(label.name) == TimeName::Yes)
        return seconds;
    // A multiple, such as "100 ns" or NumPy's "[10ms]".
    const std::string_view unit = withoutBrackets(label.unit);
    const size_t digits = std::min(unit.find_first_not_of("0123456789."), unit.size());
    const auto count = parseNumber(unit.substr(0, digits));
    if (const auto seconds = secondsPerUnit(unit.substr(digits)); seconds && count && *count > 0)
        return *count * *seconds;
    if (words.empty())
        return std::nullopt;
    if (const auto seconds = secondsPerUnit(words.back()))
        return seconds;
    // "Time (ms) since start"
    if (const auto since = std::ranges::find(words, "since"); since != words.begin() && since != words.end())
        return secondsPerUnit(*(since - 1));
    return words[0].size() > 2 ? secondsPerUnit(words[0]) : std::nullopt;
}

TimeName namesTime(std::string_view name) {
    constexpr std::string_view timeWords =
        "time times timestamp timestamps datetime elapsed uptime epoch zeit zeitstempel "
        "temps tiempo tempo tijd tid czas 时间 時間 время millis micros seconds";
    const std::vector<std::string> words = wordsOf(name);
    if (words.empty())
        return TimeName::No;
    const bool endsInUnit = words.size() > 1 && secondsPerUnit(words.back());
    const std::string& last = words[words.size() - (endsInUnit ? 2 : 1)];
    if (isOneOf(last, timeWords) && words.size() == (endsInUnit ? 2 : 1))
        return TimeName::Yes;
    const auto isTimeWord = [&](const std::string& word) { return isOneOf(word, timeWords); };
    const bool maybe =
        std::ranges::any_of(words, isTimeWord) || (endsInUnit && isOneOf(words[0], "t x ts")) ||
        (words.size() > 1 && words[1] == "since" && secondsPerUnit(words[0])) ||
        isOneOf(keyOf(name), "t x ts tt tm xaxis xvalue tvec timevec tout date stamp second sec secs "
                             "s ms us ns milliseconds microseconds nanoseconds");
    return maybe ? TimeName::Maybe : TimeName::No;
}

bool isSymbolOfAnotherUnit(std::string_view unit) {
    return isOneOf(withoutBrackets(unit), "S mS uS µS μS nS pS H D");
}

bool namesAnyAxis(std::string_view name) {
    return isOneOf(keyOf(name), "x xaxis xvalue");
}

std::optional<double> epochUnitSeconds(double value) {
    for (const double unit : {1.0, 1e-3, 1e-6, 1e-9})
        if (value * unit > 9e8 && value * unit < 4.1e9)
            return unit;
    return std::nullopt;
}

std::optional<StatedRate> rateFromSetting(std::string_view name, double value, std::string_view unit) {
    constexpr std::string_view rates =
        "samplerate samplingrate samplefreq samplingfreq samplefrequency samplingfrequency samprate sampfreq "
        "fs "
        "fsample fsamp sfreq srate sr samplespersecond samplespersec scanrate abtastrate abtastfrequenz";
    constexpr std::string_view intervals =
        "sampleinterval samplinginterval sampleperiod samplingperiod dt deltat deltax xspacing xincrement "
        "xinc "
        "xincr xdelta tinc tinterval timestep timeinterval timeincrement wfincrement hresolution";
    Label label = splitLabel(name);
    std::vector<std::string> words = wordsOf(label.name);
    // The capital in "kHz" starts no new word.
    if (words.size() > 2 && words.back() == "hz" && words[words.size() - 2] == "k") {
        words.pop_back();
        words.back() = "khz";
    }
    if (label.unit.empty() && words.size() > 1 && words.back().size() > 1 &&
        (hertzPerUnit(words.back()) || secondsPerUnit(words.back()))) {
        label.unit = words.back();
        words.pop_back();
    } else if (words.size() > 1 && words.back() == "s" && keyOf(label.name) != "fs") {
        words.pop_back();
    }
    if (words.size() > 1 && words.back() == "in")
        words.pop_back();
    std::string key;
    for (const std::string& word : words)
        key += word;
    if (unit.empty())
        unit = label.unit;

    StatedRate rate;
    if (isOneOf(key, rates) || isOneOf(key, "rate framerate datarate")) {
        rate = {value * (unit.empty() ? 1 : hertzPerUnit(unit).value_or(0)), isOneOf(key, rates) ? 0 : 2};
    } else if (isOneOf(key, intervals) || isOneOf(key, "increment interval ts sampletime samplingtime")) {
        const double seconds = value * (unit.empty() ? 1 : secondsPerIntervalUnit(unit).value_or(0));
        rate = {seconds > 0 ? 1 / seconds : 0, isOneOf(key, intervals) ? 1 : 3};
    }
    return std::isnormal(rate.hz) && rate.hz > 0 ? std::optional(rate) : std::nullopt;
}

std::string labelFromBytes(std::string_view bytes) {
    QStringDecoder decoder(QStringConverter::Utf8, QStringConverter::Flag::Stateless);
    const QString text = decoder(QByteArrayView(bytes));
    return (decoder.hasError() ? QString::fromLatin1(QByteArrayView(bytes)) : text).toStdString();
}

std::string listed(const std::vector<std::string>& names) {
    constexpr size_t shown = 5;
    std::string list;
    for (size_t index = 0; index < std::min(shown, names.size()); ++index)
        list += (index > 0 ? ", " : "") + names[index];
    return names.size() > shown ? fmt::format("{} and {} more", list, names.size() - shown) : list;
}

std::string formatSeconds(double seconds) {
    for (const char* unit : {"s", "ms", "µs", "ns"}) {
        if (std::abs(seconds) >= 0.99995 || seconds == 0)
            return fmt::format("{:.{}g} {}", seconds, std::abs(seconds) < 1e4 ? 4 : 9, unit);
        seconds *= 1e3;
    }
    return fmt::format("{:.4g} ps", seconds);
}

} // namespace sidelobe::io
