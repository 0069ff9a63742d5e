#include "core/io/export/signal_table.h"

#include "core/io/description.h"
#include "core/io/support/limits.h"
#include "core/io/time/clock.h"

#include <algorithm>
#include <cmath>

namespace sidelobe {
namespace {

constexpr std::string_view descriptionLine = "# sidelobe: ";

/// In lines that a spreadsheet leaves alone. Apostrophes stand for the quotes, and the marks within texts
/// are escaped, so that none can start a cell or a formula.
std::vector<std::string> linesOf(const std::string& json) {
    constexpr size_t usualLength = 1000;
    std::vector<std::string> lines(1);
    bool inText = false;
    for (size_t at = 0; at < json.size(); ++at) {
        const bool escaped = json[at] == '\\';
        const char letter = json[escaped ? ++at : at];
        if (lines.back().size() >= usualLength && (letter & 0xc0) != 0x80 && lines.back().back() != ',')
            lines.emplace_back();
        std::string& line = lines.back();
        inText ^= letter == '"' && !escaped;
        if (letter == '"' && !escaped)
            line += '\'';
        else if (inText && std::string_view("\"',;").find(letter) != std::string_view::npos)
            line += fmt::format("\\u{:04x}", int(letter));
        else if (letter == '-' && line.ends_with(','))
            line += "|-";
        else
            line.append(escaped ? "\\" : "").push_back(letter);
    }
    return lines;
}

} // namespace

std::vector<std::string> headingsOf(std::span<const SignalColumn> channels) {
    std::vector<std::string> headings;
    for (const SignalColumn& channel : channels) {
        const std::string unit = channel.unit.empty() ? "" : " (" + channel.unit + ")";
        headings.push_back(channel.name + (channel.complex ? " I" : "") + unit);
        if (channel.complex)
            headings.push_back(channel.name + " Q" + unit);
    }
    return headings;
}

TimeScale::TimeScale(const SignalHeader& header)
    : rateHz_(header.rateHz.value_or(1)), firstSample_(double(header.firstSample)) {
    const std::optional<StartTime> start = io::later(header.channels.front().start, 0);
    if (!start || !header.rateHz)
        return;
    constexpr double mostSamples = 1e11;
    double seconds = start->total();
    if (start->dated || std::abs(seconds) * rateHz_ > mostSamples) {
        const double whole = std::floor(start->seconds);
        const StartTime origin{.wholeSeconds = start->wholeSeconds + int64_t(whole)};
        originText_ = start->dated ? io::dateTimeText(origin) : fmt::format("{} s", origin.wholeSeconds);
        seconds = start->seconds - whole;
    }
    // Times on the grid then have their shortest digits.
    firstSample_ = seconds * rateHz_;
    if (std::abs(firstSample_ - std::round(firstSample_)) < 1e-6)
        firstSample_ = std::round(firstSample_);
}

Properties propertiesOf(const SignalHeader& header, std::vector<std::string>& warnings) {
    Properties properties{{"description", header.description}};
    if (header.rateHz)
        properties.emplace_back("sample_rate", fmt::format("{}", *header.rateHz));
    if (header.centerHz)
        properties.emplace_back("center_frequency", fmt::format("{}", *header.centerHz));
    if (const std::string origin = TimeScale(header).originText(); !origin.empty())
        properties.emplace_back("time_origin", origin);

    Json description = io::describe(header);
    if (std::ssize(io::textOf(description)) > io::limits::preambleBytes / 2) {
        description.take("annotations");
        description.take("sigmf");
        warnings.emplace_back("The annotations and other metadata are too long for a CSV file, and were left "
                              "out. SigMF and WAV keep them.");
    }
    for (const std::string& line : linesOf(io::textOf(description)))
        properties.emplace_back("sidelobe", line + "|");
    return properties;
}

std::string descriptionIn(std::span<const std::string_view> lines) {
    std::string json;
    for (std::string_view line : lines)
        if (const size_t end = line.rfind('|'); line.starts_with(descriptionLine) && end != line.npos)
            json += line.substr(0, end).substr(descriptionLine.size());
    std::ranges::replace(json, '\'', '"');
    for (size_t at = json.find(",|"); at != std::string::npos; at = json.find(",|", at + 1))
        json[at + 1] = ' ';
    return json;
}

} // namespace sidelobe
