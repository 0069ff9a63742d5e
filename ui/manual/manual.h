#pragma once

// The pages of docs/, as they are embedded in the program.

#include <QImage>
#include <QStringList>

#include <optional>

class QTextDocument;
class QUrl;

namespace sidelobe::ui {

struct ManualPlace {
    QString page;   ///< from docs/ on, such as "walkthroughs/bearing.md"
    QString anchor; ///< of a heading; empty for the top
    bool operator==(const ManualPlace&) const = default;
};

inline constexpr const char* contentsPage = "index.md";

/// A heading, and all up to the next.
struct ManualSection {
    ManualPlace place;
    QString heading;
    int level = 1;
    int firstBlock = 0; ///< in the page's document
    QString text;
    QList<ManualPlace> links; ///< those that stay in the manual
};

/// Page by page, each in reading order.
const QList<ManualSection>& manualSections();

/// For a place without an anchor, the first of its page. Null if there is none.
const ManualSection* sectionAt(const ManualPlace& place);

/// The sections that have every word, the best first.
QList<const ManualSection*> searchManual(const QStringList& words);

void readManualPage(const QString& page, QTextDocument& document);

/// Null if the manual lacks it.
QImage manualPicture(const QString& path);

/// From docs/ on, the file that a link on that page leads to. It begins with ".." if that is outside.
QString linkedPath(const QString& page, const QUrl& link);

/// None if the link leaves the manual.
std::optional<ManualPlace> linkedPlace(const QString& page, const QUrl& link);

/// As GitHub makes it, before it numbers the repeats.
QString anchorOf(const QString& heading);

} // namespace sidelobe::ui
