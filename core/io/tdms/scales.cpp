#include "core/io/support/sources.h"
#include "core/io/tdms/objects.h"
#include "core/io/tdms/thermocouples.h"

#include <cmath>

// The formulas are those of NI-DAQmx's help on strain, RTD and thermistor measurements.

namespace sidelobe::io::tdms {
namespace {

constexpr double rawInput = 0xffffffff;
constexpr double currentExcitation = 10134;

struct Step {
    std::function<double(double)> convert; ///< empty if the step is linear
    double slope = 1;
    double intercept = 0;

    double operator()(double value) const { return convert ? convert(value) : value * slope + intercept; }
};

/// The properties NI_Scale[N]_TYPE_*.
struct Parameters {
    const Properties& properties;
    std::string prefix;
    bool complete = true;

    std::optional<double> find(const std::string& name) const {
        const auto found = properties.find(prefix + name);
        return found == properties.end() ? std::nullopt : found->second.number;
    }

    double operator[](const std::string& name) {
        complete &= find(name).has_value();
        return find(name).value_or(0);
    }

    std::vector<double> list(const std::string& name, double usualSize = 0) {
        std::vector<double> values;
        while (complete && double(values.size()) < find(name + "_Size").value_or(usualSize))
            values.push_back((*this)[fmt::format("{}[{}]", name, values.size())]);
        return values;
    }
};

Step polynomial(std::vector<double> coefficients) {
    while (coefficients.size() > 2 && coefficients.back() == 0)
        coefficients.pop_back();
    if (coefficients.size() == 2)
        return {{}, coefficients[1], coefficients[0]};
    return {[coefficients](double value) {
        double sum = 0;
        for (size_t left = coefficients.size(); left > 0; --left)
            sum = sum * value + coefficients[left - 1];
        return sum;
    }};
}

std::optional<Step> table(std::vector<double> from, std::vector<double> to) {
    if (!std::ranges::is_sorted(from)) {
        std::ranges::reverse(from);
        std::ranges::reverse(to);
    }
    if (from.size() < 2 || from.size() != to.size() || !std::ranges::is_sorted(from))
        return std::nullopt;
    return Step{[from, to](double value) {
        const size_t upper = size_t(std::upper_bound(from.begin() + 1, from.end() - 1, value) - from.begin());
        const double share = (value - from[upper - 1]) / (from[upper] - from[upper - 1]);
        return std::lerp(to[upper - 1], to[upper], std::clamp(share, 0.0, 1.0));
    }};
}

std::optional<Step> strain(Parameters& parameters) {
    const double poisson = parameters["Poisson_Ratio"];
    const double gain = parameters["Bridge_Shunt_Calibration_Gain_Adjustment"] / parameters["Gage_Factor"];
    const double leads = 1 + parameters["Lead_Wire_Resistance"] / parameters["Gage_Resistance"];
    const double excitation = parameters["Voltage_Excitation"];
    const double initial = parameters["Initial_Bridge_Voltage"];
    // With r as the bridge's output over its excitation, each configuration is -a r / (b + c r).
    const std::map<double, std::array<double, 3>> bridges{
        {10183, {1, 1, 0}},                                   // full bridge I
        {10184, {2, 1 + poisson, 0}},                         // full bridge II
        {10185, {2, 1 + poisson, 1 - poisson}},               // full bridge III
        {10188, {4 * leads, 1 + poisson, 2 * (1 - poisson)}}, // half bridge I
        {10189, {2 * leads, 1, 0}},                           // half bridge II
        {10271, {4 * leads, 1, 2}},                           // quarter bridge I
        {10272, {4 * leads, 1, 2}}};                          // quarter bridge II
    const auto bridge = bridges.find(parameters["Configuration"]);
    if (bridge == bridges.end())
        return std::nullopt;
    return Step{[=, terms = bridge->second](double volts) {
        const double ratio = (volts - initial) / excitation;
        return -gain * terms[0] * ratio / (terms[1] + terms[2] * ratio);
    }};
}

double leadOhms(Parameters& parameters, bool byCurrent) {
    const double wires = parameters["Resistance_Configuration"];
    return parameters["Lead_Wire_Resistance"] * (wires == 3 ? 1 : wires == 2 && byCurrent ? 2 : 0);
}

/// Solves the Callendar-Van Dusen equation by Newton's method.
Step resistanceThermometer(Parameters& parameters) {
    return {[amperes = parameters["Current_Excitation"], leads = leadOhms(parameters, true),
             nominal = parameters["R0_Nominal_Resistance"], a = parameters["A"], b = parameters["B"],
             cold = parameters["C"]](double volts) {
        const double rise = (volts / amperes - leads) / nominal - 1;
        const double c = rise < 0 ? cold : 0;
        double t = rise / a;
        for (int round = 0; round < 6; ++round)
            t -= (a * t + b * t * t + c * (t - 100) * t * t * t - rise) /
                 (a + 2 * b * t + c * (4 * t - 300) * t * t);
        return t;
    }};
}

/// The Steinhart-Hart equation.
Step thermistor(Parameters& parameters) {
    const bool byCurrent = parameters["Excitation_Type"] == currentExcitation;
    return {[byCurrent, excitation = parameters["Excitation_Value"], leads = leadOhms(parameters, byCurrent),
             reference = parameters["R1_Reference_Resistance"], a = parameters["A"], b = parameters["B"],
             c = parameters["C"], offset = parameters["Temperature_Offset"]](double volts) {
        const double ohms = byCurrent ? volts / excitation : reference * volts / (excitation - volts);
        const double logarithm = std::log(ohms - leads);
        return 1 / (a + b * logarithm + c * std::pow(logarithm, 3)) - offset;
    }};
}

std::optional<Step> makeStep(const std::string& type, Parameters& parameters) {
    if (type == "Linear")
        return Step{{}, parameters["Slope"], parameters["Y_Intercept"]};
    if (type == "Polynomial")
        return polynomial(parameters.list("Coefficients", 4));
    if (type == "Table")
        return table(parameters.list("Pre_Scaled_Values"), parameters.list("Scaled_Values"));
    if (type == "Strain")
        return strain(parameters);
    if (type == "RTD")
        return resistanceThermometer(parameters);
    if (type == "Thermistor")
        return thermistor(parameters);
    if (type == "Thermocouple") {
        const bool toMicrovolts = parameters.find("Scaling_Direction") == 1;
        const auto convert = thermocouple(parameters["Thermocouple_Type"], toMicrovolts);
        return convert ? std::optional(Step{convert}) : std::nullopt;
    }
    return type == "AdvancedAPI" ? std::optional(Step()) : std::nullopt;
}

constexpr int mostScales = 32;

const Property* typeOfScale(const Properties& properties, double id) {
    const auto found = properties.find(fmt::format("NI_Scale[{}]_Scale_Type", id));
    return found == properties.end() ? nullptr : &found->second;
}

/// The scale that gives the final values, or -1.
double lastScale(const Properties& properties) {
    if (const auto count = Parameters{properties, ""}.find("NI_Number_Of_Scales"))
        return *count - 1;
    int last = mostScales;
    while (last >= 0 && !typeOfScale(properties, last))
        --last;
    return last;
}

SampleSource applySteps(Input& input, const std::vector<Step>& steps, SampleSource source) {
    Step whole;
    for (const Step& step : steps)
        whole = {step.convert ? step.convert : whole.convert, whole.slope * step.slope,
                 whole.intercept * step.slope + step.intercept};
    if (!whole.convert && whole.slope != 0) {
        setLinearScale(source, whole.slope, whole.intercept);
        return source;
    }
    return mapped(input, source, [&](double value) {
        for (const Step& step : steps)
            value = step(value);
        return value;
    });
}

/// Each scale names those that feed it, back to the stored values.
struct ScaleGraph {
    Input& input;
    const Properties& properties;
    const Object& channel;
    Scaled result;
    int visits = 0;

