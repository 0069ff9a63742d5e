#include "ui/render/save_figure.h"

#include "ui/dialogs/file_chooser.h"
#include "ui/render/render_plot.h"
#include "ui/shell/commands/background_export.h"

#include <QWidget>

namespace sidelobe::ui {

void askAndSaveFigure(Session& session, QWidget* parent, Figure figure, const Path& suggestion,
                      const std::function<void(const Message&)>& tell) {
    const auto save = [&session, parent, shared = std::make_shared<const Figure>(std::move(figure)),
                       tell](const Path& path, int) {
        const auto write = [path, shared](const Control& control) {
            OutputFile file(path);
            file.write(pictureBytes(path, *shared));
            control.throwIfStopped();
            file.commit();
            return Warnings();
        };
        exportInBackground(session, parent, path, write, tell);
    };
    askWhereToSave(parent, "Export a picture", suggestion, {{"PNG", "png"}, {"PDF", "pdf"}}, save);
}

} // namespace sidelobe::ui
