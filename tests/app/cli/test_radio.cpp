// A SoapySDR module for the tests. Its radio gives a tone at a sixteenth of the rate, or at minus that on its
// second channel, in real time. Its arguments make it fail at a given sample.

#include <SoapySDR/Device.hpp>
#include <SoapySDR/Registry.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <complex>
#include <fstream>
#include <numbers>
#include <thread>

namespace {

using SoapySDR::Kwargs;
using SoapySDR::KwargsList;
using SoapySDR::Stream;

class TestRadio final : public SoapySDR::Device {
public:
    explicit TestRadio(const Kwargs& arguments) {
        const auto number = [&](const char* key, long long otherwise) {
            return arguments.contains(key) ? std::stoll(arguments.at(key)) : otherwise;
        };
        overflowAt_ = number("overflow_at", never);
        lost_ = number("lose", 0);
        unplugAt_ = number("unplug_at", never);
        stallAt_ = number("stall_at", never);
        stamps_ = number("stamps", 1) != 0;
    }

    size_t getNumChannels(int /*direction*/) const override { return 2; }
    void setSampleRate(int /*direction*/, size_t /*channel*/, double rate) override {
        rateHz_ = std::round(rate / 1000) * 1000;
    }
    double getSampleRate(int /*direction*/, size_t /*channel*/) const override { return rateHz_; }
    void setFrequency(int /*direction*/, size_t /*channel*/, double frequency,
                      const Kwargs& /*more*/) override {
        centerHz_ = frequency;
    }
    double getFrequency(int /*direction*/, size_t /*channel*/) const override { return centerHz_; }
    void setGain(int /*direction*/, size_t /*channel*/, double decibels) override {
        amplitude_ = 0.05 * std::pow(10, decibels / 20);
    }

    Stream* setupStream(int /*direction*/, const std::string& format, const std::vector<size_t>& channels,
                        const Kwargs& /*more*/) override {
        if (format != "CF32" && format != "CS16")
            throw std::runtime_error("no such format");
        floats_ = format == "CF32";
        channels_ = channels.size();
        return reinterpret_cast<Stream*>(this);
    }

    int activateStream(Stream* /*stream*/, int /*flags*/, long long /*time*/, size_t /*count*/) override {
        start_ = std::chrono::steady_clock::now();
        return 0;
    }

    int readStream(Stream* /*stream*/, void* const* buffers, size_t room, int& flags, long long& stamp,
                   long patienceMicroseconds) override {
        if (next_ == unplugAt_)
            return SOAPY_SDR_STREAM_ERROR;
        if (next_ == stallAt_) {
            std::this_thread::sleep_for(std::chrono::microseconds(patienceMicroseconds));
            return SOAPY_SDR_TIMEOUT;
        }
        if (next_ == overflowAt_) {
            next_ += lost_;
            overflowAt_ = never;
            return SOAPY_SDR_OVERFLOW;
        }
        const long long end =
            std::min({next_ + static_cast<long long>(room), overflowAt_, unplugAt_, stallAt_});
        std::this_thread::sleep_until(start_ + std::chrono::duration<double>(double(end) / rateHz_));
        for (size_t channel = 0; channel < channels_; ++channel)
            for (long long sample = next_; sample < end; ++sample)
                store(buffers[channel], 2 * (sample - next_),
                      std::polar(amplitude_,
                                 (channel == 0 ? 1 : -1) * std::numbers::pi / 8 * double(sample % 16)));
        flags = stamps_ ? SOAPY_SDR_HAS_TIME : 0;
        stamp = 5'000'000'000 + std::llround(double(next_) / rateHz_ * 1e9);
        const auto count = int(end - next_);
        next_ = end;
        return count;
    }

private:
    static constexpr long long never = 1LL << 60;

    void store(void* buffer, long long at, std::complex<double> value) const {
        for (const double part : {value.real(), value.imag()}) {
            if (floats_)
                static_cast<float*>(buffer)[at++] = float(part);
            else
                static_cast<int16_t*>(buffer)[at++] = int16_t(std::lround(part * 32768));
        }
    }

    double rateHz_ = 250e3;
    double centerHz_ = 100e6;
    double amplitude_ = 0.05;
    bool floats_ = true;
    size_t channels_ = 1;
    long long overflowAt_;
    long long lost_;
    long long unplugAt_;
    long long stallAt_;
    bool stamps_;
    long long next_ = 0;
    std::chrono::steady_clock::time_point start_;
};

KwargsList findRadio(const Kwargs& /*wanted*/) {
    return {{{"label", "A radio for tests"}, {"serial", "7"}}};
}

/// Stands for a driver that would search the network. It only leaves a file in the current folder.
KwargsList findRemote(const Kwargs& /*wanted*/) {
    std::ofstream("searched") << "yes";
    return {};
}

SoapySDR::Device* make(const Kwargs& arguments) {
    return new TestRadio(arguments);
}

const SoapySDR::Registry radio("sidelobetest", findRadio, make, SOAPY_SDR_ABI_VERSION);
const SoapySDR::Registry remote("remote", findRemote, make, SOAPY_SDR_ABI_VERSION);

} // namespace
