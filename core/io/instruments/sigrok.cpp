#include "core/base/text.h"
#include "core/io/readers.h"
#include "core/io/support/archive.h"
#include "core/io/support/columns.h"
#include "core/io/support/limits.h"
#include "core/io/support/scalars.h"
#include "core/io/text/written_rate.h"

#include <algorithm>
#include <charconv>

// Follows sigrok's session format, srzip: a ZIP archive with a text of metadata and numbered chunks of
// samples.

namespace sidelobe::io {
namespace {

/// The number that follows `prefix` and ends the text.
std::optional<int64_t> numberAfter(std::string_view prefix, std::string_view text) {
    int64_t number = 0;
    const char* const end = text.data() + text.size();
    if (!text.starts_with(prefix) || text.size() == prefix.size())
        return std::nullopt;
    const auto result = std::from_chars(end - text.size() + prefix.size(), end, number);
    return result.ptr == end && result.ec == std::errc() && number >= 0 ? std::optional(number)
                                                                        : std::nullopt;
}

struct Session {
    std::map<std::string, std::string> settings;
    std::map<int64_t, std::string> probes; ///< the names, by their numbers from 1
    std::map<int64_t, std::string> analogues;
    /// By the name that they share, and then by their own numbers.
    std::map<std::string, std::map<int64_t, FileRange>> chunks;
};

void readMetadata(const FileRange& range, Session& session, Recording& recording) {
    const std::string text =
        bytesAt(InputFile(range.path), range.offset, std::min(range.bytes, limits::lineBytes));
    for (const std::string_view line : linesOf(text)) {
        if (line == "[device 2]") {
            recording.warnings.emplace_back("The session has several devices, and only the first was read.");
            return;
        }
        const size_t mark = line.find('=');
        if (mark == std::string_view::npos)
            continue;
        const std::string key(trimmed(line.substr(0, mark)));
        const std::string value(trimmed(line.substr(mark + 1)));
        if (const auto probe = numberAfter("probe", key))
            session.probes[*probe] = value;
        else if (const auto analogue = numberAfter("analog", key))
            session.analogues[*analogue] = value;
        else
            session.settings[key] = value;
    }
}

/// Up to the first that is lost, since the time of those after it is not known.
std::vector<FileRange> chunksNamed(Session& session, const std::string& name, Recording& recording) {
    std::vector<FileRange> inOrder;
    for (const auto& [number, range] : session.chunks[name]) {
        if (number != std::ssize(inOrder) + 1) {
            recording.warnings.push_back(fmt::format("Chunk {} of {} is missing. Those before it were read.",
                                                     inOrder.size() + 1, name));
            break;
        }
        inOrder.push_back(range);
    }
    return inOrder;
}

/// Hands over the chunks as one run of whole units.
void forEachUnits(const Input& input, const std::vector<FileRange>& chunks, size_t unitBytes,
                  int64_t batchBytes, const std::function<void(std::string_view)>& use) {
    std::string pending;
    const auto handOver = [&] {
        const size_t whole = pending.size() - pending.size() % unitBytes;
        use(std::string_view(pending).substr(0, whole));
        pending.erase(0, whole);
    };
    for (const FileRange& chunk : chunks) {
        const InputFile file(chunk.path);
        for (int64_t done = 0; done < chunk.bytes; done += batchBytes) {
            input.control.throwIfStopped();
            pending += bytesAt(file, chunk.offset + done, std::min(batchBytes, chunk.bytes - done));
            if (std::ssize(pending) >= batchBytes)
                handOver();
        }
    }
    handOver();
}

SampleSource analogueSource(Input& input, const std::vector<FileRange>& chunks) {
    SampleSource source{.path = chunks[0].path, .encoding = {NumberType::F32}, .strideBytes = 4};
    const auto isPlain = [&](const FileRange& chunk) {
        return chunk.path == source.path && chunk.bytes % 4 == 0;
    };
    if (std::ranges::all_of(chunks, isPlain)) {
        for (const FileRange& chunk : chunks)
            source.extents.push_back({chunk.offset, chunk.bytes / 4});
        return source;
    }
    ColumnWriter writer(input);
    source = writer.start(source.encoding);
    forEachUnits(input, chunks, 4, batchBytesFor(1),
                 [&](std::string_view units) { writer.add(source, std::as_bytes(std::span(units))); });
    writer.flush();
    return source;
}

/// Each probe has a bit in each unit, and becomes a channel of 0 and 1.
void addLogic(Input& input, Session& session, Recording& recording) {
    const std::vector<FileRange> chunks = chunksNamed(session, session.settings["capturefile"], recording);
    if (chunks.empty() || session.probes.empty())
        return;
    const int64_t unitBytes = numberAfter("", session.settings["unitsize"]).value_or(0);
    if (unitBytes < 1 || unitBytes > limits::channels / 8)
        throw input.error("is damaged: its logic samples have \"{}\" bytes each.",
                          session.settings["unitsize"]);
    std::erase_if(session.probes,
                  [&](const auto& probe) { return probe.first < 1 || probe.first > 8 * unitBytes; });
    int64_t bytes = 0;
    for (const FileRange& chunk : chunks)
        bytes += chunk.bytes;
    input.cache.expect(double(bytes) / double(unitBytes) * double(session.probes.size()));

    ColumnWriter writer(input);
    const size_t first = recording.channels.size();
    for (const auto& [number, name] : session.probes)
        recording.channels.push_back({name, "", writer.start({NumberType::U8})});
    forEachUnits(input, chunks, size_t(unitBytes), batchBytesFor(session.probes.size()),
                 [&](std::string_view units) {
                     size_t index = first;
                     for (const auto& [number, name] : session.probes) {
                         std::vector<std::byte> bits = fieldOfEach(units, unitBytes, (number - 1) / 8, 1);
                         for (std::byte& bit : bits)
                             bit = bit >> (number - 1) % 8 & std::byte(1);
                         writer.add(recording.channels[index++].source, bits);
                     }
                 });
    writer.flush();
}

} // namespace

bool isSigrok(const Input& input) {
    const std::string_view first = firstMemberName(input);
    return !first.empty() && (input.extension == "sr" || first == "version");
}

Recording readSigrok(Input& input) {
    Recording recording{.format = "sigrok session"};
    Session session;
    const auto isWanted = [](std::string_view name) {
        return name == "metadata" || name.starts_with("logic-") || name.starts_with("analog-");
    };
    for (const Member& member : unpackArchive(input, isWanted, recording.warnings)) {
        const size_t dash = member.name.rfind('-');
        if (member.name == "metadata")
            readMetadata(member.content, session, recording);
        else if (std::ranges::count(member.name, '-') == (member.name.starts_with("logic") ? 1 : 2))
            session.chunks[member.name][1] = member.content; // a lone chunk needs no number
        else if (dash != std::string::npos)
            session
                .chunks[member.name.substr(0, dash)][numberAfter("-", member.name.substr(dash)).value_or(0)] =
                member.content;
    }
    if (session.settings.empty())
        throw input.error("is a ZIP archive without the metadata of a sigrok session.");
    input.checkChannelCount(std::ssize(session.analogues) + std::ssize(session.probes));
    for (const auto& [number, name] : session.analogues)
        if (const auto chunks = chunksNamed(session, fmt::format("analog-1-{}", number), recording);
            !chunks.empty())
            recording.channels.push_back({name, "", analogueSource(input, chunks)});
        else
            recording.warnings.push_back(fmt::format("The session has no samples of \"{}\".", name));
    addLogic(input, session, recording);
    const auto rate = readWrittenRate("samplerate", session.settings["samplerate"], "", '.');
    for (Channel& channel : recording.channels)
        channel.rateHz = rate ? std::optional(rate->rate.hz) : std::nullopt;
    addScalar(recording, "sigrok version", session.settings["sigrok version"]);
    return recording;
}

} // namespace sidelobe::io
