#include "core/base/text.h"
#include "core/io/radio/sigmf.h"
#include "core/io/readers.h"
#include "core/io/support/archive.h"

#include <algorithm>

namespace sidelobe::io {
namespace {

constexpr std::string_view metadataEnding = ".sigmf-meta";

/// macOS adds a member named ._NAME for each file's attributes.
bool isWanted(std::string_view name) {
    return !name.substr(name.rfind('/') + 1).starts_with("._");
}

} // namespace

bool isSigmfArchive(const Input& input) {
    const bool tar = input.head.size() >= 262 && input.head.compare(257, 5, "ustar") == 0;
    const std::string inner = lowerCase(toUtf8(input.path.stem().extension()));
    return tar || input.extension == "sigmf" ||
           (inner == ".sigmf" &&
            (input.extension == "gz" || input.extension == "xz" || input.extension == "zip"));
}

Recording readSigmfArchive(Input& input) {
    Recording all;
    const std::vector<Member> members = unpackArchive(input, isWanted, all.warnings);
    const auto isMetadata = [](const Member& member) { return member.name.ends_with(metadataEnding); };
    const auto recordingCount = std::ranges::count_if(members, isMetadata);
    if (recordingCount == 0)
        throw input.error("is an archive with no .sigmf-meta file in it{}.",
                          all.warnings.empty() ? ""
                                               : ", as far as it can be read: it is cut short or damaged");
    input.checkChannelCount(recordingCount);
    for (const Member& metadata : members) {
        if (!isMetadata(metadata))
            continue;
        const std::string stem = metadata.name.substr(0, metadata.name.size() - metadataEnding.size());
        const size_t folderLength = stem.rfind('/') + 1;
        Recording one = describeSigmf(input, metadata.content, [&](const std::string& name) {
            const std::string wanted =
                name.empty() ? stem + ".sigmf-data" : stem.substr(0, folderLength) + name;
            const auto data = std::ranges::find(members, wanted, &Member::name);
            if (data == members.end())
                throw input.error("lacks the samples, {}.", wanted);
            return data->content;
        });
        if (all.format.empty()) {
            all.format = one.format + ", in an archive";
            all.annotations = std::move(one.annotations);
            all.scalars = recordingCount == 1 ? one.scalars : std::vector<Scalar>();
            // One recording's author or place must not be passed on with the samples of another.
            all.otherMetadata = recordingCount == 1 ? one.otherMetadata : "";
        }
        for (Channel& channel : one.channels) {
            if (recordingCount > 1)
                channel.name = stem.substr(folderLength) + "/" + channel.name;
            all.channels.push_back(std::move(channel));
        }
        input.checkChannelCount(std::ssize(all.channels));
        all.warnings.insert(all.warnings.end(), one.warnings.begin(), one.warnings.end());
    }
    if (recordingCount > 1 && !all.annotations.empty())
        all.notes.emplace_back("The annotations are those of the archive's first recording.");
    return all;
}

} // namespace sidelobe::io
