#pragma once

// What a pane computes, apart from how a command or Python says it.

#include "ui/panes/plot_numbers.h"

#include <QString>

namespace sidelobe::ui {

struct Computation {
    struct Option {
        enum class Form { Text, Flag, Number, File };
        std::string name; ///< on the command line, without the dashes
        QString value;
        Form form = Form::Text; ///< text is as the user gave it, even if it looks like a number
        bool operator==(const Option&) const = default;
    };
    using Options = std::vector<Option>;

    struct File {
        int id = 0;
        Path path;
        Options options;
    };

    /// It works on the last derived channel, or else on the only file. Each comes after those it rests on.
    std::vector<File> files;
    std::vector<DerivedChannel> derived;
    std::vector<NamedInput> inputs; ///< the channels of the files that the expressions name
    Options deriving;

    std::string analysis;      ///< empty for the samples themselves
    std::vector<int> channels; ///< empty where that goes without saying, or an option names them
    Options options;           ///< the range, and the analysis's parameters
    std::vector<Limit> limits;
    QString output; ///< the file that a command writes; empty if it prints its result

    std::string backend; ///< empty for the automatic choice
    GpuOptions gpu;

    QString caveat; ///< how it falls short of the pane, for the user
};

/// These throw ErrorKind::Usage, with the reason, for what cannot be done outside the window.
Computation computationOf(const PaneModel& model);
/// Of a request on the selection.
Computation computationOf(const Session& session, Request request);

/// The shortest text that is read as this very number.
QString exactText(double number);

} // namespace sidelobe::ui
