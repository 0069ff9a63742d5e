#pragma once

#include "app/cli/console.h"
#include "app/cli/options.h"
#include "app/parser/parser.h"
#include "core/base/json.h"
#include "core/compute/verifying_backend.h"

namespace sidelobe::cli {

/// One run of a command: its arguments, its back end, its warnings, and how it ends.
class Session {
public:
    Session(Invocation invocation, const EngineOptions& engineOptions, std::stop_token stop);

    const Given& arguments() const { return invocation_.arguments; }
    const std::string& operand() const { return invocation_.operand; }
    const std::vector<std::string>& operands() const { return invocation_.operands; }
    /// 0 for one on each core.
    int threads() const { return engineOptions_.threads; }
    const Control& control() const { return control_; }
    /// The control of step `index` of `count` equal ones.
    Control step(size_t index, size_t count) const;

    Engine& engine();
    /// The one that --backend names, cross-checked if --verify is given.
    Backend& backend();

    /// Throws if -o would replace one of these files.
    void protect(std::span<const Path> inputs) const;
    /// The path of -o, if it is given. Throws now, before any long work, if it could not be written.
    std::optional<Path> output(const std::vector<std::string>& extensions);
    /// The same, for a command that needs it.
    Path requiredOutput(const std::vector<std::string>& extensions);

    /// Prints the warning, once, and keeps it for the JSON.
    void warn(const std::string& warning);
    /// Counts a job towards the time and the back end that finish() names.
    void record(const JobReport& report);
    /// Counts all the time so far, for work that takes no back end.
    void recordOwnWork();

    /// Prints text ahead of the result, unless that is JSON.
    void printEarly(const std::string& text);
    /// Prints one of the two, with what all commands add. Then throws if --verify found a mismatch.
    void finish(Json json, std::string text);

private:
    Invocation invocation_;
    EngineOptions engineOptions_;
    BackendChoice backendChoice_;
    Stopwatch sinceStart_;
    ProgressLine progress_;
    Control control_;
    std::optional<Engine> engine_;
    std::optional<VerifyingBackend> verifier_;
    std::optional<Path> output_;
    JobReport report_;
};

} // namespace sidelobe::cli
