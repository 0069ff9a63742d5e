#include "core/compute/backend_samples.h"

namespace sidelobe {
namespace {

class BackendSupplier final : public Supplier {
public:
    BackendSupplier(Backend& backend, SampleSource source, Precision precision, std::stop_token stop)
        : backend_(backend), source_(std::move(source)), precision_(precision), stop_(std::move(stop)) {}

    void read(int64_t first, std::span<double> out) const override {
        if (!out.empty())
            backend_.samples({source_, first, std::ssize(out) / source_.parts(), precision_}, out, {stop_});
    }

private:
    Backend& backend_;
    SampleSource source_;
    Precision precision_;
    std::stop_token stop_;
};

} // namespace

SampleSource samplesFrom(Backend& backend, const SampleSource& source, Precision precision,
                         const std::stop_token& stop) {
    if (!source.recipe)
        return source;
    return suppliedSource(std::make_shared<BackendSupplier>(backend, source, precision, stop), source.complex,
                          source.sampleCount());
}

SampleSource readableOn(Backend& backend, SampleSource source, Precision precision) {
    if (!source.recipe)
        return source;
    // A BlockReader applies the zero and the gain itself.
    source.supplier = samplesFrom(backend, withoutScaling(source), precision).supplier;
    return source;
}

} // namespace sidelobe
