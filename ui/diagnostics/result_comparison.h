#pragma once

#include "ui/session/subject.h"

#include <QWidget>

namespace sidelobe::ui {

class Notice;
class Table;

/// The numbers of a measurement from both back ends, side by side.
class ResultComparison : public QWidget {
public:
    explicit ResultComparison(Session& session);

    void run(const Request& request);

private:
    Session& session_;
    Notice* notice_;
    Table* table_;
    JobRunner runner_;
};

} // namespace sidelobe::ui
