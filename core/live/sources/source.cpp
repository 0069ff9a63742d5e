#include "core/live/sources/source.h"

#include "core/base/text.h"
#include "core/live/sources/kinds.h"

#include <fmt/core.h>

namespace sidelobe {

ParameterList sourceParameters() {
    return inGroup(
        "Source",
        {{"format",
          "TYPE",
          "The type of the samples; c is complex. A device gives f32 or cf32 unless told",
          {"cf64", "cf32", "ci32", "ci16", "ci8", "cu8", "f64", "f32", "i32", "i16", "i8", "u8"}},
         {"rate", "HZ", "Sample rate (default: the device's own)"},
         {"channels", "N", "Interleaved channels (default 1, and 2 for a sound card that has them)"},
         {"center", "HZ", "The centre frequency of complex samples, to which a radio is tuned"},
         {"rf-gain", "DB", "A radio's gain, with its automatic gain off (default: as it is)"}});
}

std::unique_ptr<Source> openSource(const std::string& name, const Given& given) {
    const ParameterList parameters = sourceParameters();
    const std::vector<std::string>& types = parameters.front().choices;
    SourceWishes wishes{.rateHz = given.positive("rate"),
                        .channels = given.whole("channels", 1, 4096),
                        .centerHz = given.number("center"),
                        .gainDb = given.number("rf-gain")};
    if (const std::optional<size_t> type = given.choice("format", types))
        wishes.type = io::parseSampleType(types[*type]);

    const size_t colon = name.find(':');
    const std::string kind = lowerCase(name.substr(0, colon));
    const std::string rest(colon == std::string::npos ? ""
                                                      : trimmed(std::string_view(name).substr(colon + 1)));
    if (kind == "soapy")
        return openSoapy(rest, wishes);
    if (name != "-" && kind != "audio")
        throw Error(ErrorKind::Usage,
                    fmt::format("SOURCE must be -, audio[:NAME] or soapy[:ARGS], not \"{}\". record --list "
                                "names the devices.",
                                name));
    if (wishes.gainDb)
        throw Error(ErrorKind::Usage, "--rf-gain is only for a radio.");
    if (wishes.centerHz && !(wishes.type && wishes.type->complex))
        throw Error(ErrorKind::Usage, "--center needs complex samples, such as --format cf32.");
    return name == "-" ? openPipe(wishes) : openAudio(rest, wishes);
}

DeviceList listDevices() {
    DeviceList list;
    listAudio(list);
    listSoapy(list);
    return list;
}

} // namespace sidelobe
