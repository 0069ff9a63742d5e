#pragma once

#include "core/compute/cross_check.h"
#include "core/spectra/spectrum.h"

namespace sidelobe {

/// The CPU's time over the GPU's, for the same work in the same precision.
struct Speedup {
    double factor = 0;
    double cpuSeconds = 0;
    double gpuSeconds = 0;
    bool withTransfers = true; ///< reading the file and crossing the bus
    bool withStartup = false;  ///< starting the worker and planning
    std::string description;   ///< says both, and with how many CPU cores it compares
};

/// One spectrum, computed two ways. Without a GPU, the subject is the CPU in single precision.
struct Comparison {
    Spectrum subject;
    Spectrum reference;      ///< the CPU in double precision
    std::string subjectName; ///< such as "GPU (fused), single"
    std::string referenceName;

    std::vector<double> errors;       ///< for each bin, in the measure that check.limit holds
    std::vector<double> differenceDb; ///< subject over reference; not finite where only one is zero or NaN
    CrossCheck check;                 ///< its row is the worst bin
    double worstFrequencyHz = 0;

    JobReport cpu;                        ///< in the subject's precision
    std::optional<JobReport> gpu;         ///< the first run, with whatever start-up and upload it needed
    std::optional<JobReport> gpuRepeated; ///< a second run, which finds the samples resident if they fit
    std::vector<Speedup> speedups;        ///< the first is without start-up; empty without a GPU
    std::string gpuProblem;               ///< why there is no GPU result, and what to do
};

/// If `gpu` throws ErrorKind::GpuUnusable, this compares single with double precision on the CPU.
Comparison compareBackends(Backend& cpu, Backend& gpu, const Channel& channel, SampleRange range,
                           const AnalysisSettings& settings, const Control& control = {});

/// The same for a spectrogram of the range with at most 512 columns and 1024 rows. Levels and errors lie as
/// [column][row], and the check has the worst cell.
struct PictureComparison {
    Comparison comparison;
    int64_t columns = 0;
    int64_t rows = 0;
};
PictureComparison compareSpectrograms(Backend& cpu, Backend& gpu, const Channel& channel, SampleRange range,
                                      const AnalysisSettings& settings, const Control& control = {});

/// The same for the least and the greatest samples in at most 2048 columns. The rows are the minimum and the
/// maximum of I, and then those of Q. There is no worst frequency.
PictureComparison compareEnvelopes(Backend& cpu, Backend& gpu, const Channel& channel, SampleRange range,
                                   Precision precision, const Control& control = {});

/// The same for the cross products of two channels on one clock. The traces are the magnitude of the cross
/// spectrum, as a density or a power.
Comparison compareCross(Backend& cpu, Backend& gpu, const Channel& input, const Channel& output,
                        SampleRange range, const AnalysisSettings& settings, const Control& control = {});

/// The channel that those traces are labelled with: the square of its unit is that of the products.
Channel crossChannel(const Channel& input, const Channel& output);

/// A plain sentence with the error, its limit and the worst frequency.
std::string verdictOf(const Comparison& comparison, bool hasRate);

} // namespace sidelobe
