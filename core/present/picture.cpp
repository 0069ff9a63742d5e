#include "core/base/platform/file.h"
#include "core/base/platform/system.h"
#include "core/io/export/output_path.h"
#include "core/present/plot_file.h"
#include "core/present/renderer.h"

#include <QProcess>
#include <QTemporaryDir>

namespace sidelobe {
namespace {

QString toQt(const Path& path) {
    return QString::fromStdString(toUtf8(path));
}

void render(const Path& plotFile, const Path& picture, const Path& wanted, const Control& control) {
    const Path program = siblingProgram("sidelobe");
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("QT_QPA_PLATFORM", "offscreen");
    QProcess renderer;
    renderer.setProcessEnvironment(environment);
    renderer.start(toQt(program), {"--render", toQt(plotFile), "-o", toQt(picture)});
    if (!renderer.waitForStarted())
        throw fileError(wanted, "pictures are drawn by " + toUtf8(program) +
                                    ", which cannot be started. Install it, or choose another format.");
    while (renderer.state() != QProcess::NotRunning && !renderer.waitForFinished(50)) {
        if (control.stop.stop_requested())
            renderer.kill();
    }
    control.throwIfStopped();
    if (renderer.exitStatus() != QProcess::NormalExit || renderer.exitCode() != 0)
        throw fileError(wanted, (renderer.exitStatus() == QProcess::NormalExit
                                     ? "cannot be drawn: "
                                     : "cannot be drawn, since the renderer crashed. ") +
                                    renderer.readAllStandardError().trimmed().toStdString());
}

} // namespace

void savePicture(const Path& path, const Figure& plot, const Control& control) {
    requireExtension(path, {"png", "pdf"});
    const auto describe = [&](const Path& folder) {
        writePlotFile(folder / "plot.json", plot);
        return folder / "plot.json";
    };
    saveRendered(path, describe, control);
}

void saveRendered(const Path& path, const std::function<Path(const Path& folder)>& describe,
                  const Control& control) {
    OutputFile output(path);
    // The renderer writes here too, so that it leaves nothing beside the output if it is killed.
    const QTemporaryDir scratch;
    if (!scratch.isValid())
        throw fileError(path,
                        "cannot be drawn without a temporary folder: " + scratch.errorString().toStdString());
    const Path folder = pathFromUtf8(scratch.path().toStdString());
    const Path drawn = folder / ("picture." + extensionOf(path));
    render(describe(folder), drawn, path, control);

    const InputFile picture(drawn);
    std::vector<std::byte> bytes(picture.size());
    picture.read(0, bytes);
    output.write(bytes);
    output.commit();
}

bool isPicture(const Path& path) {
    return extensionOf(path) == "png" || extensionOf(path) == "pdf";
}

} // namespace sidelobe
