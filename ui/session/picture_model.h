#pragma once

#include "core/view/channel_view.h"
#include "ui/session/scan_runner.h"

#include <QSize>

namespace sidelobe::ui {

/// Keeps the waveform and the spectrogram of the active channel up with the session.
class PictureModel : public QObject {
    Q_OBJECT

public:
    explicit PictureModel(Session& session);

    /// Null until the active channel has something to show. Just after a change, it has the earlier settings.
    const ChannelView* view() const { return shown_.view.get(); }
    /// The finished or running first pass of this channel under these scan settings, if there is one.
    std::shared_ptr<Scan> firstPassOf(const ChannelPointer& channel, const AnalysisSettings& settings) const;
    /// Whether the first pass has been cancelled or has failed.
    bool halted() const { return passRunner_.halted(); }
    /// Whether a pass for the detail of the view is running.

    /// The spectrogram of the view at this size, in levels to which reference().offsetDb must be added.
    /// Finer data than is at hand are fetched in the background.
    const Picture& picture(QSize pixels);
    /// Rises whenever picture() has given other levels.
    int64_t pictureNumber() const { return pictureNumber_; }
    /// The level on screen of the pixel at that point; NaN outside the picture.
    double levelAt(double seconds, double frequencyHz) const;
    Waveform waveform(int width) const;

    LevelReference reference() const;
    /// The levels on screen at the ends of the colour map.
    Interval colorRangeDb() const;

signals:
    /// There is something else to draw, other than by a change of the view.
    void changed();
    /// levelAt() has other answers.
    void pictureMade();

private:
    struct Entry {
        ChannelPointer channel;
        std::shared_ptr<ChannelView> view;
    };

    void followSession();
    void schedule();
    void makeView();
    void show(Entry entry);
    void takeProgress();
    Viewport viewportOf(QSize pixels) const;

    Session& session_;
    ChannelPointer channel_; ///< these three are what is wanted
    AnalysisSettings settings_;
    BackendChoice backend_ = BackendChoice::Auto;
    Entry shown_;
    Scale scale_ = Scale::Power; ///< on which shown_ is read
    bool upToDate_ = false;      ///< whether shown_ is what is wanted
    std::deque<Entry> kept_;     ///< newest first
    std::optional<Interval> automaticRangeDb_;

    Viewport viewport_;
    Picture picture_;
    bool stale_ = true;
    int64_t pictureNumber_ = 0;

    std::atomic<bool> userWaits_ = false;
    ScanRunner passRunner_;
    ScanRunner detailRunner_;
};

} // namespace sidelobe::ui
