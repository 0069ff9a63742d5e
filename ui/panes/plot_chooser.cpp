#include "ui/panes/plot_chooser.h"

#include "core/project/pane_looks.h"
#include "ui/format.h"

#include <QMenu>

#include <algorithm>

namespace sidelobe::ui {
PlotChooser::PlotChooser(std::shared_ptr<PaneModel> model) : QPushButton("Plots"), model_(std::move(model)) {
    setObjectName("resultPlots");
    setToolTip("The plots that are drawn");
    setMenu(new QMenu(this));
    connect(menu(), &QMenu::aboutToShow, this, &PlotChooser::fillMenu);
    hide();
}

std::vector<PlotPane> PlotChooser::chosenAmong(std::vector<PlotPane> all) {
    names_ = plotNames(all);
    std::vector<PlotPane> chosen;
    ticked_.clear();
    for (const size_t index : chosenPlots(names_, model_->display())) {
        ticked_.push_back(names_[index]);
        chosen.push_back(std::move(all[index]));
    }
    setVisible(names_.size() > 1);
    return chosen;
}

void PlotChooser::fillMenu() {
    menu()->clear();
    for (const std::string& name : names_) {
        QAction* action = menu()->addAction(toQString(name).replace('&', "&&"), this, [this, name] {
            std::vector<std::string> ticked = ticked_;
            if (std::erase(ticked, name) == 0)
                ticked.push_back(name);
            model_->edit([&](Pane& pane) { pane.display.plots = ticked; });
        });
        action->setCheckable(true);
        action->setChecked(std::ranges::count(ticked_, name) > 0);
        action->setEnabled(!action->isChecked() || ticked_.size() > 1);
    }
}

} // namespace sidelobe::ui
