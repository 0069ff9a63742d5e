#include "gpu/cuda/samples.h"

#include "core/base/stopwatch.h"
#include "gpu/cuda/recipe_feed.h"

#include <algorithm>

namespace sidelobe::gpu {
namespace {

/// A source whose numbers on the device are its values, as doubles.
SampleSource asValues(const SampleSource& source) {
    if (source.recipe && source.zero == 0 && source.gain == 1)
        return source;
    return recipeSource({copyStep(source.complex), {source}}, source.complex, source.sampleCount());
}

} // namespace

Report computeSamples(Device& device, const SamplesJob& job, std::span<double> out, const Control& control) {
    const Stopwatch watch;
    Report report{.backend = "gpu", .samples = job.count};
    const SampleSource source = job.summarise ? job.source : asValues(job.source);
    std::vector<double> summaries(job.summarise ? summaryBlocks * summary::Fields : 0);
    for (size_t at = 0; at < summaries.size(); at += summary::Fields)
        summary::clear(&summaries[at]);

    device.uploader.takeTotals(); // of an earlier job that failed
    RecipeFeed feed(device, source, job.precision, 1, job.count, control);
    double* deviceSummaries = nullptr;
    const auto carve = [&](Carver carver) {
        feed.carve(carver);
        deviceSummaries = carver.take<double>(summaries.size());
        return carver.size();
    };
    carve(Carver(device.memory.scratch(carve(Carver()))));
    feed.prepare();
    report.path = feed.path();
    device.stream.copy(deviceSummaries, summaries);
    report.timing.plan = watch.seconds();

    DeviceTimer computing;
    DeviceTimer downloading;
    for (int64_t done = 0; done < job.count; done += feed.chunkSamples()) {
        const Chunk chunk{job.first + done, job.first + std::min(job.count, done + feed.chunkSamples())};
        control.advance(double(done) / double(job.count));
        feed.await({}, control, double(done) / double(job.count));
        computing.start(device.stream);
        const Samples samples = feed.samples({}, chunk);
        if (job.summarise)
            device.kernels.launch("summarise", summaryBlocks, 256, device.stream,
                                  SummaryWork{samples, chunk.firstSample, chunk.endSample, deviceSummaries});
        computing.stop(device.stream);
        if (job.summarise)
            continue;
        downloading.start(device.stream);
        device.stream.copy(&out[done * source.parts()], samples.data,
                           (chunk.endSample - chunk.firstSample) * source.sampleBytes());
        downloading.stop(device.stream);
    }
    device.stream.copy(summaries.data(), deviceSummaries, summaries.size() * sizeof(double));
    device.stream.wait();
    if (job.summarise)
        summary::clear(out.data());
    for (size_t at = 0; at < summaries.size(); at += summary::Fields)
        summary::join(out.data(), &summaries[at]);

    report.timing.compute = computing.take();
    report.timing.download = downloading.take();
    addUploads(device.uploader.takeTotals(), report);
    report.timing.total = watch.seconds();
    return report;
}

} // namespace sidelobe::gpu
