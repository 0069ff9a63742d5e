#pragma once

#include "ui/manual/manual.h"

#include <QTextBrowser>

namespace sidelobe::ui {

/// One page of the manual at a time, and the way that led there.
class ManualView : public QTextBrowser {
    Q_OBJECT

public:
    ManualView();

    /// It marks the words, and brings the section's first into view.
    void turnTo(const ManualPlace& place, const QStringList& words = {});
    void follow(const QUrl& link);
    ManualPlace place() const { return visits_.isEmpty() ? ManualPlace() : visits_[at_].place; }

    /// −1 is back, and 1 is forward.
    bool canGo(int steps) const { return at_ + steps >= 0 && at_ + steps < visits_.size(); }
    void go(int steps);
    void backward() override { go(-1); }
    void forward() override { go(1); }

    void mark(const QStringList& words);
    void changeTextSize(int pixels);

signals:
    void turned();
    /// A link leads to something that cannot be shown. The page stays.
    void refused(const QString& message);

protected:
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    struct Visit {
        ManualPlace place;
        /// What is at the top of the view. Unlike a number of pixels, it outlasts a new layout.
        int topBlock = 0;
        double partAbove = 0; ///< of that block's height
    };
    struct Picture {
        int position = 0;
        QImage image;
        int shownWidth = 0;
    };

    void load();
    void takePictures(QTextDocument& page);
    void fitPictures();
    void noteScrolling();
    void scrollBack();

    QList<Visit> visits_;
    qsizetype at_ = -1;
    QList<Picture> pictures_;
    QStringList marked_;
    int textPixels_ = 14;
    bool dark_ = false;
    bool layingOut_ = false; ///< the view then scrolls by itself
};

} // namespace sidelobe::ui
