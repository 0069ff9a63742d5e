#include "core/base/platform/standard_input.h"
#include "core/live/sources/kinds.h"

#include <cstring>

namespace sidelobe {
namespace {

class PipeSource final : public Source {
public:
    explicit PipeSource(const SourceWishes& wishes) {
        if (!wishes.type || !wishes.rateHz)
            throw Error(ErrorKind::Usage,
                        "Say what standard input holds, such as --format ci16 --rate 2.4M.");
        if (input_.isTerminal())
            throw Error(ErrorKind::Usage, "Standard input is the keyboard. Pipe the samples into it.");
        format = {wishes.type->encoding.type, wishes.type->complex, wishes.channels.value_or(1),
                  *wishes.rateHz, wishes.centerHz};
    }

    void run(SampleQueue& queue, const std::stop_token& stop) override {
        std::vector<std::byte> block(256 << 10);
        size_t filled = 0;
        while (!stop.stop_requested()) {
            const size_t count = input_.read(std::span(block).subspan(filled));
            if (count == 0)
                break;
            filled += count;
            const size_t whole = filled - filled % size_t(format.frameBytes());
            queue.putWaiting(std::span(block).first(whole));
            filled -= whole;
            std::memmove(block.data(), block.data() + whole, filled);
        }
        if (filled > 0)
            queue.warn(
                "The last bytes were not a whole sample, and were left out. The stream was cut short, or "
                "--format or --channels is wrong.");
    }

private:
    StandardInput input_;
};

} // namespace

std::unique_ptr<Source> openPipe(const SourceWishes& wishes) {
    return std::make_unique<PipeSource>(wishes);
}

} // namespace sidelobe
