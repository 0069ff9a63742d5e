#include "core/base/platform/background_flush.h"

namespace sidelobe {

void BackgroundFlush::keepUp(OutputFile& file) {
    constexpr int64_t worthwhileBytes = 8 << 20;
    if (file.size() < flushedBytes_ + worthwhileBytes ||
        (flushing_.valid() && flushing_.wait_for(std::chrono::seconds(0)) != std::future_status::ready))
        return;
    finish();
    flushedBytes_ = file.size();
    flushing_ = std::async(std::launch::async, &OutputFile::flush, &file);
}

void BackgroundFlush::finish() {
    if (flushing_.valid())
        flushing_.get();
}

} // namespace sidelobe
