// Times analyses of 64 interleaved 16-bit channels, beside the spectrum of the same bytes as one channel.
// Usage: bench_channels FILE cpu|gpu. Prints JSON; each time is the best of several runs, in seconds.

#include "core/analyses/run.h"
#include "core/base/stopwatch.h"
#include "core/engine/engine.h"

#include <fmt/core.h>

#include <numeric>

using namespace sidelobe;

namespace {

std::vector<Channel> channelsOf(const Path& path, int count) {
    const auto samples = int64_t(std::filesystem::file_size(path) / 2 / count);
    std::vector<Channel> channels;
    channels.reserve(count);
    for (int index = 0; index < count; ++index)
        channels.push_back(
            {.name = std::to_string(index),
             .source = interleavedSource(path, {NumberType::I16}, false, 0, samples, index, count),
             .rateHz = 51200});
    return channels;
}

Json bestOf(const std::function<void()>& prepare, const std::function<std::vector<Result>()>& work) {
    Json best;
    double least = HUGE_VAL;
    for (int turn = 0; turn < 5; ++turn) {
        prepare();
        const Stopwatch watch;
        const std::vector<Result> results = work();
        if (const double seconds = watch.seconds(); seconds < least) {
            least = seconds;
            best = Json::object({{"seconds", seconds}});
            for (const TimingField& field : timingFields)
                best.set(field.name, reportOf(results).timing.*field.seconds);
        }
    }
    return best;
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 3)
        return 2;
    const Path path = pathFromUtf8(argv[1]);
    const bool onGpu = std::string(argv[2]) == "gpu";
    Engine engine;
    Backend& backend = engine.backend(onGpu ? BackendChoice::Gpu : BackendChoice::Cpu);
    Json times = Json::object({});
    const auto time = [&](const std::string& name, int count, const Request& request) {
        const std::vector<Channel> channels = channelsOf(path, count);
        Scope scope{.file = path, .channels = channels};
        scope.chosen.resize(count);
        std::iota(scope.chosen.begin(), scope.chosen.end(), 0);
        const auto work = [&] { return run(backend, scope, request, {}); };
        times.set(name, bestOf([&] { engine.forgetResident(); }, work));
        if (onGpu)
            times.set(name + ", resident", bestOf([] {}, work));
    };
    time("one channel", 1, {"spectrum", {{"size", "4096"}}});
    time("64 spectra", 64, {"spectrum", {{"size", "4096"}}});
    time("one channel, double", 1, {"spectrum", {{"size", "4096"}, {"precision", "double"}}});
    time("63 outputs", 64, {"cross", {{"size", "4096"}, {"output", "all"}, {"precision", "single"}}});
    time("63 outputs, double", 64, {"cross", {{"size", "4096"}, {"output", "all"}, {"precision", "double"}}});
    time("matrix", 64, {"cross", {{"size", "1024"}, {"result", "matrix"}, {"precision", "single"}}});
    time("matrix, double", 64, {"cross", {{"size", "1024"}, {"result", "matrix"}, {"precision", "double"}}});
    fmt::print("{}\n", times.dump());
}
