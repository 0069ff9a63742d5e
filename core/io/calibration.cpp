#include "core/io/calibration.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/unit_factor.h"
#include "core/io/channel_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace sidelobe {
namespace {

struct Field {
    const char* name;
    std::string Calibration::*text;
};

constexpr std::array<Field, 4> fields{{{"gain", &Calibration::gain},
                                       {"sensitivity", &Calibration::sensitivity},
                                       {"unit", &Calibration::unit},
                                       {"db-reference", &Calibration::reference}}};

struct NamedReference {
    const char* typed;
    const char* shown;
    const char* unit;
    double rms;
};

/// dBu is a milliwatt in 600 ohms, and dBm here one in 50.
const std::array<NamedReference, 6> namedReferences{{{"dBV", "dBV", "V", 1},
                                                     {"dBmV", "dBmV", "V", 1e-3},
                                                     {"dBuV", "dBµV", "V", 1e-6},
                                                     {"dBu", "dBu", "V", std::sqrt(0.6)},
                                                     {"dBm", "dBm", "V", std::sqrt(0.05)},
                                                     {"dBSPL", "dB SPL", "Pa", 20e-6}}};

Error refusal(const std::string& what, std::string_view text, const std::string& wanted) {
    return {ErrorKind::Usage, fmt::format("The {} must be {}, not \"{}\".", what, wanted, text)};
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    for (size_t start = 0; start <= text.size();) {
        const size_t end = std::min(text.find(separator, start), text.size());
        if (const std::string_view part = trimmed(text.substr(start, end - start)); !part.empty())
            parts.emplace_back(part);
        start = end + 1;
    }
    return parts;
}

struct Amount {
    double number = 0;
    std::string unit;
};

/// A plain number, and whatever follows it.
std::optional<Amount> parseAmount(std::string_view text) {
    text = trimmed(text);
    const size_t end = std::min(text.find_first_not_of("0123456789.+-eE"), text.size());
    const std::optional<double> number = parseNumber(text.substr(0, end));
    if (!number)
        return std::nullopt;
    return Amount{*number, std::string(trimmed(text.substr(end)))};
}

const NamedReference* referenceNamed(const std::string& name) {
    const auto found = std::ranges::find_if(namedReferences, [&](const NamedReference& entry) {
        return lowerCase(entry.typed) == lowerCase(plainSpelling(name));
    });
    return found == namedReferences.end() ? nullptr : &*found;
}

bool hasUnit(const Channel& channel) {
    return !channel.unit.empty() && channel.unit != "FS";
}

/// How many of the channel's own units make one `unit`. A channel without one is taken to be in `base`.
double inChannelUnits(const Channel& channel, const std::string& unit, const std::string& base,
                      const std::string& what) {
    const std::optional<double> factor = unitFactor(unit, hasUnit(channel) ? channel.unit : base);
    if (!factor)
        throw Error(
            ErrorKind::Usage,
            fmt::format("\"{}\" is for values in {}, but channel \"{}\" is in {}. Give its sensitivity, "
                        "or its gain and unit.",
                        what, unit, channel.name, channel.unit));
    return *factor;
}

void applySensitivity(Channel& channel, const std::string& text) {
    const size_t slash = text.find('/');
    const std::optional<Amount> amount = parseAmount(std::string_view(text).substr(0, slash));
    std::string unit(slash == std::string::npos ? "" : trimmed(std::string_view(text).substr(slash + 1)));
    if (unit.starts_with('(') && unit.ends_with(')'))
        unit = unit.substr(1, unit.size() - 2);
    const bool knownOutput = amount && (amount->unit.empty() || unitFactor(amount->unit, "V") ||
                                        unitFactor(amount->unit, channel.unit));
    if (!knownOutput || amount->number == 0 || unit.empty())
        throw refusal("sensitivity", text, "the recorded value for one unit, such as 50mV/Pa or 0.02/g");
    const double recorded = amount->unit.empty() ? 1 : inChannelUnits(channel, amount->unit, "V", text);
    applyGain(channel, 1 / (amount->number * recorded));
    channel.unit = unit;
}

DecibelReference fullScaleReference(const Channel& channel, std::optional<double> peak) {
    if (!peak && !channel.fullScale)
        throw Error(ErrorKind::Usage,
                    fmt::format("Channel \"{}\" has no full scale. Give its peak value, such as dBFS:2.5.",
                                channel.name));
    return {"dBFS", (peak ? *peak : *channel.fullScale) / (channel.source.complex ? 1 : std::numbers::sqrt2)};
}

void applyReference(Channel& channel, const std::string& text) {
    const size_t colon = text.find(':');
    const std::string name = lowerCase(plainSpelling(text.substr(0, colon)));
    const std::optional<double> detail = colon == std::string::npos
                                             ? std::nullopt
                                             : std::optional(parseNumber(text.substr(colon + 1)).value_or(0));
    const NamedReference* named = referenceNamed(name);
    const double number = parseNumber(text).value_or(0);
    const bool detailFits = !detail || (*detail > 0 && (name == "dbfs" || name == "dbm"));
    if (!detailFits || (!named && name != "dbfs" && number <= 0))
        throw refusal("dB reference", text,
                      fmt::format("one of {}, dBm:OHMS, dBFS:PEAK, or an RMS value in the channel's unit",
                                  fmt::join(referenceNames(), ", ")));
    if (name == "dbfs") {
        channel.reference = fullScaleReference(channel, detail);
    } else if (named) {
        const double rms = detail ? std::sqrt(1e-3 * *detail) : named->rms;
        channel.reference = {named->shown, rms * inChannelUnits(channel, named->unit, named->unit, text)};
        if (!hasUnit(channel))
            channel.unit = named->unit;
    } else {
        channel.reference = {fmt::format("dB re {:g} {}", number, hasUnit(channel) ? channel.unit : "unit"),
                             number};
    }
}

/// `own` in place of what it says anew.
Calibration overruled(Calibration general, const Calibration& own) {
    if (!own.sensitivity.empty() || !own.unit.empty())
        general.sensitivity = general.unit = "";
    for (const Field& field : fields)
        if (!(own.*field.text).empty())
            general.*field.text = own.*field.text;
    return general;
}

/// An entry for a single channel overrules one for a range or a pattern.
void calibrateEach(Recording& recording, const Calibrations& calibrations) {
    std::map<size_t, Calibration> ofGroups;
    std::vector<std::pair<size_t, Calibration>> ofSingles;
    for (const auto& [word, calibration] : calibrations) {
        const ChannelList list = findChannels(recording.channels, word, recording.path);
        for (const size_t index : list.indices) {
            if (list.namesOne)
                ofSingles.emplace_back(index, calibration);
            else if (ofGroups.emplace(index, calibration).first->second != calibration)
                throw Error(
                    ErrorKind::Usage,
                    fmt::format(
                        "Channel \"{}\" is in \"{}\" and in another group of --calibrate. Give it only one.",
                        recording.channels[index].name, word));
        }
    }
    for (const auto& [index, calibration] : ofSingles) {
        const auto general = ofGroups.extract(index);
        calibrate(recording.channels[index],
                  general ? overruled(general.mapped(), calibration) : calibration);
    }
    for (const auto& [index, calibration] : ofGroups)
        calibrate(recording.channels[index], calibration);
}

/// Channels that it does not suit are left as they are, with a warning, unless that is all of them.
void calibrateAll(Recording& recording, const Calibration& calibration) {
    std::vector<std::string> refusals;
    for (Channel& channel : recording.channels) {
        try {
            if (!channel.reference)
                calibrate(channel, calibration);
        } catch (const Error& error) {
            refusals.emplace_back(error.what());
        }
    }
    if (refusals.size() == recording.channels.size())
        throw Error(ErrorKind::Usage, refusals.front());
    recording.warnings.insert(recording.warnings.end(), refusals.begin(), refusals.end());
}

} // namespace

