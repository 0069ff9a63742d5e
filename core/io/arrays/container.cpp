#include "core/io/arrays/container.h"

#include "core/io/arrays/conventions.h"
#include "core/io/support/iq.h"
#include "core/io/support/limits.h"
#include "core/io/support/names.h"
#include "core/io/support/sources.h"
#include "core/signal/block_reader.h"

#include <QFloat16>

#include <algorithm>
#include <bit>
#include <map>

namespace sidelobe::io {
namespace {

int64_t lengthOf(const Array& array) {
    return array.shape[timeAxisOf(array)];
}

std::string dimensionOf(const Array& array) {
    return array.dimensions.size() == array.shape.size() ? array.dimensions[timeAxisOf(array)] : "";
}

/// In netCDF-4, a dimension that grows is as long as its longest array.
std::map<std::string, int64_t> dimensionLengths(const std::vector<Array>& arrays) {
    std::map<std::string, int64_t> lengths;
    for (const Array& array : arrays)
        if (const std::string dimension = dimensionOf(array); !dimension.empty())
            lengths[dimension] = std::max(lengths[dimension], lengthOf(array));
    return lengths;
}

SampleSource columnOf(const Array& array, const Plane& plane, int64_t column) {
    const int64_t inner = elementCount(std::span(array.shape).subspan(timeAxisOf(array) + 1));
    SampleSource source = interleavedSource(plane.path, plane.encoding, plane.complex, 0, 0);
    source.strideBytes = inner * plane.itemBytes;
    source.extents = plane.blocks;
    for (Extent& extent : source.extents) {
        if (plane.blocks.size() == 1)
            extent.sampleCount = lengthOf(array);
        extent.byteOffset += (column / inner * extent.sampleCount * inner + column % inner) * plane.itemBytes;
    }
    keepWithin(source, plane.endOffset);
    return source;
}

SampleSource sourceOf(Input& input, const Array& array, int64_t column) {
    SampleSource source = columnOf(array, array.plane, column);
    if (array.imaginary)
        return complexSource(input, source, columnOf(array, *array.imaginary, column));
    if (array.halfFloats)
        return mapped(input, source,
                      [](double bits) { return float(std::bit_cast<qfloat16>(uint16_t(bits))); });
    return source;
}

SampleSource scaledSourceOf(Input& input, const Array& array, int64_t column) {
    SampleSource source = sourceOf(input, array, column);
    const std::vector<double>& factors = array.columnFactors;
    const int64_t columnsForEach =
        elementCount(array.shape) / lengthOf(array) / std::max<int64_t>(1, std::ssize(factors));
    const double factor = factors.empty() || columnsForEach == 0
                              ? 1
                              : factors[std::min(size_t(column / columnsForEach), factors.size() - 1)];
    setLinearScale(source, array.slope * factor, array.intercept);
    return source;
}

/// So that channel 0 is the recording, and not a few coefficients that were saved with it.
void putParametersAside(std::vector<Array>& arrays, Recording& recording) {
    int64_t longest = 0;
    for (const Array& array : arrays)
        longest = std::max(longest, lengthOf(array));
    std::vector<std::string> tiny;
    std::erase_if(arrays, [&](const Array& array) {
        const bool isTiny = lengthOf(array) <= 32 && lengthOf(array) < longest / 1000;
        if (isTiny)
            tiny.push_back(array.path);
        return isTiny;
    });
    if (!tiny.empty())
        recording.notes.push_back(fmt::format("Too short to be signals beside the rest: {}.", listed(tiny)));
    std::stable_partition(arrays.begin(), arrays.end(), [&](const Array& array) {
        return lengthOf(array) >= longest / 100 && !array.isAxis;
    });
}

} // namespace

int64_t elementCount(std::span<const int64_t> shape) {
    constexpr double most = 1e12;
    double count = 1;
    for (const int64_t length : shape)
        count = std::min(most, count * double(length));
    return int64_t(count);
}

size_t timeAxisOf(const Array& array) {
    const std::vector<int64_t>& shape = array.shape;
    if (array.timeAxis && *array.timeAxis < shape.size())
        return *array.timeAxis;
    if (array.reversed)
        return size_t(shape.rend() - std::max_element(shape.rbegin(), shape.rend()) - 1);
    return size_t(std::ranges::max_element(shape) - shape.begin());
}

void Container::countObject() {
    input_.stepped();
    if (++objects_ > limits::objects)
        throw input_.error("has more arrays, groups and attributes than the limit of {}.", limits::objects);
}

void Container::add(Array array) {
    countObject();
    if (array.shape.empty())
        array.shape = {1};
    const auto isAbsurd = [](int64_t length) { return length < 0 || length >= 1'000'000'000'000; };
    const int64_t count = elementCount(array.shape);
    if (std::ranges::any_of(array.shape, isAbsurd) || isAbsurd(count))
        throw input_.error("is damaged: \"{}\" has an impossible shape.", array.path);
    if (count == 1 && !array.path.empty()) {
        const SampleSource source = sourceOf(input_, array, 0);
        double value = 0;
        if (source.sampleCount() == 0 || source.complex)
            return;
        BlockReader(source).readValues(0, {&value, 1});
        value *= secondsPerUnit(Label{"", array.timeUnit}).value_or(1);
        settings_.push_back({parentScope(array.path), array.path.substr(array.path.rfind('/') + 1), value});
    } else if (count > 0) {
        arrays_.push_back(std::move(array));
    }
}

void Container::add(Setting setting) {
    countObject();
    settings_.push_back(std::move(setting));
}

void Container::addText(const std::string& path, const std::string& text) {
    add(Setting{parentScope(path), path.substr(path.rfind('/') + 1), std::nullopt, text});
}

void Container::leaveOut(const std::string& path, const std::string& why) {
    countObject();
    leftOut_.push_back(fmt::format("{} ({})", path.empty() ? "the array" : path, why));
}

Recording Container::finish(const std::string& format) {
    Recording recording{.format = format, .warnings = warnings};
    if (!leftOut_.empty())
        recording.warnings.push_back(fmt::format("Left out: {}.", listed(leftOut_)));
    applyConventions(input_, arrays_, settings_);
    putParametersAside(arrays_, recording);
    std::map<std::string, int64_t> lengths = dimensionLengths(arrays_);
    std::vector<Signal> found;
    for (const Array& array : arrays_) {
        const int64_t columns = elementCount(array.shape) / lengthOf(array);
        input_.checkChannelCount(std::ssize(found) + columns);
        int64_t shortest = lengthOf(array);
        for (int64_t column = 0; column < columns; ++column) {
            std::string name = array.path;
            if (columns > 1)
                name = name.empty() ? fmt::format("Column {}", column) : fmt::format("{}[{}]", name, column);
            found.push_back({.channel = {name, array.timeUnit, scaledSourceOf(input_, array, column)},
                             .scope = array.path,
                             .column = columns > 1,
                             .firstColumn = columns > 1 && column == 0,
                             .isTime = !array.timeUnit.empty(),
                             .dimension = dimensionOf(array)});
            found.back().lostCount =
                std::max(lengthOf(array), lengths[dimensionOf(array)]) - found.back().channel.sampleCount();
            shortest = std::min(shortest, found.back().channel.sampleCount());
        }
        if (shortest < lengthOf(array))
            recording.warnings.push_back(cutShortWarning(shortest, lengthOf(array)));
    }
    addSignals(input_, std::move(found), settings_, recording);
    return recording;
}

} // namespace sidelobe::io
