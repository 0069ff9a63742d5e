#include "core/io/open.h"

#include "core/base/text.h"
#include "core/io/calibration.h"
#include "core/io/isolation/isolation.h"
#include "core/io/readers.h"
#include "core/io/support/iq.h"
#include "core/io/support/memory.h"
#include "core/io/support/names.h"

#include <QString>

#include <algorithm>
#include <cmath>

namespace sidelobe {
namespace {

using namespace io;

struct Format {
    FileType type;
    bool (*recognises)(const Input&);
    Recording (*read)(Input&);
};

/// In the order in which they are tried. Raw samples can start with any bytes, so their names decide first.
/// A batch takes every file with one of these extensions, so those that other files have too are not listed.
const std::vector<Format>& formats() {
    static const std::vector<Format> table{
        {{"SigMF", {"sigmf-meta", "sigmf-data"}}, isSigmf, readSigmf},
        {{"Raw samples", rawExtensions()}, isRaw, readRaw},
        {{"COMTRADE", {"cff"}}, isComtrade, readComtrade},
        {{"WAV", {"wav", "wave", "bwf", "rf64", "w64"}}, isWav, readWav},
        {{"FLAC", {"flac"}}, isFlac, readFlac},
        {{"Other audio", {"aif", "aiff", "aifc", "ogg", "opus", "mp3", "caf", "au"}},
         isCodedAudio,
         readCodedAudio},
        {{"NI TDMS", {"tdms"}}, isTdms, readTdms},
        {{"NumPy", {"npy"}}, isNpy, readNpy},
        {{"SigMF", {"sigmf"}}, isSigmfArchive, readSigmfArchive},
        {{"Excel workbook", {"xlsx", "xlsm"}}, isWorkbook, readWorkbook},
        {{"sigrok session", {"sr"}}, isSigrok, readSigrok},
        {{"NumPy", {"npz"}}, isNpz, readNpz},
        {{"ASAM MDF", {"mf4", "mdf"}}, isMdf, readMdf},
        {{"EDF and BDF", {"edf", "bdf"}}, isEdf, readEdf},
        {{"Midas BLUE", {"blue"}}, isBlue, readBlue},
        {{"netCDF", {"nc", "cdf"}}, isNetcdf, readNetcdf},
        {{"HDF5", {"h5", "hdf5", "hdf", "he5", "nwb"}}, isHdf5, readHdf5},
        {{"MATLAB", {"mat"}}, isMatlab5, readMatlab5},
        {{"MATLAB", {}}, isMatlab4, readMatlab4},
        {{"Oscilloscope", {"isf"}}, isTektronixIsf, readTektronixIsf},
        {{"Oscilloscope", {"trc"}}, isLecroy, readLecroy},
        {{"Oscilloscope", {"bin"}}, isKeysightBin, readKeysightBin},
        {{"Oscilloscope", {"wfm"}}, isTektronixWfm, readTektronixWfm},
        {{"Oscilloscope", {}}, isRigolWfm, readRigolWfm},
        {{"Oscilloscope", {}}, isSiglentBin, readSiglentBin},
        {{"Universal file", {"uff", "unv"}}, isUff, readUff},
        {{"Text", {"csv", "tsv", "txt", "lvm", "dat", "log"}}, isText, readText},
    };
    return table;
}

using ReadFunction = decltype(Format::read);

ReadFunction readerFor(const Input& input) {
    if (!input.options.rawFormat.empty())
        return readRaw;
    for (const Format& format : formats()) {
        if (format.read == readText)
            refuseKnownFormat(input);
        if (format.recognises(input))
            return format.read;
    }
    std::string cause = "is not in a format that Sidelobe knows";
    for (const Format& format : formats())
        if (std::ranges::count(format.type.extensions, input.extension) > 0 && format.read != readRaw &&
            !isOneOf(input.extension, "bin dat log"))
            cause = fmt::format("does not start as a .{} file does, so it is damaged or of another kind",
                                input.extension);
    throw input.needs("format", cause + ". If it holds raw samples, give their type with --format.");
}

/// Valid UTF-8 on one line, whatever bytes the file held.
std::string cleanLabel(const std::string& label) {
    std::string clean = QString::fromStdString(label).toStdString();
    std::ranges::replace_if(
        clean, [](unsigned char letter) { return letter < ' ' || letter == 0x7f; }, ' ');
    return std::string(trimmed(clean));
}

/// A container may have the same to say of each of a thousand channels.
void tidyMessages(std::vector<std::string>& messages) {
    constexpr size_t mostShown = 20;
    std::vector<std::string> kept;
    for (const std::string& message : messages) {
        if (kept.size() == mostShown) {
            kept.emplace_back("More such messages were left out.");
            break;
        }
        if (std::string clean = cleanLabel(message); std::ranges::count(kept, clean) == 0)
            kept.push_back(std::move(clean));
    }
    messages = std::move(kept);
}

void tidyChannels(const Input& input, Recording& recording) {
    std::erase_if(recording.channels, [](const Channel& channel) { return channel.sampleCount() <= 0; });
    if (recording.channels.empty())
        throw input.error("holds no samples.{}{}", recording.warnings.empty() ? "" : " ",
                          recording.warnings.empty() ? "" : cleanLabel(recording.warnings.front()));
    input.checkChannelCount(std::ssize(recording.channels));
    // However its path is spelt, a file has one clock.
    std::error_code ignored;
    const std::string clock = toUtf8(std::filesystem::weakly_canonical(input.path, ignored)) +
                              std::to_string(input.file.stamp().number);
    int index = 0;
    for (Channel& channel : recording.channels) {
        channel.name = cleanLabel(channel.name);
        channel.unit = cleanLabel(channel.unit);
        if (channel.name.empty())
            channel.name = fmt::format("Channel {}", index);
        if (channel.rateHz && (!std::isnormal(*channel.rateHz) || *channel.rateHz < 0))
            channel.rateHz.reset();
        if (channel.centerHz && !std::isfinite(*channel.centerHz))
            channel.centerHz.reset();
        if (!std::isfinite(channel.source.gain) || !std::isfinite(channel.source.zero))
            throw input.error("is damaged: the scale of \"{}\" is not a number.", channel.name);
        if (input.options.keepRows)
            channel.start.reset();
        // Times that count from a trigger do not compare with dates.
        if (channel.start)
            channel.start->clock = clock + (channel.start->dated ? "\ndates" : "");
        std::erase_if(channel.source.extents, [](const Extent& extent) { return extent.sampleCount == 0; });
        ++index;
    }
    for (Scalar& scalar : recording.scalars)
        for (std::string* part : {&scalar.name, &scalar.text, &scalar.unit})
            *part = cleanLabel(*part);
    tidyMessages(recording.warnings);
    tidyMessages(recording.notes);
}

Recording readHereOrIsolated(Input& input, const OpenOptions& options) {
    try {
        return readAnyFormat(input);
    } catch (const NeedsIsolation&) {
        return readInIsolation(input, options);
    }
}

Recording convert(Input& input, const OpenOptions& options, CacheEntry& entry) {
    if (input.size == 0)
        throw input.error("is empty.");
    Recording recording = readHereOrIsolated(input, options);
    recording.files.insert(recording.files.begin(), absolutePath(input.path));
    tidyChannels(input, recording);
    if (input.options.iq.value_or(false))
        pairChannels(input, recording);
    input.files.checkUnchanged();
    entry.commit(recording);
    return recording;
}

Recording openAt(CachePlace place, const Path& path, const OpenOptions& options, const Control& control,
                 bool preview, Memory* memory = nullptr) {
    InputFiles files;
    // Such an entry may rest on the memory's files, so it serves no other opening.
    const std::string whose = memory != nullptr ? memory->name : "";
    CacheEntry entry(files, path, variantOf(options, preview) + whose, place);
    Input input(path, files, entry, options, control, preview);
    input.memory = memory;
    // Other formats are read whole, so they may as well share the cache entry of a real opening.
    if (preview && (input.size == 0 || readerFor(input) != readText))
        return openAt(place, path, options, control, false);
    std::optional<Recording> known = entry.load();
    Recording recording = known ? std::move(*known) : convert(input, options, entry);
    files.attachTo(recording);
    recording.path = input.path;
    applyMeaning(recording, options);
    return recording;
}

Recording openAnywhere(const Path& path, const OpenOptions& options, const Control& control, bool preview) {
    try {
        return openAt(CachePlace::Usual, path, options, control, preview);
    } catch (const DiskFull& usual) {
        try {
            return openAt(CachePlace::Temporary, path, options, control, preview);
        } catch (const DiskFull&) {
            throw usual;
        }
    }
}

} // namespace

void applyMeaning(Recording& recording, const OpenOptions& given) {
    const ReadOptions options = parseOptions(given);
    const auto hasCenter = [](const Channel& channel) { return channel.source.complex || channel.centerHz; };
    for (Channel& channel : recording.channels) {
        if (options.rateHz)
            channel.rateHz = options.rateHz;
        if (options.centerHz && hasCenter(channel))
            channel.centerHz = options.centerHz;
        channel.unit = options.unit.value_or(channel.unit);
        channel.unscaled &= !options.unit;
        applyGain(channel, options.gain);
    }
    if (options.rateHz)
        recording.notes.emplace_back("The sample rate was entered, not read from the file.");
    if (options.centerHz && std::ranges::none_of(recording.channels, hasCenter))
        recording.warnings.emplace_back(
            "--center was ignored, because no channel is complex. If two channels are I and Q, add --iq.");
    calibrate(recording, given);
}

Recording io::readAnyFormat(Input& input) {
    return readerFor(input)(input);
}

Recording openRecording(const Path& path, const OpenOptions& options, const Control& control) {
    return openAnywhere(path, options, control, false);
}

Recording io::openGrowing(const Path& path, const OpenOptions& options, Memory& memory,
                          const Control& control) {
    return openAt(CachePlace::Usual, path, options, control, false, &memory);
}

Recording previewRecording(const Path& path, const OpenOptions& options, const Control& control) {
    return openAnywhere(path, options, control, true);
}

std::vector<FileType> readableFileTypes() {
    std::vector<FileType> types;
    for (const Format& format : formats()) {
        const auto same = std::ranges::find(types, format.type.name, &FileType::name);
        if (same == types.end())
            types.push_back(format.type);
        else
            std::ranges::copy(format.type.extensions, std::back_inserter(same->extensions));
    }
    return types;
}

} // namespace sidelobe