Calibrations parseCalibrations(const std::string& text) {
    const auto malformed = [](const std::string& entry) {
        return refusal("calibration of a channel", entry,
                       "CHANNEL:KEY=VALUE,... with the keys gain, sensitivity, unit and db-reference");
    };
    Calibrations calibrations;
    for (const std::string& entry : split(text, ';')) {
        const size_t colon = entry.rfind(':', entry.find('='));
        if (colon == std::string::npos)
            throw malformed(entry);
        Calibration& calibration = calibrations[std::string(trimmed(entry.substr(0, colon)))];
        for (const std::string& pair : split(entry.substr(colon + 1), ',')) {
            const size_t equals = pair.find('=');
            const std::string key = lowerCase(trimmed(pair.substr(0, equals)));
            const auto field = std::ranges::find(fields, key, &Field::name);
            if (equals == std::string::npos || field == fields.end())
                throw malformed(entry);
            calibration.*field->text = trimmed(pair.substr(equals + 1));
        }
    }
    return calibrations;
}

std::string calibrationsText(const Calibrations& calibrations) {
    std::vector<std::string> entries;
    for (const auto& [channel, calibration] : calibrations) {
        std::vector<std::string> pairs;
        for (const Field& field : fields) {
            const std::string& text = calibration.*field.text;
            if (text.find_first_of(",;") != std::string::npos)
                throw refusal(field.name, text, "written without a comma or a semicolon");
            if (!text.empty())
                pairs.push_back(fmt::format("{}={}", field.name, text));
        }
        if (!pairs.empty())
            entries.push_back(fmt::format("{}:{}", channel, fmt::join(pairs, ",")));
    }
    return fmt::format("{}", fmt::join(entries, ";"));
}

