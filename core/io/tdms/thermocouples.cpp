#include "core/io/tdms/thermocouples.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <vector>

namespace sidelobe::io::tdms {
namespace {

constexpr double missing = std::numeric_limits<double>::quiet_NaN();

struct Range {
    double upToCelsius = 0;
    std::vector<double> coefficients; ///< of millivolts, from the power 0 up
};

struct Type {
    char letter = 0;
    double fromCelsius = 0;
    std::vector<Range> ranges;
};

/// The ITS-90 reference functions, by DAQmx's codes. Type B starts where its voltage has one meaning.
const std::map<double, Type>& types() {
    static const std::map<double, Type> table{
        {10047,
         {'B',
          50,
          {{630.615,
            {0, -0.00024650818346, 5.9040421171e-06, -1.3257931636e-09, 1.5668291901e-12, -1.694452924e-15,
             6.2990347094e-19}},
           {1820,
            {-3.8938168621, 0.02857174747, -8.4885104785e-05, 1.5785280164e-07, -1.6835344864e-10,
             1.1109794013e-13, -4.4515431033e-17, 9.8975640821e-21, -9.3791330289e-25}}}}},
        {10055,
         {'E',
          -270,
          {{0,
            {0, 0.058665508708, 4.5410977124e-05, -7.7998048686e-07, -2.5800160843e-08, -5.9452583057e-10,
             -9.3214058667e-12, -1.0287605534e-13, -8.0370123621e-16, -4.3979497391e-18, -1.6414776355e-20,
             -3.9673619516e-23, -5.5827328721e-26, -3.4657842013e-29}},
           {1000,
            {0, 0.05866550871, 4.5032275582e-05, 2.8908407212e-08, -3.3056896652e-10, 6.502440327e-13,
             -1.9197495504e-16, -1.2536600497e-18, 2.1489217569e-21, -1.4388041782e-24, 3.5960899481e-28}}}}},
        {10072,
         {'J',
          -210,
          {{760,
            {0, 0.050381187815, 3.047583693e-05, -8.568106572e-08, 1.3228195295e-10, -1.7052958337e-13,
             2.0948090697e-16, -1.2538395336e-19, 1.5631725697e-23}},
           {1200,
            {296.45625681, -1.4976127786, 0.0031787103924, -3.1847686701e-06, 1.5720819004e-09,
             -3.0691369056e-13}}}}},
        {10073,
         {'K',
          -270,
          {{0,
            {0, 0.039450128025, 2.3622373598e-05, -3.2858906784e-07, -4.9904828777e-09, -6.7509059173e-11,
             -5.7410327428e-13, -3.1088872894e-15, -1.0451609365e-17, -1.9889266878e-20, -1.6322697486e-23}},
           {1372,
            {-0.017600413686, 0.038921204975, 1.8558770032e-05, -9.9457592874e-08, 3.1840945719e-10,
             -5.6072844889e-13, 5.6075059059e-16, -3.2020720003e-19, 9.7151147152e-23, -1.2104721275e-26}}}}},
        {10077,
         {'N',
          -270,
          {{0,
            {0, 0.026159105962, 1.0957484228e-05, -9.3841111554e-08, -4.6412039759e-11, -2.6303357716e-12,
             -2.2653438003e-14, -7.6089300791e-17, -9.3419667835e-20}},
           {1300,
            {0, 0.025929394601, 1.571014188e-05, 4.3825627237e-08, -2.5261169794e-10, 6.4311819339e-13,
             -1.0063471519e-15, 9.9745338992e-19, -6.0863245607e-22, 2.0849229339e-25, -3.0682196151e-29}}}}},
        {10082,
         {'R',
          -50,
          {{1064.18,
            {0, 0.00528961729765, 1.39166589782e-05, -2.38855693017e-08, 3.56916001063e-11,
             -4.62347666298e-14, 5.00777441034e-17, -3.73105886191e-20, 1.57716482367e-23,
             -2.81038625251e-27}},
           {1664.5,
            {2.95157925316, -0.00252061251332, 1.59564501865e-05, -7.64085947576e-09, 2.05305291024e-12,
             -2.93359668173e-16}},
           {1768,
            {152.232118209, -0.268819888545, 0.000171280280471, -3.45895706453e-08, -9.34633971046e-15}}}}},
        {10085,
         {'S',
          -50,
          {{1064.18,
            {0, 0.00540313308631, 1.2593428974e-05, -2.32477968689e-08, 3.22028823036e-11, -3.31465196389e-14,
             2.55744251786e-17, -1.25068871393e-20, 2.71443176145e-24}},
           {1664.5,
            {1.32900444085, 0.00334509311344, 6.54805192818e-06, -1.64856259209e-09, 1.29989605174e-14}},
           {1768,
            {146.628232636, -0.258430516752, 0.000163693574641, -3.30439046987e-08, -9.43223690612e-15}}}}},
        {10086,
         {'T',
          -270,
          {{0,
            {0, 0.038748106364, 4.4194434347e-05, 1.1844323105e-07, 2.0032973554e-08, 9.0138019559e-10,
             2.2651156593e-11, 3.6071154205e-13, 3.8493939883e-15, 2.8213521925e-17, 1.4251594779e-19,
             4.8768662286e-22, 1.079553927e-24, 1.3945027062e-27, 7.9795153927e-31}},
           {400,
            {0, 0.038748106364, 3.329222788e-05, 2.0618243404e-07, -2.1882256846e-09, 1.0996880928e-11,
             -3.0815758772e-14, 4.547913529e-17, -2.7512901673e-20}}}}},
    };
    return table;
}

double microvoltsAt(const Type& type, double celsius) {
    const auto range = std::ranges::lower_bound(type.ranges, celsius, {}, &Range::upToCelsius);
    if (range == type.ranges.end() || celsius < type.fromCelsius)
        return missing;
    double millivolts = 0;
    for (size_t left = range->coefficients.size(); left > 0; --left)
        millivolts = millivolts * celsius + range->coefficients[left - 1];
    if (type.letter == 'K' && celsius > 0)
        millivolts += 0.1185976 * std::exp(-0.1183432e-3 * std::pow(celsius - 126.9686, 2));
    return 1000 * millivolts;
}

} // namespace

std::function<double(double)> thermocouple(double typeCode, bool toMicrovolts) {
    const auto found = types().find(typeCode);
    if (found == types().end() || std::isnan(typeCode))
        return {};
    const Type* type = &found->second;
    if (toMicrovolts)
        return [type](double celsius) { return microvoltsAt(*type, celsius); };

    // The standard's inverse polynomials are off by up to 0.06 K. Interpolation in this table is closer.
    constexpr double stepKelvin = 0.25;
    std::vector<double> table(size_t((type->ranges.back().upToCelsius - type->fromCelsius) / stepKelvin) + 1);
    for (size_t step = 0; step < table.size(); ++step)
        table[step] = microvoltsAt(*type, type->fromCelsius + stepKelvin * double(step));
    return [type, table](double microvolts) {
        if (microvolts < table.front() || microvolts > table.back())
            return missing;
        const auto above = std::upper_bound(table.begin() + 1, table.end() - 1, microvolts);
        const double share = (microvolts - above[-1]) / (above[0] - above[-1]);
        return type->fromCelsius + stepKelvin * (double(above - table.begin() - 1) + share);
    };
}

} // namespace sidelobe::io::tdms
