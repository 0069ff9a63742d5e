#include "core/compute/backend_samples.h"

#include "core/compute/sample_stream.h"

#include <mutex>

namespace sidelobe {
namespace {

class StreamSupplier final : public Supplier {
public:
    StreamSupplier(Backend& backend, const SampleSource& source, Precision precision, int64_t end,
                   const std::stop_token& stop, int streams)
        : stream_(backend, source, precision, end, stop, streams) {}

    void read(int64_t first, std::span<double> out) const override {
        const std::scoped_lock lock(mutex_);
        stream_.read(first, out);
    }

private:
    mutable std::mutex mutex_;
    mutable SampleStream stream_;
};

class BackendSupplier final : public Supplier {
public:
    BackendSupplier(Backend& backend, SampleSource source, Precision precision, std::stop_token stop)
        : backend_(backend), source_(std::move(source)), precision_(precision), stop_(std::move(stop)) {}

    void read(int64_t first, std::span<double> out) const override {
        if (!out.empty())
            backend_.samples({source_, first, std::ssize(out) / source_.parts(), precision_}, out, {stop_});
    }

    std::shared_ptr<const Supplier> inOrder(int64_t end, const std::stop_token& stop, int streams) const {
        return std::make_shared<StreamSupplier>(backend_, source_, precision_, end, stop, streams);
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

SampleSource readInOrder(SampleSource source, int64_t end, const std::stop_token& stop, int streams) {
    if (const auto* supplier = dynamic_cast<const BackendSupplier*>(source.supplier.get()))
        source.supplier = supplier->inOrder(end, stop, streams);
    return source;
}

SampleSource readableOn(Backend& backend, SampleSource source, Precision precision) {
    if (!source.recipe)
        return source;
    // A BlockReader applies the zero and the gain itself.
    source.supplier = samplesFrom(backend, withoutScaling(source), precision).supplier;
    return source;
}

} // namespace sidelobe