void applyGain(Channel& channel, double gain) {
    channel.source.gain *= gain;
    for (std::optional<double>* level : {&channel.fullScale, &channel.clipLevel})
        if (*level)
            **level *= std::abs(gain);
}

void calibrate(Channel& channel, const Calibration& calibration) {
    if (!calibration.gain.empty()) {
        const double gain = parseNumber(calibration.gain).value_or(0);
        if (gain == 0)
            throw refusal("gain", calibration.gain, "a number other than zero");
        applyGain(channel, gain);
    }
    if (!calibration.sensitivity.empty() && !calibration.unit.empty())
        throw Error(ErrorKind::Usage,
                    "Give either a sensitivity or a unit, since the first names the second.");
    if (!calibration.sensitivity.empty())
        applySensitivity(channel, calibration.sensitivity);
    if (!calibration.unit.empty())
        channel.unit = calibration.unit;
    channel.unscaled &= calibration.unit.empty() && calibration.sensitivity.empty();
    if (!calibration.reference.empty())
        applyReference(channel, calibration.reference);
}

void calibrate(Recording& recording, const std::map<std::string, std::string>& options) {
    if (options.contains("sensitivity"))
        calibrateAll(recording, {.sensitivity = options.at("sensitivity")});
    if (options.contains("calibrate"))
        calibrateEach(recording, parseCalibrations(options.at("calibrate")));
    if (options.contains("db-reference"))
        calibrateAll(recording, {.reference = options.at("db-reference")});
    for (Channel& channel : recording.channels)
        if (!channel.reference && unitFactor(channel.unit, "Pa"))
            applyReference(channel, "dBSPL");
}

std::vector<std::string> referenceNames() {
    std::vector<std::string> names{"dBFS"};
    for (const NamedReference& entry : namedReferences)
        names.emplace_back(entry.typed);
    return names;
}

std::optional<KnownLevel> parseLevel(std::string_view text) {
    const std::optional<Amount> amount = parseAmount(text);
    if (!amount)
        return std::nullopt;
    if (const NamedReference* named = referenceNamed(amount->unit))
        return KnownLevel{named->rms * std::pow(10, amount->number / 20), named->unit, named->typed};
    if (amount->number <= 0 || amount->unit.empty() || lowerCase(amount->unit).starts_with("db"))
        return std::nullopt;
    return KnownLevel{amount->number, amount->unit};
}

} // namespace sidelobe
