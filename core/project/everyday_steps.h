#pragma once

// Derived channels that need no formula.

#include "core/base/figure.h"
#include "core/base/given.h"
#include "core/calculator/calculator.h"
#include "core/spectra/settings.h"

namespace sidelobe {

struct StepFormula {
    std::string expression;
    std::string unit; ///< empty if the expression gives the right one
};

enum class StepPreview {
    Response, ///< a filter's, above the spectra before and after on one plot
    Spectra,  ///< before and after, each on its own axes
    Course    ///< the result against time
};

struct EverydayStep {
    std::string name; ///< the new channel's has it at its end
    std::string title;
    StepPreview preview = StepPreview::Spectra;
    /// Its fields, with first values that suit the channel and the frequencies that are looked at.
    ParameterList (*fields)(const Channel&, Interval viewHz) = nullptr;
    /// For the input of that name, with a number for each field.
    StepFormula (*formula)(const std::string& input, const Channel&,
                           std::span<const double> numbers) = nullptr;

    bool isFilter() const { return preview == StepPreview::Response; }
};

std::span<const EverydayStep> everydaySteps();

/// What the step does to some of the range.
Figure previewOf(Backend& backend, const EverydayStep& step, std::span<const double> numbers,
                 const Channel& channel, SampleRange range, const Control& control);

} // namespace sidelobe
