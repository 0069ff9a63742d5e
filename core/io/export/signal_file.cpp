#include "core/io/export/signal_file.h"

#include "core/base/platform/background_flush.h"
#include "core/dsp/prediction/bridge.h"
#include "core/io/export/csv.h"
#include "core/io/export/npy.h"
#include "core/io/export/output_path.h"
#include "core/io/export/signal_headers.h"
#include "core/io/export/signal_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace sidelobe {
namespace {

struct RawFormat {
    std::string_view extension;
    NumberType type;
    bool complex;
};

constexpr std::array<RawFormat, 7> rawFormats{{{"cf64", NumberType::F64, true},
                                               {"cf32", NumberType::F32, true},
                                               {"cs16", NumberType::I16, true},
                                               {"cs8", NumberType::I8, true},
                                               {"cu8", NumberType::U8, true},
                                               {"f64", NumberType::F64, false},
                                               {"f32", NumberType::F32, false}}};

/// One call of writeSignal.
struct Job {
    const Path& path;
    SignalHeader header;
    const SampleSupplier& supply;
    const Control& control;
    std::vector<std::string> warnings;

    void forEachBlock(const std::function<void(int64_t, std::span<const double>)>& use) const {
        const int64_t width = header.width();
        // A block stays in the cache, unless so many channels would make each one's read too short.
        const int64_t step =
            std::max<int64_t>({1, (1 << 16) / width, std::min<int64_t>(1 << 14, (1 << 21) / width)});
        std::vector<double> values;
        for (size_t run = 0; run <= header.gaps.size(); ++run) {
            const int64_t end = run < header.gaps.size() ? header.gaps[run].first : header.sampleCount;
            for (int64_t first = run > 0 ? header.gaps[run - 1].end : 0; first < end; first += step) {
                control.advance(double(first) / double(header.sampleCount));
                values.resize(std::min(step, end - first) * width);
                supply(first, values);
                use(first, values);
            }
        }
        control.advance(1);
    }

    /// Whether the channels are complex. Throws if only some are.
    bool complex() const {
        const bool first = header.channels.front().complex;
        if (header.width() != std::ssize(header.channels) * (first ? 2 : 1))
            throw Error(ErrorKind::Usage,
                        "This format cannot mix real and complex channels. Export them apart, or as CSV.");
        return first;
    }
};

/// Returns false if the value is out of the type's range.
template <class Stored>
bool encode(double value, std::byte* to) {
    if constexpr (std::is_floating_point_v<Stored>) {
        if (std::abs(value) > std::numeric_limits<Stored>::max() && std::isfinite(value))
            return false;
        const auto stored = Stored(value);
        std::memcpy(to, &stored, sizeof stored);
    } else {
        // The only unsigned type written is cu8, whose zero lies between two codes.
        constexpr bool offset = std::is_unsigned_v<Stored>;
        constexpr auto half = double(uint64_t(1) << (8 * sizeof(Stored) - 1));
        const double code = std::rint(offset ? (value + 1) * (half - 0.5) : value * half);
        if (std::isnan(code) || code < (offset ? 0 : -half) || code >= (offset ? 2 * half : half))
            return false;
        const auto stored = int64_t(code);
        std::memcpy(to, &stored, sizeof(Stored));
    }
    return true;
}

std::string refusalOf(double value, int64_t sample) {
    if (std::isnan(value))
        return fmt::format("sample {} is missing, which integers cannot show. Write floating-point numbers.",
                           sample);
    return fmt::format("sample {} is {:.9g}, which this format would clip. Lower the level, or write "
                       "floating-point numbers.",
                       sample, value);
}

/// Returns false if any may be out of range. It has no branch, unlike encode().
bool encodeFloats(std::span<const double> values, std::byte* to) {
    int32_t infinite = 0;
    for (size_t at = 0; at < values.size(); ++at) {
        const auto stored = float(values[at]);
        std::memcpy(to + at * sizeof stored, &stored, sizeof stored);
        infinite |= std::abs(stored) >= std::numeric_limits<float>::max() ? 1 : 0;
    }
    return infinite == 0;
}

void writeSamples(const Job& job, OutputFile& file) {
    const NumberType type = job.header.type;
    std::vector<std::byte> bytes;
    BackgroundFlush flush;
    job.forEachBlock([&](int64_t first, std::span<const double> values) {
        bytes.resize(values.size() * bytesOf(type));
        std::byte* const to = bytes.data();
        if (type != NumberType::F64 && (type != NumberType::F32 || !encodeFloats(values, to)))
            withStoredType(type, [&]<class Stored>(Stored) {
                for (size_t at = 0; at < values.size(); ++at)
                    if (!encode<Stored>(values[at], to + at * sizeof(Stored)))
                        throw fileError(job.path,
                                        refusalOf(values[at], first + int64_t(at) / job.header.width()));
            });
        file.write(type == NumberType::F64 ? std::as_bytes(values) : std::span<const std::byte>(bytes));
        flush.keepUp(file);
    });
    flush.finish();
}

void writeWav(Job& job) {
    if (bytesOf(job.header.type) == 1)
        job.header.type = NumberType::I16;
    const std::string header = wavHeader(job.header, job.warnings);
    OutputFile file(job.path);
    file.write(header);
    writeSamples(job, file);
    if (file.size() % 2 != 0)
        file.write(std::string(1, '\0'));
    file.commit();
}

void writeSigmf(Job& job) {
    job.complex();
    if (job.header.type == NumberType::I24)
        job.header.type = NumberType::I32;
    const std::vector<Path> paths = filesWrittenFor(job.path);
    OutputFile data(paths[0]);
    OutputFile metadata(paths[1]);
    metadata.write(sigmfMetadata(job.header));
    writeSamples(job, data);
    data.commit();
    metadata.commit();
}

void writeNpy(Job& job) {
    job.header.type = NumberType::F64;
    std::vector<int64_t> shape{job.header.sampleCount};
    if (job.header.channels.size() > 1)
        shape.push_back(std::ssize(job.header.channels));
    OutputFile file(job.path);
    file.write(npyHeader(shape, job.complex()));
    writeSamples(job, file);
    file.commit();
}

void writeCsv(Job& job) {
    const SignalHeader& header = job.header;
    // A few rows that are left out would be filled in when the file is read.
    std::erase_if(job.header.gaps, [](const SampleRange& gap) { return gap.count() <= 4 * longestHole; });
    CsvWriter csv(job.path, propertiesOf(header, job.warnings));
    csv.text(header.rateHz ? "time (s)" : "sample");
    for (const std::string& heading : headingsOf(header.channels))
        csv.text(heading);
    csv.endRow();

    const int64_t width = header.width();
    const TimeScale times(header);
    job.forEachBlock([&](int64_t first, std::span<const double> values) {
        for (int64_t row = 0; row * width < std::ssize(values); ++row) {
            csv.number(times.at(first + row));
            for (const double value : values.subspan(row * width, width))
                csv.number(value);
            csv.endRow();
        }
    });
    csv.commit();
}

void writeRaw(Job& job, const RawFormat& format) {
    if (job.complex() != format.complex)
        throw Error(ErrorKind::Usage, fmt::format("A .{} file holds {} samples, and these are not.",
                                                  format.extension, format.complex ? "IQ" : "real"));
    job.header.type = format.type;
    OutputFile file(job.path);
    writeSamples(job, file);
    file.commit();
}

} // namespace

