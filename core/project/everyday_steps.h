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

struct EverydayStep {
    std::string name; ///< the new channel's has it at its end
    std::string title;
    bool isFilter = false;
    /// Its fields, with first values that suit the channel and the frequencies that are looked at.
    ParameterList (*fields)(const Channel&, Interval viewHz) = nullptr;
    /// For the input of that name, with a number for each field.
    StepFormula (*formula)(const std::string& input, const Channel&,
                           std::span<const double> numbers) = nullptr;
};

std::span<const EverydayStep> everydaySteps();

/// A filter's response, and the spectrum of some of the range before and after the step.
Figure previewOf(Backend& backend, const EverydayStep& step, std::span<const double> numbers,
                 const Channel& channel, SampleRange range, const Control& control);

} // namespace sidelobe
