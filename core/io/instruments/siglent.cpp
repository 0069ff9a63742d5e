#include "core/base/text.h"
#include "core/io/readers.h"
#include "core/io/support/byte_cursor.h"
#include "core/io/support/sources.h"
#include "core/io/time/clock.h"

#include <cmath>

// Follows Siglent's "How to Extract Data from the Binary File", formats V1.0 to V4.0. None has a signature.
// That document adds the offset, but V4.0 captures of known voltages show that it must be taken off, and
// the converters that owners wrote for V1.0 take it off too.

namespace sidelobe::io {
namespace {

/// The formats have the same fields in the same order, after words of their own.
struct Layout {
    int version = 1;
    size_t switches = 0;    ///< where those of the first four channels lie
    size_t amountBytes = 0; ///< of a number with its prefix and its unit

    size_t divisions() const { return switches + 16; }
    size_t logicSwitch() const { return divisions() + 8 * amountBytes; }
    size_t timeBase() const { return logicSwitch() + 68; }
    size_t length() const { return timeBase() + 2 * amountBytes; }
    size_t rate() const { return length() + 4; }
    size_t probes() const { return rate() + 2 * amountBytes + 4; }
    size_t width() const { return probes() + 32; }
};

constexpr size_t shortestHeader = 0x800;

struct Fields {
    std::string_view head;

    uint32_t word(size_t at) const { return numberAt<uint32_t>(&head[at]); }
    double real(size_t at) const { return numberAt<double>(&head[at]); }
    /// The prefixes count from yocto in steps of a thousand.
    double amount(size_t at) const {
        return word(at + 8) <= 16 ? real(at) * std::pow(1e3, int(word(at + 8)) - 8) : NAN;
    }
};

bool fits(const Fields& fields, const Layout& layout) {
    for (size_t index = 0; index < 4; ++index)
        if (fields.word(layout.switches + 4 * index) > 1)
            return false;
    const double division = fields.amount(layout.timeBase());
    const double rateHz = fields.amount(layout.rate());
    return division > 1e-13 && division < 1e5 && rateHz > 1e-4 && rateHz < 1e12;
}

std::optional<Layout> layoutOf(const Input& input) {
    if (input.head.size() < shortestHeader)
        return std::nullopt;
    const Fields fields{input.head};
    const uint32_t first = fields.word(0);
    for (const Layout layout : {Layout{1, 0, 16}, Layout{first >= 2 ? 3 : 2, 4, 40}, Layout{4, 8, 40}})
        if ((layout.version == 4 ? first == 4 : first < 4) && fits(fields, layout))
            return layout;
    return std::nullopt;
}

/// Where the settings of four channels lie.
struct Bank {
    size_t switches;
    size_t probes;
    size_t codes; ///< in a division
};

Channel channelOf(const Fields& fields, const Layout& layout, const Bank& bank, size_t index,
                  SampleSource source, Recording& recording) {
    const size_t division = bank.switches + 16 + index * layout.amountBytes;
    const int bytes = bytesOf(source.encoding.type);
    const uint32_t stated = layout.version >= 3 ? fields.word(bank.codes + 4 * index) : 0;
    const double written = fields.real(bank.probes + 8 * index);
    const double probe = written >= 1e-6 && written <= 1e6 ? written : 1;
    const double offset = fields.amount(division + 4 * layout.amountBytes);
    // The unit is a code, or else powers of volts and amperes.
    const bool amperes = layout.version == 1
                             ? fields.word(division + 12) == 1
                             : fields.word(division + 16) == 0 && fields.word(division + 24) == 1;
    Channel channel{fmt::format("CH{}", index + (bank.switches == layout.switches ? 1 : 5)),
                    amperes ? "A" : "V", std::move(source)};
    const double codes = stated > 0 ? stated : bytes == 1 ? 25 : 25 * 256;
    setLinearScale(channel.source, fields.amount(division) * probe / codes, -offset * probe);
    channel.source.zero += bytes == 1 ? 128 : 32768;
    if (stated == 0 && bytes == 2)
        markUnscaled(channel, "does not say how many codes make a division", recording);
    else if ((offset != 0 || probe != 1) && (layout.version == 2 || layout.version == 3))
        markUnscaled(channel, "has an offset or a probe's factor, whose use in this version is not confirmed",
                     recording);
    return channel;
}

} // namespace

bool isSiglentBin(const Input& input) {
    const bool named =
        lowerCase(toUtf8(input.path.stem())).starts_with("sds") && input.head.find('\0') != std::string::npos;
    return input.extension == "bin" && (named || layoutOf(input));
}

Recording readSiglentBin(Input& input) {
    const std::optional<Layout> found = layoutOf(input);
    if (!found)
        throw input.needs(
            "format", "is named as a Siglent oscilloscope's file, but has none of the layouts V1.0 to V4.0. "
                      "Save the trace as CSV or MAT, or convert it with Siglent's FileConverter.");
    const Layout& layout = *found;
    const Fields fields{input.head};
    Recording recording{.format = fmt::format("Siglent BIN, V{}.0", layout.version)};
    const bool wide = layout.version >= 2 && input.head[layout.width()] != 0;
    const Encoding encoding{wide ? NumberType::U16 : NumberType::U8,
                            wide && layout.version >= 3 && input.head[layout.width() + 1] != 0};
    const int64_t length = fields.word(layout.length());
    const double rateHz = fields.amount(layout.rate());
    // The file does not say where on the screen the trigger was, so the middle is taken.
    const bool zoomed = layout.version == 4 && input.head.size() >= 0xb48 && fields.word(0xaf4) == 1;
    const auto start = startAt(fields.amount(zoomed ? 0xb20 : layout.timeBase() + layout.amountBytes) -
                               double(length) / 2 / rateHz);

    std::vector<Bank> banks{{layout.switches, layout.probes(), layout.width() + 12}};
    if (layout.version == 4)
        banks.push_back({0x404, 0x554, 0x574});
    int64_t offset = layout.version == 4 ? fields.word(4) : shortestHeader;
    for (const Bank& bank : banks) {
        for (size_t index = 0; index < 4; ++index) {
            if (fields.word(bank.switches + 4 * index) != 1)
                continue;
            SampleSource source = interleavedSource(input.path, encoding, false, offset, length);
            offset += length * bytesOf(encoding.type);
            if (const int64_t count = keepWithin(source, input.size); count < length)
                recording.warnings.push_back(cutShortWarning(count, length));
            Channel& channel =
                recording.channels.emplace_back(channelOf(fields, layout, bank, index, source, recording));
            channel.rateHz = rateHz;
            channel.start = start;
        }
    }
    if (offset < input.size)
        recording.warnings.push_back(fmt::format(
            "The last {} bytes, which may be maths or logic traces, were left out. Save those as CSV.",
            input.size - offset));
    return recording;
}

} // namespace sidelobe::io
