#include "app/cli/session.h"

#include "core/base/platform/file.h"
#include "core/io/export/output_path.h"
#include "core/present/result_json.h"
#include "core/spectra/labels.h"

#include <fmt/core.h>

namespace sidelobe::cli {
namespace {

std::string reportText(const JobReport& report) {
    const bool onGpu = report.backend == "gpu";
    const std::string threads =
        onGpu ? "" : fmt::format(", {} thread{}", report.threads, report.threads == 1 ? "" : "s");
    return fmt::format("Computed on the {} ({}{}) in {}, at {}.\n{}{}", onGpu ? "GPU" : "CPU", report.path,
                       threads, quantityText(report.timing.total, "s", 3),
                       quantityText(double(report.samples) / report.timing.total, "S/s", 3), report.note,
                       report.note.empty() ? "" : "\n");
}

std::string checkText(const CrossCheck& check) {
    return fmt::format("the worst error is {:.2g}, and the limit is {:.2g}.", check.error, check.limit);
}

} // namespace

Session::Session(Invocation invocation, const EngineOptions& engineOptions, std::stop_token stop)
    : invocation_(std::move(invocation)), engineOptions_(engineOptionsFrom(arguments(), engineOptions)),
      backendChoice_(backendChoiceFrom(arguments())), control_{std::move(stop), [this](double fraction) {
                                                                   progress_.show(fraction);
                                                               }} {}

Control Session::step(size_t index, size_t count) const {
    return control_.part(double(index) / double(count), double(index + 1) / double(count));
}

Engine& Session::engine() {
    return engine_ ? *engine_ : engine_.emplace(engineOptions_);
}

Backend& Session::backend() {
    Backend& chosen = engine().backend(backendChoice_);
    if (!arguments().has("verify"))
        return chosen;
    return verifier_ ? *verifier_ : verifier_.emplace(chosen, engine().backend(BackendChoice::Cpu));
}

void Session::protect(std::span<const Path> inputs) const {
    if (const std::optional<std::string> name = arguments().text("o"))
        refuseToOverwrite(pathFromUtf8(*name), inputs);
}

std::optional<Path> Session::output(const std::vector<std::string>& extensions) {
    if (const std::optional<std::string> name = arguments().text("o")) {
        output_ = pathFromUtf8(*name);
        requireExtension(*output_, extensions);
        const OutputFile trial(*output_);
    }
    return output_;
}

Path Session::requiredOutput(const std::vector<std::string>& extensions) {
    if (!output(extensions))
        throw Error(ErrorKind::Usage,
                    fmt::format("Name the file to write, such as -o out.{}", extensions.front()));
    return *output_;
}

void Session::warn(const std::string& warning) {
    const size_t known = report_.warnings.size();
    report_.warn(warning);
    if (report_.warnings.size() > known) {
        progress_.clear();
        printMessage("warning", warning);
    }
}

void Session::record(const JobReport& report) {
    for (const std::string& warning : report.warnings)
        warn(warning);
    report_.add(report);
}

void Session::recordOwnWork() {
    const double seconds = sinceStart_.seconds();
    record({.backend = "cpu", .timing = {.compute = seconds, .total = seconds}});
}

void Session::printEarly(const std::string& text) {
    progress_.clear();
    if (!arguments().has("json"))
        printResult(printable(text));
}

void Session::finish(Json json, std::string text) {
    if (output_) {
        json.set("output", toUtf8(*output_));
        text += fmt::format("Wrote {}\n", toUtf8(*output_));
    }
    if (!report_.path.empty())
        text += reportText(report_);
    const CrossCheck check = verifier_ ? verifier_->worst() : CrossCheck();
    if (verifier_ && check.agrees())
        text += "Verified against the CPU in double precision: " + checkText(check) + "\n";
    json.update(workJson(report_, verifier_ ? std::optional(check) : std::nullopt));
    progress_.clear();
    printResult(arguments().has("json") ? json.dump() : printable(text));
    if (!check.agrees())
        throw Error(ErrorKind::CheckFailed, "The result differs from the CPU's in double precision: " +
                                                checkText(check) + " Do not rely on it, and run doctor.");
}

} // namespace sidelobe::cli
