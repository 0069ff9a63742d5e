#include "ui/manual/manual.h"

#include <QDirIterator>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextDocument>
#include <QUrl>

namespace sidelobe::ui {
namespace {

constexpr const char* root = ":/manual/";

const QStringList& pages() {
    static const QStringList all = [] {
        QStringList found;
        for (QDirIterator files(root, {"*.md"}, QDir::Files, QDirIterator::Subdirectories); files.hasNext();)
            found << QDir(root).relativeFilePath(files.next());
        found.sort();
        return found;
    }();
    return all;
}

QList<ManualSection> sectionsOf(const QString& page) {
    QTextDocument document;
    readManualPage(page, document);
    QList<ManualSection> sections;
    QHash<QString, int> uses;
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        if (const int level = block.blockFormat().headingLevel(); level > 0) {
            QString anchor = anchorOf(block.text());
            if (const int earlier = uses[anchor]++; earlier > 0)
                anchor += '-' + QString::number(earlier);
            sections.append({{page, anchor}, block.text(), level, block.blockNumber()});
        } else if (!sections.isEmpty()) {
            sections.back().text += block.text().remove(QChar::ObjectReplacementCharacter) + ' ';
            for (const QTextLayout::FormatRange& part : block.textFormats())
                if (const QString link = part.format.anchorHref(); !link.isEmpty())
                    if (const std::optional<ManualPlace> place = linkedPlace(page, link))
                        sections.back().links << *place;
        }
    }
    return sections;
}

/// 0 if the section lacks one of the words.
qsizetype scoreOf(const ManualSection& section, const QStringList& words) {
    constexpr qsizetype mostCounted = 10;
    const QString phrase = words.join(' ');
    qsizetype score = section.heading.compare(phrase, Qt::CaseInsensitive) == 0 ? 10 * mostCounted : 0;
    if (words.size() > 1 && section.text.contains(phrase, Qt::CaseInsensitive))
        score += mostCounted;
    for (const QString& word : words) {
        const qsizetype own = std::min(section.text.count(word, Qt::CaseInsensitive), mostCounted) +
                              (section.heading.contains(word, Qt::CaseInsensitive) ? 2 * mostCounted : 0);
        if (own == 0)
            return 0;
        score += own;
    }
    return score;
}

} // namespace

const QList<ManualSection>& manualSections() {
    static const QList<ManualSection> all = [] {
        QList<ManualSection> sections;
        for (const QString& page : pages())
            sections << sectionsOf(page);
        return sections;
    }();
    return all;
}

const ManualSection* sectionAt(const ManualPlace& place) {
    for (const ManualSection& section : manualSections())
        if (section.place.page == place.page && (place.anchor.isEmpty() || section.place == place))
            return &section;
    return nullptr;
}

QList<const ManualSection*> searchManual(const QStringList& words) {
    std::vector<std::pair<qsizetype, const ManualSection*>> scored;
    for (const ManualSection& section : manualSections())
        if (const qsizetype score = scoreOf(section, words); score > 0)
            scored.emplace_back(score, &section);
    std::ranges::stable_sort(scored, std::greater(), [](const auto& entry) { return entry.first; });
    QList<const ManualSection*> found;
    for (const auto& [score, section] : scored)
        found << section;
    return found;
}

void readManualPage(const QString& page, QTextDocument& document) {
    // Comments are the manual's only HTML. Qt would lose the text after any other word in angle brackets.
    static const QRegularExpression comment(R"((?ms)^[ \t]*<!--.*?-->)");
    QFile file(root + page);
    const QByteArray markdown =
        file.open(QIODevice::ReadOnly | QIODevice::Text) ? file.readAll() : QByteArray();
    document.setMarkdown(QString::fromUtf8(markdown).remove(comment),
                         {QTextDocument::MarkdownDialectGitHub, QTextDocument::MarkdownNoHTML});
}

QImage manualPicture(const QString& path) {
    return QImage(root + path, "PNG");
}

QString linkedPath(const QString& page, const QUrl& link) {
    return link.path().isEmpty() ? page : QDir::cleanPath(page.left(page.lastIndexOf('/') + 1) + link.path());
}

std::optional<ManualPlace> linkedPlace(const QString& page, const QUrl& link) {
    const QString path = linkedPath(page, link);
    if (!link.isRelative() || !pages().contains(path))
        return std::nullopt;
    return ManualPlace{path, link.fragment(QUrl::FullyDecoded).toLower()};
}

QString anchorOf(const QString& heading) {
    static const QRegularExpression dropped(R"([^\p{L}\p{M}\p{N}_ -])");
    return heading.toLower().remove(dropped).replace(' ', '-');
}

} // namespace sidelobe::ui
