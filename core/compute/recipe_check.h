#pragma once

#include "core/compute/cross_check.h"

namespace sidelobe {

/// Holds `out`, which `subject` gave for the job, to `reference` in double, and likewise each step beneath.
/// Every step is given the subject's own inputs and is judged against their size: end to end, a comparison
/// or a phase could make any rounding as large as it liked.
CrossCheck checkSamples(Backend& subject, Backend& reference, const SamplesJob& job,
                        std::span<const double> out, const Control& control = {});

/// The same for all the samples that a frames job reads. It passes at once if they are not derived.
CrossCheck checkRecipe(Backend& subject, Backend& reference, const FramesJob& job,
                       const Control& control = {});

/// Runs the reductions and surveys that a derived channel rests on again on `subject`, and checks them. Those
/// of a channel that was calculated on a VerifyingBackend were checked then.
CrossCheck checkPasses(Backend& subject, Backend& reference, const SampleSource& source,
                       const Control& control = {});

/// The job on the samples as `subject` derives them, which is what its FFTs are held to.
FramesJob onSamplesOf(Backend& subject, FramesJob job, const Control& control = {});

} // namespace sidelobe
