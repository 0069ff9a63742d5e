// The powers and cross products of the frames of the caller's arrays.

#include "app/capi/arrays.h"
#include "app/capi/call.h"
#include "app/capi/library.h"
#include "app/capi/options.h"
#include "core/compute/job_list.h"
#include "core/compute/products_job.h"
#include "core/spectra/settings.h"

#include <cmath>

namespace sidelobe::capi {
namespace {

struct PowersJob {
    std::variant<FramesJob, ProductsJob> job;
    FramesLayout::Range numbers;
    FramesLayout::Range frameCounts; ///< of each column of the numbers
    int64_t framesPerColumn = 0;
};

struct CallersFrames {
    Weights window;
    int64_t hop = 1;
    bool removeMean = false;
    Precision precision = Precision::Single;

    FrameGrid gridFor(int64_t samples) const {
        require(samples >= std::ssize(window), "An array is shorter than the window.");
        return {.hop = hop, .count = (samples - std::ssize(window)) / hop + 1};
    }
};

PowersJob powersOf(const SampleSource& source, const CallersFrames& choice, bool ofEachFrame) {
    FramesJob job{source, choice.window, choice.gridFor(source.sampleCount()), choice.removeMean,
                  choice.precision};
    const int64_t frames = job.grid.count;
    const int64_t columns = ofEachFrame ? frames : 1;
    job.outputs.push_back({Pool::Mean, evenEdges(0, frames, columns), job.everyBin()});
    validate(job);
    const FramesLayout layout(job);
    return {std::move(job), layout.values[0], layout.frameCounts[0], frames / columns};
}

PowersJob productsOf(const SampleSource& x, const SampleSource& y, const CallersFrames& choice) {
    require(x.sampleCount() == y.sampleCount(), "The two arrays of a cross product must be of one length.");
    const ProductsJob job{
        {x, y}, false, choice.window, choice.gridFor(x.sampleCount()), choice.removeMean, choice.precision};
    validate(job);
    const size_t countAt = ProductsLayout(job).frameCount(0);
    return {job, {0, countAt}, {countAt, 1}, job.grid.count};
}

/// Does them in one reading, and returns the end of what it wrote.
double* runTogether(Backend& backend, std::span<const PowersJob> works, double* out, JobReport& report) {
    std::vector<Values> results;
    std::vector<ListedJob> jobs;
    results.reserve(works.size());
    for (const PowersJob& work : works) {
        jobs.push_back(std::visit([](const auto& job) { return ListedJob{&job}; }, work.job));
        jobs.back().out = results.emplace_back(resultSizeOf(jobs.back()));
    }
    report.add(sumOf(backend.together(jobs, threadsControl())));
    for (size_t index = 0; const PowersJob& work : works) {
        const std::span<const double> result = jobs[index++].out;
        const size_t width = work.numbers.size / work.frameCounts.size;
        for (size_t column = 0; column < work.frameCounts.size; ++column)
            out = work.frameCounts.of(result)[column] == double(work.framesPerColumn)
                      ? std::copy_n(&work.numbers.of(result)[column * width], width, out)
                      : std::fill_n(out, width, NAN);
    }
    return out;
}

} // namespace
} // namespace sidelobe::capi

using namespace sidelobe;
using namespace sidelobe::capi;

int sidelobe_powers(const sidelobe_array* arrays, int array_count, const double* window, int64_t size,
                    int64_t hop, const char* options, double* out, int64_t capacity, int backend) {
    return guardedCall([&](JobReport& report) {
        requirePointer(window, "window");
        requirePointer(out, "out");
        require(size >= 1 && size <= maxFftSize, "The window's `size` must be from 1 to 2^27.");
        require(hop >= 1, "`hop` must be at least 1.");
        require(std::all_of(window, window + size, [](double weight) { return std::isfinite(weight); }),
                "The window holds NaN or infinity.");
        const Given given = readOptions(options,
                                        settingParameters({"detrend", "precision"}) +
                                            ParameterList{{"result", "KIND", "", {"mean", "each", "cross"}}},
                                        "sidelobe_powers");
        const AnalysisSettings settings = settingsFrom(given);
        const CallersFrames choice{std::vector(window, window + size), hop, settings.removeMean,
                                   settings.precision};
        const std::vector<Channel> channels = channelsOf(readStructs(arrays, array_count, "arrays"));
        const bool cross = given.text("result") == "cross";
        require(!cross || array_count % 2 == 0, "Cross products take the arrays in twos.");

        std::vector<PowersJob> works;
        size_t numbers = 0;
        for (size_t index = 0; index < channels.size(); index += cross ? 2 : 1) {
            const SampleSource& source = channels[index].source;
            works.push_back(cross ? productsOf(source, channels[index + 1].source, choice)
                                  : powersOf(source, choice, given.text("result") == "each"));
            numbers += works.back().numbers.size;
        }
        requireCapacity(capacity, int64_t(numbers), "doubles");
        const std::shared_ptr<Backend> chosen = backendFor(backend);
        // Each job of a list holds a few frames' worth of memory.
        const auto step = size_t(std::clamp<int64_t>((1 << 21) / size, 1, 256));
        for (size_t first = 0; first < works.size(); first += step)
            out = runTogether(*chosen, std::span(works).subspan(first, std::min(step, works.size() - first)),
                              out, report);
    });
}
