#include "core/compute/opening.h"

#include <map>
#include <mutex>

namespace sidelobe {
namespace {

struct Borrowed : std::default_delete<const InputFile> {
    int64_t opening = 0;
};

} // namespace

int64_t openingOf(const std::shared_ptr<const InputFile>& file) {
    if (const auto* borrowed = std::get_deleter<Borrowed>(file))
        return borrowed->opening;
    static std::mutex mutex;
    static std::map<std::weak_ptr<const InputFile>, int64_t, std::owner_less<>> numbers;
    static uint32_t count = 0;
    const std::scoped_lock lock(mutex);
    if (const auto known = numbers.find(file); known != numbers.end())
        return known->second;
    std::erase_if(numbers, [](const auto& entry) { return entry.first.expired(); });
    return numbers[file] = int64_t(uint64_t(file->lend().process) << 32 | ++count);
}

std::shared_ptr<const InputFile> borrowFile(const Path& path, LentFile lent, int64_t opening) {
    return {new InputFile(path, lent), Borrowed{{}, opening}};
}

} // namespace sidelobe
