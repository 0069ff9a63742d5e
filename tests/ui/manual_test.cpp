// Help > Manual: where it opens, and how it is read.

#include "core/project/arranging.h"
#include "tests/ui/dialog_hands.h"
#include "ui/manual/help_places.h"
#include "ui/manual/manual_view.h"
#include "ui/shell/page_bar.h"

using namespace sidelobe;
using namespace sidelobe::ui;

namespace {

void openTone(Workbench& bench) {
    bench.open(bench.write("tone.f32", 8192, 1, [](double at) { return sine(1000, at); }), "8192");
}

ManualView& pressF1(Workbench& bench) {
    returnTo(bench.window);
    QTest::keyClick(&bench.window, Qt::Key_F1);
    if (!QTest::qWaitFor([] { return qobject_cast<ManualView*>(QApplication::focusWidget()) != nullptr; }))
        qFatal("The manual did not open.");
    return static_cast<ManualView&>(*QApplication::focusWidget());
}

/// The heading that begins in the upper part of the view, or that the end of the page keeps from getting
/// there.
bool showsHeading(const ManualView& view, const QString& heading) {
    const bool atEnd = view.verticalScrollBar()->value() == view.verticalScrollBar()->maximum();
    for (QTextBlock block = view.document()->begin(); block.isValid(); block = block.next()) {
        const int top = view.cursorRect(QTextCursor(block)).top();
        if (block.blockFormat().headingLevel() > 0 && top >= 0 && top < (atEnd ? view.height() : 40) &&
            block.text().compare(heading, Qt::CaseInsensitive) == 0)
            return true;
    }
    qWarning() << "The view of" << view.place().page << "is not at" << heading;
    return false;
}

bool showsItsPlace(const ManualView& view) {
    const ManualSection* section = sectionAt(view.place());
    if (section == nullptr)
        qWarning() << "The manual lacks" << view.place().page << view.place().anchor;
    return section != nullptr && showsHeading(view, section->heading);
}

/// The first letter of each run of text whose format passes.
QList<QTextCursor> runsWhere(const ManualView& view,
                             const std::function<bool(const QTextCharFormat&)>& passes) {
    QList<QTextCursor> runs;
    for (QTextBlock block = view.document()->begin(); block.isValid(); block = block.next())
        for (const QTextLayout::FormatRange& part : block.textFormats())
            if (passes(part.format))
                runs.emplace_back(block).setPosition(block.position() + part.start + 1);
    return runs;
}

QStringList allPages() {
    QStringList pages;
    for (QDirIterator files("docs", {"*.md"}, QDir::Files, QDirIterator::Subdirectories); files.hasNext();)
        pages << files.next().section('/', 1);
    return pages;
}

} // namespace

class ManualTest : public QObject {
    Q_OBJECT

public slots:
    void browse(const QUrl& url) { browsed_ << url; }

private slots:
    void initTestCase() {
        prepareApplication();
        QDesktopServices::setUrlHandler("https", this, "browse");
    }
    void cleanupTestCase() { QDesktopServices::unsetUrlHandler("https"); }

    void headingsHaveTheAnchorsOfGitHub() {
        QCOMPARE(anchorOf("A pane's channels"), "a-panes-channels");
        QCOMPARE(anchorOf("Is phase-noise in µs_2?"), "is-phase-noise-in-µs_2");
        QCOMPARE(anchorOf("CPU & GPU"), "cpu--gpu");
        QVERIFY(linkedPlace("walkthroughs/any.md", QUrl("../cli.md#eval")) ==
                (ManualPlace{"cli.md", "eval"}));
        QVERIFY(linkedPlace("cli.md", QUrl("#eval")) == (ManualPlace{"cli.md", "eval"}));
    }

    void withNoFileItOpensAtTheFirstSteps() {
        Workbench bench;
        const ManualView& view = pressF1(bench);
        QCOMPARE(view.place().page, "first-steps.md");
        QVERIFY(showsItsPlace(view));
    }

    void everyAnalysisOpensAtItsHeading() {
        Workbench bench;
        openTone(bench);
        QStringList missed;
        for (const Analysis& analysis : analysisTable()) {
            bench.session.edit([&](Workspace& workspace) { showMeasurement(workspace, {analysis.name}); });
            const ManualView& view = pressF1(bench);
            if (!showsHeading(view, toQString(analysis.name)))
                missed << toQString(analysis.name);
        }
        QCOMPARE(missed.join(' '), "");
    }

    void everyPanePageAndTabOpensAtAHeading() {
        Workbench bench;
        openTone(bench);
        for (const PaneType& type : paneTypes) {
            if (type.kind == PaneKind::Measurement)
                continue;
            bench.window.action(QString("change-") + type.name)->trigger();
            QVERIFY2(showsItsPlace(pressF1(bench)), type.name);
            QVERIFY(bench.window.currentPane().pane().kind == type.kind);
        }
        for (int tab = 0; tab < bench.window.tabs()->count(); ++tab) {
            bench.window.showTab(bench.window.tabs()->tabText(tab));
            bench.window.tabs()->currentWidget()->setFocus();
            QVERIFY2(showsItsPlace(pressF1(bench)), qPrintable(bench.window.tabs()->tabText(tab)));
        }
        bench.trigger("batch");
        auto* pages = bench.find<QTabBar>("pages");
        QList<ManualPlace> places;
        for (int page = 0; page < pages->count(); ++page) {
            pages->setCurrentIndex(page);
            const ManualView& view = pressF1(bench);
            QVERIFY2(showsItsPlace(view) && !places.contains(view.place()), qPrintable(pages->tabText(page)));
            places << view.place();
        }
        QCOMPARE(places.size(), 3);
    }

