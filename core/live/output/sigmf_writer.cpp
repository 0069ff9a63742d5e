#include "core/live/output/sigmf_writer.h"

#include "core/base/platform/unfinished.h"
#include "core/io/description.h"
#include "core/io/export/output_path.h"
#include "core/io/export/signal_headers.h"
#include "core/io/time/clock.h"

namespace sidelobe {

bool isSigmfName(const Path& path) {
    return extensionOf(path).starts_with("sigmf-");
}

SigmfWriter::SigmfWriter(const Path& path, const StreamFormat& format, const StartTime& start,
                         const std::vector<Annotation>& annotations)
    : RecordingWriter(filesWrittenFor(path)[0], format, start), metadataPath_(filesWrittenFor(path)[1]) {
    header_.annotations = annotations;
    GrowingFile(metadataPath_).writeAt(0, metadata());
}

std::string SigmfWriter::metadata() const {
    if (firstKept_ == 0)
        return sigmfMetadata(header_);
    // To other programs, what was discarded is a header.
    SignalHeader kept = header_;
    for (SampleRange& gap : kept.gaps)
        gap = {gap.first - firstKept_, gap.end - firstKept_};
    for (SignalColumn& column : kept.channels)
        column.start = io::later(column.start, double(firstKept_) / format_.rateHz);
    const Json extension = Json::object({{"name", "sidelobe"}, {"version", "1.0.0"}, {"optional", true}});
    const Json capture = Json::object({{"core:global_index", firstKept_}});
    kept.otherMetadata =
        io::textOf(Json::object({{"global", Json::object({{"sidelobe:discarded", firstKept_},
                                                          {"core:extensions", std::vector{extension}}})},
                                 {"captures", std::vector{capture}}}));
    Json json = Json::parse(sigmfMetadata(kept, Dataset{.name = "data", .headerBytes = firstKeptByte_}));
    // Without a name in it, the pair can be renamed.
    Json global = json["global"];
    global.take("core:dataset");
    json.set("global", global);
    return json.dump();
}

void SigmfWriter::replaceMetadata() const {
    OutputFile file(metadataPath_);
    file.write(metadata());
    file.commitUnflushed();
}

void SigmfWriter::expect(std::span<const SampleRange> gaps) {
    // Each takes a capture, and the metadata must stay small enough to be rewritten and opened.
    constexpr size_t mostGaps = 100'000;
    if (header_.gaps.size() + gaps.size() > mostGaps)
        throw fileError(
            metadataPath_,
            "has 100000 gaps, which is the limit. The device keeps dropping samples, so lower its rate.");
    header_.gaps.insert(header_.gaps.end(), gaps.begin(), gaps.end());
    replaceMetadata();
}

void SigmfWriter::annotate(const std::vector<Annotation>& annotations) {
    header_.annotations = annotations;
    replaceMetadata();
}

void SigmfWriter::discardBefore(int64_t frame) {
    frame = std::min(frame, frames_ - 1);
    if (frame <= firstKept_)
        return;
    int64_t missing = 0;
    std::erase_if(header_.gaps, [&](const SampleRange& gap) {
        if (gap.first > frame)
            return false;
        frame = std::max(frame, gap.end);
        missing += gap.count();
        return true;
    });
    firstKeptByte_ += (frame - firstKept_ - missing) * format_.frameBytes();
    firstKept_ = frame;
    replaceMetadata();
    unfreed_.push_back({firstKeptByte_, {}});
}

void SigmfWriter::freeDiscarded(double afterSeconds) {
    int64_t endByte = 0;
    for (; !unfreed_.empty() && unfreed_.front().since.seconds() >= afterSeconds; unfreed_.pop_front())
        endByte = unfreed_.front().endByte;
    if (endByte > 0)
        data_.freeFirst(endByte);
}

void checkCanDiscard(const Path& path) {
    const Path trial = path.parent_path() / unfinishedName();
    const bool frees = GrowingFile(trial).freeFirst(1);
    std::error_code ignored;
    std::filesystem::remove(trial, ignored);
    if (!frees)
        throw fileError(path, "is on a file system that cannot free the start of a file, so old samples "
                              "cannot be discarded. Choose another disk.");
}

} // namespace sidelobe
