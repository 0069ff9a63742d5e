#pragma once

#include "core/calculator/calculator.h"

#include <QString>

namespace sidelobe::ui {

class Session;

/// What an expression may name just now.
struct Vocabulary {
    struct Word {
        QString text; ///< such as "left" or "lowpass(x, hz)"
        QString meaning;
    };
    NamedChannels channels;
    std::map<std::string, double> shifts; ///< of their files
    std::vector<Word> words;              ///< the channels, and then the functions and constants
};

Vocabulary vocabularyOf(const Session& session);

/// For an empty editor: expressions that would work on the active channel.
QString exampleFor(const Session& session);

} // namespace sidelobe::ui
