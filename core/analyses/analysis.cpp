#include "core/analyses/analysis.h"

#include "core/analyses/limits.h"
#include "core/analyses/measuring.h"

#include <fmt/format.h>

#include <algorithm>

namespace sidelobe {

// Each of these has a file in measurements/.
Measurement acprMeasurement();
Measurement bandMeasurement();
Measurement calibratorMeasurement();
Measurement distortionMeasurement();
Measurement envelopeMeasurement();
Measurement eventsMeasurement();
Measurement imdMeasurement();
Measurement leqMeasurement();
Measurement maskMeasurement();
Measurement noiseMeasurement();
Measurement obwMeasurement();
Measurement octaveMeasurement();
Measurement peaksMeasurement();
Measurement trendMeasurement();
Measurement vibrationMeasurement();
Measurement waveformMeasurement();

Parameter allowParameter() {
    return {"allow", "Judge despite", "DOUBT,...",
            fmt::format("Give a verdict in spite of these doubts: {}", fmt::join(doubtNames(), ", "))};
}

std::span<const Measurement> measurementTable() {
    static const std::vector<Measurement> table = [] {
        std::vector<Measurement> entries{
            peaksMeasurement(),  waveformMeasurement(), distortionMeasurement(), imdMeasurement(),
            bandMeasurement(),   obwMeasurement(),      acprMeasurement(),       noiseMeasurement(),
            octaveMeasurement(), leqMeasurement(),      vibrationMeasurement(),  envelopeMeasurement(),
            eventsMeasurement(), trendMeasurement(),    maskMeasurement(),       calibratorMeasurement(),
        };
        for (Measurement& entry : entries)
            entry.parameters.push_back(allowParameter());
        return entries;
    }();
    return table;
}

const Measurement* findMeasurement(const std::string& name) {
    const auto found = std::ranges::find(measurementTable(), name, &Measurement::name);
    return found == measurementTable().end() ? nullptr : &*found;
}

void checkRequest(const MeasurementRequest& request) {
    if (!findMeasurement(request.name)) {
        std::vector<std::string> names;
        for (const Measurement& measurement : measurementTable())
            names.push_back(measurement.name);
        throw Error(ErrorKind::Usage, fmt::format("There is no measurement \"{}\". There are {}.",
                                                  request.name, fmt::join(names, ", ")));
    }
    const Given checked(*findMeasurement(request.name), request.parameters);
    for (const Limit& limit : request.limits) {
        if (!limit.min && !limit.max)
            throw Error(ErrorKind::Usage,
                        fmt::format("The limit on \"{}\" has neither min nor max.", limit.key));
        if (limit.min && limit.max && *limit.min > *limit.max)
            throw Error(ErrorKind::Usage,
                        fmt::format("The limit on \"{}\" has its min above its max.", limit.key));
    }
}

MeasurementResult measure(Backend& backend, const Origin& origin, const MeasurementRequest& request,
                          const Control& control) {
    checkRequest(request);
    const Measurement& measurement = *findMeasurement(request.name);
    Measuring measuring(backend, measurement, origin, request.parameters, control);
    measurement.run(measuring);
    MeasurementResult result = std::move(measuring).finish();
    for (const std::vector<Limit>* limits : {&measurement.limits, &request.limits})
        for (const Limit& limit : *limits)
            result.verdicts.push_back(judge(result, limit));
    return result;
}

} // namespace sidelobe
