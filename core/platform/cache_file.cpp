#include "core/platform/cache_file.h"

#include "core/platform/file.h"
#include "core/platform/system.h"

#include <fstream>

namespace sidelobe {

std::string readCacheFile(const std::string& name) {
    std::string text;
    std::ifstream file(cacheFolder() / name, std::ios::binary);
    std::getline(file, text, '\0');
    return text;
}

bool writeCacheFile(const std::string& name, const std::string& text) {
    try {
        std::filesystem::create_directories(cacheFolder());
        OutputFile file(cacheFolder() / name);
        file.write(text);
        file.commit();
        return true;
    } catch (const std::runtime_error&) {
        return false;
    }
}

} // namespace sidelobe