SignalColumn columnOf(const Channel& channel) {
    return {channel.name,      channel.unit,      channel.source.complex, channel.start,
            channel.fullScale, channel.clipLevel, channel.unscaled,       channel.overloads};
}

int64_t SignalHeader::width() const {
    return std::ssize(channels) + std::ranges::count(channels, true, &SignalColumn::complex);
}

std::vector<std::string> signalExtensions() {
    std::vector<std::string> extensions{"wav", "sigmf-meta", "sigmf-data", "npy", "csv"};
    for (const RawFormat& format : rawFormats)
        extensions.emplace_back(format.extension);
    return extensions;
}

std::optional<NumberType> rawTypeOf(const Path& path) {
    const auto format = std::ranges::find(rawFormats, extensionOf(path), &RawFormat::extension);
    return format == rawFormats.end() ? std::nullopt : std::optional(format->type);
}

std::vector<std::string> writeSignal(const Path& path, const SignalHeader& header,
                                     const SampleSupplier& supply, const Control& control) {
    requireExtension(path, signalExtensions());
    Job job{path, header, supply, control};
    const std::string extension = extensionOf(path);
    const bool timed = extension == "csv" || extension.starts_with("sigmf-");
    if (!timed)
        job.header.gaps.clear();
    if (!timed && extension != "wav" && header.centerHz.value_or(0) != 0 && !job.complex())
        job.warnings.push_back(fmt::format("A .{} file has no frequency offset, so its frequencies will read "
                                           "{:.12g} Hz lower. WAV, SigMF and CSV keep it.",
                                           extension, *header.centerHz));
    const auto startsApart = [&](const SignalColumn& one, const SignalColumn& other) {
        return one.start && other.start &&
               std::abs(one.start->after(*other.start)) * header.rateHz.value_or(0) > 1e-3;
    };
    if (std::ranges::adjacent_find(header.channels, startsApart) != header.channels.end())
        job.warnings.emplace_back("The channels start at different times. Their samples are written side by "
                                  "side, and only Sidelobe reads each one's start from WAV, SigMF and CSV.");
    if (extension == "wav")
        writeWav(job);
    else if (extension.starts_with("sigmf-"))
        writeSigmf(job);
    else if (extension == "npy")
        writeNpy(job);
    else if (extension == "csv")
        writeCsv(job);
    else
        writeRaw(job, *std::ranges::find(rawFormats, extension, &RawFormat::extension));
    return job.warnings;
}

} // namespace sidelobe