    void everyPageIsListedAndWhole() {
        Workbench bench;
        ManualView& view = pressF1(bench);
        QStringList listed;
        for (QTreeWidgetItemIterator item(view.window()->findChild<QTreeWidget*>("manualPages"));
             *item != nullptr; ++item)
            listed << (*item)->data(0, Qt::UserRole).toString();
        QStringList faults;
        for (const QString& page : allPages()) {
            view.turnTo({page});
            if (!listed.contains(page) || !showsItsPlace(view))
                faults << page + " is not in the contents";
            if (view.toPlainText().contains("[Picture: ") || view.toPlainText().contains("\n<!--"))
                faults << page + " lacks a picture, or shows a comment";
            if (view.horizontalScrollBar()->maximum() > view.document()->documentMargin())
                faults << page + " is too wide by " + QString::number(view.horizontalScrollBar()->maximum());
        }
        for (const ManualSection& section : manualSections())
            for (const ManualPlace& link : section.links)
                if (sectionAt(link) == nullptr)
                    faults << section.place.page + " links to " + link.page + '#' + link.anchor;
        QVERIFY(allPages().size() > 20);
        for (const QString& fault : faults)
            qWarning().noquote() << fault;
        QVERIFY(faults.isEmpty());
    }

    void backReturnsToWhereALinkWasClicked() {
        Workbench bench;
        ManualView& view = pressF1(bench);
        view.window()->resize(700, 300);
        QTest::keyClick(&view, Qt::Key_Home, Qt::AltModifier);
        QCOMPARE(view.place().page, "index.md");
        const QList<QTextCursor> links = runsWhere(view, [](const QTextCharFormat& format) {
            return linkedPlace("index.md", format.anchorHref()) && format.isAnchor();
        });
        QVERIFY(!links.isEmpty());
        const QTextCursor& link = links.back();
        view.setTextCursor(link);
        const int scrolled = view.verticalScrollBar()->value();
        QVERIFY(scrolled > 0);
        const QString target = link.charFormat().anchorHref().section('#', 0, 0);
        QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.cursorRect(link).center());
        QTRY_COMPARE(view.place().page, target);

        QTest::keyClick(&view, Qt::Key_Left, Qt::AltModifier);
        QCOMPARE(view.place().page, "index.md");
        QCOMPARE(view.verticalScrollBar()->value(), scrolled);
        QTest::keyClick(&view, Qt::Key_Right, Qt::AltModifier);
        QCOMPARE(view.place().page, target);
        QVERIFY(!view.window()->findChild<QAction*>("manualForward")->isEnabled());
    }

    void aLinkThatLeavesTheManualKeepsThePage() {
        Workbench bench;
        ManualView& view = pressF1(bench);
        view.turnTo({"cli.md"});
        const QString before = view.toPlainText();
        view.follow(QUrl("../examples/none.c"));
        QVERIFY(view.window()->findChild<QLabel*>("manualNotice")->isVisible());
        QVERIFY(view.window()
                    ->findChild<QLabel*>("manualNotice")
                    ->text()
                    .startsWith("examples/none.c is not in the manual"));
        view.follow(QUrl("https://example.invalid/cli.md"));
        QCOMPARE(browsed_, {QUrl("https://example.invalid/cli.md")});
        QVERIFY(before.size() > 1000 && view.toPlainText() == before);
    }

    void theSearchFindsAHeadingFirst() {
        Workbench bench;
        const ManualView& view = pressF1(bench);
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_F, Qt::ControlModifier);
        QTest::keyClicks(QApplication::focusWidget(), "Cepstrum\r");
        QVERIFY(showsHeading(view, "cepstrum"));
        QCOMPARE(view.extraSelections().size(), view.toPlainText().count("cepstrum", Qt::CaseInsensitive));
        const ManualPlace best = view.place();
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Down);
        QVERIFY(view.place() != best &&
                sectionAt(view.place())->text.contains("cepstrum", Qt::CaseInsensitive));

        const ManualPlace second = view.place();
        QTest::keyClicks(QApplication::focusWidget(), " xyzzy\r");
        QCOMPARE(view.window()->findChild<QTreeWidget*>("manualFound")->topLevelItem(0)->text(0),
                 "No section has these words.");
        QVERIFY(view.place() == second);
    }

    void picturesFollowTheWidthAndThePlaceStays() {
        Workbench bench;
        ManualView& view = pressF1(bench);
        view.turnTo({"first-steps.md"});
        const QTextCursor picture = runsWhere(view, &QTextCharFormat::isImageFormat).value(0);
        QVERIFY(!picture.isNull());
        const auto widthAt = [&](int windowWidth) {
            view.window()->resize(windowWidth, 400);
            QCoreApplication::processEvents();
            return picture.charFormat().toImageFormat().width();
        };
        const double wide = widthAt(800);
        QCOMPARE(widthAt(600), wide - 200);
        QCOMPARE(view.horizontalScrollBar()->maximum(), 0);

        view.turnTo({"cli.md", "eval"});
        view.window()->resize(900, 400);
        QCoreApplication::processEvents();
        QVERIFY(showsHeading(view, "eval"));
        applyTheme(darkTheme());
        const auto linkColor = [&] {
            return runsWhere(view, &QTextCharFormat::isAnchor).at(0).charFormat().foreground().color();
        };
        QTRY_COMPARE(linkColor(), darkTheme().accent);
        QVERIFY(showsHeading(view, "eval"));
        applyTheme(lightTheme());
    }

private:
    QList<QUrl> browsed_;
};

QTEST_MAIN(ManualTest)
#include "manual_test.moc"
