#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace sidelobe {

/// Seconds by stage. Start-up and planning come first, one after the other. Reading, uploading and computing
/// then overlap, so the stages do not add up to the total, which is wall time. A stage that runs on several
/// threads counts their mean.
struct Timing {
    double startup = 0;
    double plan = 0;
    double read = 0;
    double upload = 0;
    double compute = 0;
    double download = 0;
    double total = 0;
};

struct TimingField {
    const char* name;
    double Timing::*seconds;
};

inline constexpr std::array<TimingField, 7> timingFields{{{"startup", &Timing::startup},
                                                          {"plan", &Timing::plan},
                                                          {"read", &Timing::read},
                                                          {"upload", &Timing::upload},
                                                          {"compute", &Timing::compute},
                                                          {"download", &Timing::download},
                                                          {"total", &Timing::total}}};

/// Who did a job, and how long it took.
struct JobReport {
    std::string backend; ///< "cpu" or "gpu": the one that really did the work
    std::string path;    ///< "fftw", "cufft" or "fused"; empty if there was no FFT
    std::string note;    ///< why `auto` chose the CPU, if it did
    Timing timing;
    int threads = 0;           ///< on the CPU
    int64_t samples = 0;       ///< how many went in
    int64_t uploadedBytes = 0; ///< of samples; 0 if they were resident on the GPU
    std::vector<std::string> warnings;

    /// Adds a later job of the same analysis. The back end that took more samples gives its name.
    void add(const JobReport& later);
    /// Adds a warning unless it is there already.
    void warn(const std::string& warning);
};

} // namespace sidelobe
