#pragma once

#include "core/analyses/analysis.h"
#include "core/analyses/result.h"
#include "core/spectra/selection.h"

namespace sidelobe {

/// What requests are run on, and what holds where they say nothing.
struct Scope {
    Path file;
    std::span<const Channel> channels;
    std::vector<size_t> chosen{0}; ///< the channels for an analysis that takes them one by one
    Selection selection;
    std::map<size_t, Path> otherFiles; ///< by the index of a channel that is not of `file`
    bool judgedLater = false;          ///< whether the results may be held to further limits
    int threads = 0;                   ///< how many analyses may compute at once; 0 for one on each core

    const Path& fileOf(size_t channel) const;
};

/// Why one channel has no result.
struct Failure {
    std::string analysis;
    size_t channel = 0;
    std::string message;
};

struct Findings {
    std::vector<Result> results;
    std::vector<Failure> failures;
};

/// Runs the requests in one pass, and judges their limits. The results are in the order of their channels'
/// choice, and then in that of the requests; those of requests that name their own channels follow. It may be
/// called from several threads at once. It throws ErrorKind::Usage for a request that does not fit, and
/// goes on if a channel holds no answer.
Findings run(Backend& backend, const Scope& scope, std::span<const Request> requests,
             const Control& control = {});

/// For a caller that needs every result. It throws the first failure as ErrorKind::InputOutput.
std::vector<Result> run(Backend& backend, const Scope& scope, const Request& request,
                        const Control& control = {});

/// Whether it runs on each of the scope's chosen channels, and not on channels of its own.
bool followsChoice(const Request& request);

/// The work and the warnings of all of them.
JobReport reportOf(std::span<const Result> results);

} // namespace sidelobe
