#include "ui/shell/commands/background_export.h"

#include "core/io/export/output_path.h"
#include "core/project/file_parameters.h"
#include "ui/format.h"

namespace sidelobe::ui {
namespace {

/// The file dialog has asked about the file that the user named, but not about the other half of a pair.
void refuseUnaskedReplacement(const Path& path) {
    std::error_code unknown;
    if (std::filesystem::exists(path, unknown))
        return;
    for (const Path& written : filesWrittenFor(path))
        if (std::filesystem::exists(written, unknown))
            throw fileError(written, "exists already, and would be replaced. Choose another name.");
}

} // namespace

std::vector<Path> inputsOf(const Session& session) {
    std::vector<Path> inputs = filesNamedBy(session.workspace().settings.measurements);
    inputs.push_back(session.workspace().savedAs);
    for (const FileEntry& entry : session.workspace().files) {
        inputs.push_back(entry.path);
        if (const std::shared_ptr<const Recording> recording = session.library().recording(entry.id))
            inputs.insert(inputs.end(), recording->files.begin(), recording->files.end());
    }
    return inputs;
}

void exportInBackground(Session& session, QObject* owner, const Path& path,
                        std::function<Warnings(const Control&)> write,
                        std::function<void(const Message&)> tell) {
    if (!tell)
        tell = [&session](const Message& message) { session.tell(message); };
    auto* runner = new JobRunner(session.jobs(), "Exporting", owner);
    runner->setLabel({"Export", pathText(path.filename())});
    QObject::connect(runner, &JobRunner::busyChanged, runner, [runner](bool busy) {
        if (!busy)
            runner->deleteLater();
    });
    QObject::connect(runner, &JobRunner::cancelled, runner, [tell, path] {
        tell({Severity::Note, "The export to " + pathText(path.filename()) + " was cancelled."});
    });
    runner->start(
        [path, inputs = inputsOf(session), write = std::move(write)](const Control& control) {
            refuseToOverwrite(path, inputs);
            refuseUnaskedReplacement(path);
            return write(control);
        },
        [tell, path](const Warnings& warnings) {
            QString text = "Saved " + pathText(path) + ".";
            for (const std::string& warning : warnings)
                text += ' ' + toQString(warning);
            tell({warnings.empty() ? Severity::Note : Severity::Warning, text});
        },
        [tell](const std::exception& error) {
            tell({Severity::Error, "The export failed. " + messageOf(error)});
        });
}

} // namespace sidelobe::ui
