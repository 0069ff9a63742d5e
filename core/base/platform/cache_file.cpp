#include "core/base/platform/cache_file.h"

#include "core/base/platform/system.h"
#include "core/base/platform/unfinished.h"

#include <algorithm>
#include <fstream>

namespace sidelobe {
namespace {

namespace fs = std::filesystem;

struct Conversion {
    fs::file_time_type used;
    int64_t bytes;
    Path path;
};

std::vector<Conversion> conversionsIn(const Path& folder) {
    std::vector<Conversion> found;
    std::error_code failure;
    for (fs::directory_iterator file(folder, failure); file != fs::directory_iterator();
         file.increment(failure)) {
        std::error_code gone;
        const Conversion one{file->last_write_time(gone), int64_t(file->file_size(gone)), file->path()};
        if (!gone && one.path.extension() == conversionExtension)
            found.push_back(one);
    }
    return found;
}

Path prepared(CachePlace place) {
    Path root = cacheFolderAt(place);
    // A folder that the user has chosen may have other uses, and keeps its permissions.
    std::error_code unknown;
    if (place == CachePlace::Temporary || !environmentVariable("SIDELOBE_CACHE_DIR") ||
        !fs::exists(root, unknown))
        makePrivateFolder(root);
    return root;
}

std::unique_ptr<OutputFile> createAt(CachePlace place, const std::string& folder, const std::string& name) {
    const Path root = prepared(place);
    makePrivateFolder(root / folder);
    return std::make_unique<OutputFile>(root / folder / name, Audience::Private, [root](int64_t bytes) {
        return evictConversions(root / conversionsName, bytes) > 0;
    });
}

} // namespace

std::string readCacheFile(const std::string& name) {
    std::string text;
    std::ifstream file(cacheFolder() / name, std::ios::binary);
    std::getline(file, text, '\0');
    return text;
}

bool writeCacheFile(const std::string& name, const std::string& text) {
    try {
        OutputFile file(prepared(CachePlace::Usual) / name, Audience::Private);
        file.write(text);
        file.commit();
        return true;
    } catch (const std::runtime_error&) {
        return false;
    }
}

Path cacheFolderAt(CachePlace place) {
    return absolutePath(place == CachePlace::Usual ? cacheFolder() : temporaryCacheFolder());
}

std::unique_ptr<OutputFile> createCacheFile(const std::string& folder, const std::string& name,
                                            CachePlace first) {
    try {
        return createAt(first, folder, name);
    } catch (const Error& usual) {
        if (first == CachePlace::Temporary)
            throw;
        try {
            return createAt(CachePlace::Temporary, folder, name);
        } catch (const Error& temporary) {
            throw Error(ErrorKind::InputOutput, std::string(usual.what()) + "; " + temporary.what());
        }
    }
}

int64_t conversionBytes(const Path& folder) {
    int64_t total = 0;
    for (const Conversion& conversion : conversionsIn(folder))
        total += conversion.bytes;
    return total;
}

int64_t evictConversions(const Path& folder, int64_t bytes) {
    std::vector<Conversion> conversions = conversionsIn(folder);
    std::ranges::sort(conversions, {}, &Conversion::used);
    int64_t freed = 0;
    for (const Conversion& conversion : conversions)
        if (freed < bytes && removeUnlessInUse(conversion.path))
            freed += conversion.bytes;
    return freed;
}

} // namespace sidelobe
