#include "tests/reference/wrong_backend.h"

#include "core/compute/products_job.h"

#include <algorithm>
#include <cmath>

namespace sidelobe::reference {
namespace {

template <class Real>
void spoil(const std::string& mistake, std::span<Real> values, int numbersPerBin) {
    if (mistake == "one-bin-off")
        std::rotate(values.begin(), values.begin() + numbersPerBin, values.end());
    if (mistake == "wrong-scale")
        for (Real& value : values)
            value *= Real(1.0002);
    if (mistake == "nan")
        values[values.size() / 3] = NAN;
}

} // namespace

JobReport WrongBackend::frames(const FramesJob& job, std::span<double> out, const Control& control) {
    FramesJob changed = job;
    if (mistake_ == "dropped-batch")
        --changed.outputs[0].columnEdges.back();
    JobReport report = right_.frames(changed, out, control);
    const FramesLayout layout(job);
    // The count claims the dropped frame, so that only the values give it away.
    if (mistake_ == "dropped-batch")
        ++layout.frameCounts[0].of(out).back();
    spoil(mistake_, layout.values[0].of(out), 1);
    return report;
}

JobReport WrongBackend::products(const ProductsJob& job, std::span<double> out, const Control& control) {
    ProductsJob changed = job;
    if (mistake_ == "dropped-batch" && job.grid.count > 1)
        --changed.grid.count;
    JobReport report = right_.products(changed, out, control);
    const ProductsLayout layout(job);
    for (size_t pair = 0; pair < layout.pairs; ++pair)
        out[layout.frameCount(pair)] += double(job.grid.count - changed.grid.count);
    spoil(mistake_, layout.plane(layout.pairs - 1, ProductsLayout::Real).of(out), 1);
    return report;
}

JobReport WrongBackend::samples(const SamplesJob& job, std::span<double> out, const Control& control) {
    JobReport report = right_.samples(job, out, control);
    if (mistake_ == "dropped-batch")
        std::ranges::fill(out.last(out.size() / 4), 0);
    spoil(mistake_, out, job.source.parts());
    return report;
}

JobReport WrongBackend::transform(const TransformJob& job, const std::byte* in, std::byte* out,
                                  const Control& control) {
    JobReport report = right_.transform(job, in, out, control);
    if (mistake_ == "dropped-batch")
        std::fill_n(out + job.bytes() - job.blockBytes(), job.blockBytes(), std::byte{});
    const size_t numbers = 2 * job.size * job.batch;
    if (job.precision == Precision::Single)
        spoil(mistake_, std::span(reinterpret_cast<float*>(out), numbers), 2);
    else
        spoil(mistake_, std::span(reinterpret_cast<double*>(out), numbers), 2);
    return report;
}

} // namespace sidelobe::reference
