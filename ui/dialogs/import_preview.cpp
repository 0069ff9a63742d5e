#include "ui/dialogs/import_preview.h"

#include "core/signal/block_reader.h"
#include "core/spectra/labels.h"
#include "core/spectra/large_offset.h"
#include "core/view/trace.h"
#include "ui/format.h"

#include <QStringDecoder>
#include <QStringList>

namespace sidelobe::ui {
namespace {

constexpr int headBytes = 4096;
constexpr int hexBytes = 512;
constexpr int hexRowBytes = 16;
constexpr int64_t drawnSamples = 400;
constexpr int64_t analysedSamples = 1 << 18;

QString hexDump(const QByteArray& bytes) {
    QStringList lines;
    for (qsizetype offset = 0; offset < bytes.size(); offset += hexRowBytes) {
        const QByteArray row = bytes.mid(offset, hexRowBytes);
        QString letters;
        for (const char byte : row)
            letters += byte >= ' ' && byte <= '~' ? QChar(byte) : QChar(0xb7);
        lines.append(QString::number(offset) + '\t' + row.toHex('\t') + "\t\t" + letters);
    }
    return lines.join('\n');
}

void readHead(const Path& path, ImportPreview& preview) {
    QByteArray bytes(headBytes, 0);
    const std::span<char> room(bytes.data(), bytes.size());
    bytes.resize(qsizetype(InputFile(path).readSome(0, std::as_writable_bytes(room))));
    const QString text =
        QStringDecoder(QStringConverter::encodingForData(bytes).value_or(QStringConverter::Utf8))(bytes);
    const auto isOdd = [](QChar letter) {
        return letter == QChar::ReplacementCharacter || (letter.unicode() < ' ' && !letter.isSpace());
    };
    // A few labels in another encoding do not make a file binary.
    preview.textual = std::ranges::count_if(text, isOdd) * 20 < text.size();
    preview.head = preview.textual ? text : hexDump(bytes.left(hexBytes));
}

void readSamples(const Channel& channel, ImportPreview& preview) {
    const int parts = channel.source.parts();
    const int64_t count = std::min(channel.sampleCount(), drawnSamples);
    std::vector<double> values(count * parts);
    BlockReader(channel.source).readValues(0, values);
    preview.samples.x = {"Time", timeUnit(channel)};
    preview.samples.y = {"Value", channel.unit};
    for (int part = 0; part < parts; ++part) {
        PlotTrace trace{.name = parts == 1 ? "" : std::string(1, "IQ"[part]), .colour = part};
        for (int64_t index = 0; index < count; ++index) {
            trace.x.push_back(double(index) / channel.rateOrOne());
            trace.y.push_back(values[index * parts + part]);
        }
        preview.samples.traces.push_back(std::move(trace));
    }
}

void analyse(const Channel& channel, Backend& backend, const Control& control, ImportPreview& preview) {
    const SampleRange range{0, std::min(channel.sampleCount(), analysedSamples)};
    const Spectrum spectrum =
        computeCleanSpectrum(backend, channel, range, {.size = 1024, .scale = Scale::Power}, control);
    const LevelReference reference = levelReference(channel, spectrum.scale, spectrum.resolution.rbwHz);
    preview.spectrum.x = {"Frequency", frequencyUnit(channel)};
    preview.spectrum.y = {"Level", reference.unit};
    preview.spectrum.traces = {plotTraceOf(traceOf({}, spectrum, reference))};
    if (spectrum.skippedFrames > 0)
        preview.problem = "Some samples are missing, NaN or infinite.";
}

} // namespace

ImportPreview makeImportPreview(const Path& path, const OpenOptions& options, int channel, Backend& backend,
                                const Control& control) {
    ImportPreview preview;
    try {
        readHead(path, preview);
        preview.recording = previewRecording(path, options, control);
        const std::vector<Channel>& channels = preview.recording->channels;
        preview.channel = channel >= 0 && channel < std::ssize(channels) ? channel : 0;
        readSamples(channels[preview.channel], preview);
        analyse(channels[preview.channel], backend, {control.stop}, preview);
    } catch (const NeedsOptions& unclear) {
        preview.problem = unclear.what();
        preview.neededOption = toQString(unclear.option());
    } catch (const Error& error) {
        preview.problem = error.what();
    }
    return preview;
}

} // namespace sidelobe::ui
