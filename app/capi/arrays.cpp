#include "app/capi/arrays.h"

#include "app/capi/call.h"
#include "app/capi/memory.h"

#include <fmt/core.h>

#include <cmath>

namespace sidelobe::capi {
namespace {

/// Samples of `Parts` numbers each, a stride apart, which need not be aligned.
template <class Number, int Parts>
class StridedSupplier final : public Supplier {
public:
    StridedSupplier(const std::byte* data, int64_t strideBytes) : data_(data), strideBytes_(strideBytes) {}

    void read(int64_t first, std::span<double> out) const override {
        const std::byte* const start = data_ + first * strideBytes_;
        for (int64_t sample = 0; sample < std::ssize(out) / Parts; ++sample) {
            std::array<Number, Parts> numbers;
            std::memcpy(numbers.data(), start + sample * strideBytes_, sizeof numbers);
            std::ranges::copy(numbers, out.begin() + sample * Parts);
        }
    }

private:
    const std::byte* data_;
    int64_t strideBytes_;
};

template <class Number, int Parts>
void addArray(const sidelobe_array& array, CallersArrays& arrays) {
    constexpr int64_t sampleBytes = sizeof(Number) * Parts;
    const int64_t stride = array.stride_bytes == 0 ? sampleBytes : array.stride_bytes;
    require(stride >= sampleBytes, fmt::format("The stride of array {} must be 0, or at least the {} bytes "
                                               "of a sample.",
                                               array.name, sampleBytes));
    require(array.count >= 1 && array.count <= mostArrayBytes / stride,
            fmt::format("Array {} cannot have {} samples.", array.name, array.count));
    const auto* const data = static_cast<const std::byte*>(array.data);
    const Channel channel{.name = array.name,
                          .source =
                              suppliedSource(std::make_shared<StridedSupplier<Number, Parts>>(data, stride),
                                             Parts == 2, array.count),
                          .rateHz = array.rate_hz > 0 ? std::optional(array.rate_hz) : std::nullopt};
    require(arrays.channels.emplace(array.name, channel).second,
            fmt::format("Two arrays are named {}.", array.name));
    arrays.memory.emplace_back(data, size_t((array.count - 1) * stride + sampleBytes));
}

void addArray(const sidelobe_array& array, CallersArrays& arrays) {
    requirePointer(array.name, "name");
    requirePointer(array.data, "data");
    require(isChannelName(array.name),
            fmt::format("An array cannot be named \"{}\". A name has letters, digits and _, starts with no "
                        "digit, and is not t, n, pi or j.",
                        array.name));
    require(std::isfinite(array.rate_hz) && array.rate_hz >= 0,
            fmt::format("The rate of array {} must be above 0, or 0 for none.", array.name));
    switch (array.type) {
    case SIDELOBE_F64: return addArray<double, 1>(array, arrays);
    case SIDELOBE_F32: return addArray<float, 1>(array, arrays);
    case SIDELOBE_CF64: return addArray<double, 2>(array, arrays);
    case SIDELOBE_CF32: return addArray<float, 2>(array, arrays);
    default:
        throw Error(ErrorKind::Usage,
                    fmt::format("Array {} has the unknown type {}.", array.name, array.type));
    }
}

} // namespace

CallersArrays readArrays(const sidelobe_array* arrays, int count) {
    require(count >= 0, "`array_count` must not be negative.");
    CallersArrays read;
    // The caller's header may be of another release, so each struct says how far off the next one is.
    const auto* next = reinterpret_cast<const std::byte*>(arrays);
    for (int index = 0; index < count; ++index) {
        const std::span bytes(next, checkedSize(next, sizeof(sidelobe_array), "arrays"));
        require(std::ranges::all_of(bytes.subspan(sizeof(sidelobe_array)),
                                    [](std::byte byte) { return byte == std::byte(); }),
                "An array has a field set that needs a later release of Sidelobe.");
        sidelobe_array array;
        std::memcpy(&array, next, sizeof array);
        addArray(array, read);
        next += bytes.size();
    }
    return read;
}

} // namespace sidelobe::capi
