#include "core/compute/growth.h"

#include "core/compute/recipe.h"

#include <algorithm>
#include <bit>

namespace sidelobe {
namespace {

/// The outer two inputs of such a join stand for what lies past the ends.
bool pads(const Recipe& recipe) {
    return std::holds_alternative<JoinStep>(recipe.step) && recipe.inputs.size() == 3;
}

std::span<const SampleSource> recordedInputs(const Recipe& recipe) {
    return pads(recipe) ? std::span(recipe.inputs).subspan(1, 1) : recipe.inputs;
}

/// The prediction before the start, which changes until enough samples follow. Empty if there is none.
std::vector<double> leadOf(const Recipe& recipe) {
    if (!pads(recipe) || !recipe.inputs.front().supplier)
        return {};
    const SampleSource& lead = recipe.inputs.front();
    std::vector<double> values(lead.sampleCount() * lead.parts());
    lead.supplier->read(0, values);
    return values;
}

bool same(const MapStep& one, const MapStep& other) {
    const auto fields = [](const Instruction& each) {
        return std::tuple(each.op, each.target, each.a, each.b, each.c, std::bit_cast<uint64_t>(each.value),
                          each.step);
    };
    return one.results == other.results && std::ranges::equal(one.code, other.code, {}, fields, fields);
}

bool same(const ConvolveStep& one, const ConvolveStep& other) {
    return one.taps == other.taps && one.delay == other.delay && one.down == other.down;
}

bool same(const ResampleStep& one, const ResampleStep& other) {
    return one.taps == other.taps && one.polyphase.up == other.polyphase.up &&
           one.polyphase.down == other.polyphase.down;
}

bool same(const JoinStep& one, const JoinStep& other) {
    return one.first == other.first;
}

bool same(const ProcessStep& one, const ProcessStep& other) {
    return std::ranges::equal(std::as_bytes(std::span(one.processor.sections)),
                              std::as_bytes(std::span(other.processor.sections)));
}

} // namespace

int64_t settledSamples(const SampleSource& source) {
    const int64_t settled = source.sampleCount();
    if (!source.recipe || source.recipe->inputs.empty())
        return settled;
    const Recipe& recipe = *source.recipe;
    int64_t count = INT64_MAX;
    for (const SampleSource& input : recordedInputs(recipe))
        count = std::min(count, settledSamples(input));
    if (const auto* map = std::get_if<MapStep>(&recipe.step))
        count -= map->ahead();
    else if (const auto* filter = std::get_if<ConvolveStep>(&recipe.step))
        count = (count - filter->delay) / filter->down;
    else if (const auto* resample = std::get_if<ResampleStep>(&recipe.step))
        count = (count - resample->polyphase.width) / resample->polyphase.down * resample->polyphase.up;
    else if (const auto* join = std::get_if<JoinStep>(&recipe.step))
        count += (pads(recipe) ? recipe.inputs.front().sampleCount() : 0) - join->first;
    return std::clamp<int64_t>(count, 0, settled);
}

bool continues(const SampleSource& later, const SampleSource& earlier) {
    if (later.sampleCount() < earlier.sampleCount() || bool(later.recipe) != bool(earlier.recipe))
        return false;
    if (!later.recipe)
        return later.file && later.file == earlier.file && later.zero == earlier.zero &&
               later.gain == earlier.gain && later.complex == earlier.complex;
    const auto isSameStep = [&]<class Step>(const Step& step) {
        const Step* other = std::get_if<Step>(&earlier.recipe->step);
        return other != nullptr && same(step, *other);
    };
    return std::visit(isSameStep, later.recipe->step) && leadOf(*later.recipe) == leadOf(*earlier.recipe) &&
           std::ranges::equal(recordedInputs(*later.recipe), recordedInputs(*earlier.recipe), continues);
}

} // namespace sidelobe
