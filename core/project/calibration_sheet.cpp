#include "core/project/calibration_sheet.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <QRegularExpression>
#include <QStringList>

#include <algorithm>

namespace sidelobe {
namespace {

/// The name if it can stand for the channel, so that a batch finds it in a file whose columns have moved.
std::vector<std::string> wordsOf(std::span<const Channel> channels) {
    std::map<std::string, int> uses{{"all", 1}};
    for (const Channel& channel : channels)
        ++uses[lowerCase(channel.name)];
    std::vector<std::string> words;
    for (const Channel& channel : channels) {
        const std::string& name = channel.name;
        const bool readsBack = name.find_first_of(";=") == std::string::npos && trimmed(name) == name &&
                               name.find_first_not_of("0123456789") != std::string::npos;
        words.push_back(readsBack && uses[lowerCase(name)] == 1 ? name : std::to_string(words.size()));
    }
    return words;
}

/// Moves the entries for single channels out of `all`.
std::vector<Calibration> takeSingles(Calibrations& all, std::span<const Channel> channels) {
    std::map<std::string, size_t> places;
    for (const std::string& word : wordsOf(channels))
        places.emplace(lowerCase(word), places.size());
    for (size_t index = 0; index < channels.size(); ++index)
        places[std::to_string(index)] = index;
    std::vector<Calibration> singles(channels.size());
    std::erase_if(all, [&](const auto& entry) {
        const auto place = places.find(lowerCase(entry.first));
        if (place != places.end())
            singles[place->second] = entry.second;
        return place != places.end();
    });
    return singles;
}

Calibrations entriesOf(const OpenOptions& options) {
    return options.contains("calibrate") ? parseCalibrations(options.at("calibrate")) : Calibrations();
}

Error refusal(const QString& text) {
    return {ErrorKind::Usage, text.toStdString()};
}

} // namespace

std::vector<Calibration> calibrationsOf(const OpenOptions& options, std::span<const Channel> channels) {
    Calibrations all = entriesOf(options);
    return takeSingles(all, channels);
}

OpenOptions withCalibrations(OpenOptions options, std::span<const Channel> channels,
                             std::span<const Calibration> calibrations) {
    Calibrations all = entriesOf(options);
    takeSingles(all, channels);
    const std::vector<std::string> words = wordsOf(channels);
    for (size_t index = 0; index < words.size(); ++index)
        all[words[index]] = calibrations[index];
    options.erase("calibrate");
    if (const std::string text = calibrationsText(all); !text.empty())
        options["calibrate"] = text;
    return options;
}

std::map<size_t, std::string> pastedSensitivities(const std::string& text, std::span<const std::string> names,
                                                  size_t first, const std::string& unit) {
    static const QRegularExpression amount(R"(^([-+]?[\d.,]*\d(?:[eE][-+]?\d+)?)\s*(\S*/.+)?$)");
    static const QRegularExpression unitInHeading(
        R"((?|(?<!/)[(\[](.+/.+)[)\]]|(?<!\w)((?i:[pnuµμm]?[VC])\s*/\s*\S+)))");
    static const QRegularExpression grouped(R"(^[-+]?[1-9]\d{0,2},\d{3}$)");
    QString plainUnit = QString::fromStdString(unit);
    std::map<size_t, std::string> pasted;
    size_t next = first;
    bool hasHeading = false;
    bool headingHasUnit = false;
    for (const QString& line : QString::fromStdString(text).split('\n')) {
        QStringList cells = line.split('\t');
        for (QString& cell : cells)
            cell = cell.trimmed();
        if (cells.size() > 1 && cells.back().contains('/') && !amount.match(cells.back()).hasMatch() &&
            amount.match(cells[cells.size() - 2]).hasMatch()) {
            const QString own = cells.takeLast();
            cells.back() += own;
        }
        const QRegularExpressionMatch match = amount.match(cells.back());
        if (cells.back().isEmpty()) {
            // An empty cell of a single column is a channel that is left as it is.
            ++next;
            continue;
        }
        if (!match.hasMatch() && !pasted.empty())
            throw refusal('"' + cells.back() + "\" is not a sensitivity such as 100 mV/g.");
        if (!match.hasMatch()) {
            const QRegularExpressionMatch heading = unitInHeading.match(cells.back());
            headingHasUnit = heading.hasMatch();
            plainUnit = headingHasUnit ? heading.captured(1) : plainUnit;
            hasHeading = true;
            next = first;
            continue;
        }
        if (grouped.match(match.captured(1)).hasMatch())
            throw refusal("The comma in " + match.captured(1) +
                          " may mark decimals or thousands. Write it with a point, or without.");
        size_t place = next++;
        if (cells.size() > 1) {
            const auto isNamed = [&](const std::string& name) {
                return lowerCase(name) == lowerCase(cells[0].toStdString());
            };
            if (std::ranges::count_if(names, isNamed) != 1)
                throw refusal('"' + cells[0] + "\" is not the name of one of these channels.");
            place = std::ranges::find_if(names, isNamed) - names.begin();
        } else if (hasHeading && !headingHasUnit) {
            // It may as well stand for a channel, and each value would then go to the wrong one.
            throw refusal("The first cell is no sensitivity. Copy the values without their heading, or with "
                          "the names beside them.");
        } else if (place >= names.size()) {
            throw refusal("There are more sensitivities than channels from this row on.");
        }
        pasted[place] = (match.captured(1).replace(',', '.') + ' ' +
                         (match.captured(2).isEmpty() ? plainUnit : match.captured(2)))
                            .toStdString();
    }
    if (pasted.empty())
        throw refusal("The clipboard holds no sensitivities.");
    return pasted;
}

} // namespace sidelobe
