#pragma once

class QTextDocument;

namespace sidelobe::ui {

/// Starts a new page at each heading that would be parted from its first plot or from the first rows of its
/// table, and at each short table that would be split.
void keepHeadingsWithWhatFollows(QTextDocument& document);

} // namespace sidelobe::ui