    std::optional<SampleSource> fail(const std::string& type) {
        result.unknownType = type;
        return std::nullopt;
    }

    std::optional<SampleSource> stored(double id) {
        const auto& daqmx = channel.index->daqmx;
        if (id < 0 || id == rawInput || !daqmx || id == daqmx->scaleId)
            return channel.parts[0];
        for (const Object* scaler : channel.scalers)
            if (!scaler->parts.empty() && id == scaler->index->daqmx->scaleId)
                return scaler->parts[0];
        return fail("combined");
    }

    /// DAQmx adds the voltage of a thermocouple's cold junction in this way.
    std::optional<SampleSource> sumOfTwo(const std::string& type, Parameters& parameters) {
        const double leftId = parameters["Left_Operand_Input_Source"];
        const double rightId = parameters["Right_Operand_Input_Source"];
        if (!parameters.complete)
            return fail(type);
        auto left = outputOf(leftId);
        const auto right = left ? outputOf(rightId) : std::nullopt;
        if (!right)
            return std::nullopt;
        if (left->complex || right->complex)
            return fail(type);
        if (type == "Subtract") {
            left->gain = -left->gain;
            result.subtracts = true;
        }
        return summed(input, *left, *right);
    }

    std::optional<SampleSource> outputOf(double id) {
        std::vector<Step> steps;
        std::optional<SampleSource> source;
        for (;;) {
            const Property* type = typeOfScale(properties, id);
            if (!type) {
                source = stored(id);
                break;
            }
            if (++visits > mostScales)
                return fail("combined");
            Parameters parameters{properties, fmt::format("NI_Scale[{}]_{}_", id, type->text)};
            if (type->text == "Add" || type->text == "Subtract") {
                source = sumOfTwo(type->text, parameters);
                break;
            }
            const auto step = makeStep(type->text, parameters);
            if (!step || !parameters.complete)
                return fail(type->text);
            steps.insert(steps.begin(), *step);
            id = parameters.find("Input_Source").value_or(rawInput);
        }
        return source ? std::optional(applySteps(input, steps, *source)) : std::nullopt;
    }
};

} // namespace

Scaled applyScales(Input& input, const Properties& properties, const Object& channel) {
    ScaleGraph graph{input, properties, channel};
    const auto status = properties.find("NI_Scaling_Status");
    const bool done = status != properties.end() && status->second.text == "scaled";
    graph.result.source = graph.outputOf(done ? rawInput : lastScale(properties)).value_or(channel.parts[0]);
    return graph.result;
}

} // namespace sidelobe::io::tdms
