#pragma once

#include "ui/session/pane_model.h"
#include "ui/session/scan_store.h"

#include <QSize>

namespace sidelobe::ui {

/// The spectrogram of a pane's leading channel.
class PictureModel : public PaneModel {
public:
    PictureModel(Session& session, Pane pane);

    void update() override;
    CatchUp catchUp() override;

    /// Null until the channel has something to show. Just after a change, it has the earlier settings.
    const ChannelView* view() const { return view_.get(); }
    /// The pane's, with the size that the zoom asks for.
    const AnalysisSettings& shownAnalysis() const { return zoomed_; }
    /// Whether its frames are so short that only the time in view is read.
    bool readsOnlyTheView() const { return onlyTheView_; }

    /// The spectrogram of the view at this size, in levels to which reference().offsetDb must be added.
    /// Finer data than is at hand are fetched in the background.
    const Picture& picture(QSize pixels);
    /// Rises whenever picture() has given other levels.
    int64_t pictureNumber() const { return pictureNumber_; }
    /// The level on screen of the pixel at that point; NaN outside the picture.
    double levelAt(double seconds, double frequencyHz) const;

    LevelReference reference() const;
    /// The levels on screen at the ends of the colour map.
    Interval colorRangeDb() const;

private:
    void followZoom();
    void schedule();
    void makeView();
    void show(const ChannelView& view);
    void takeProgress();

    ScanKey key_; ///< these three are what is wanted
    AnalysisSettings zoomed_;
    BackendChoice backend_ = BackendChoice::Auto;
    bool onlyTheView_ = false;
    std::unique_ptr<ChannelView> view_;
    Scale scale_ = Scale::Power; ///< on which view_ is read
    bool upToDate_ = false;      ///< whether view_ is what is wanted
    double progress_ = 0;        ///< of its preview and its first pass, when they were last looked at
    std::optional<Interval> automaticRangeDb_;
    Viewport viewport_;
    /// For the snapshot that is about to be shown.
    std::pair<ScanKey, std::shared_ptr<const ChannelView>> grown_;
    Picture picture_;
    bool stale_ = true;
    int64_t pictureNumber_ = 0;
    std::atomic<bool> refining_ = false;
    ScanRunner passRunner_;
    ScanRunner detailRunner_;
};

} // namespace sidelobe::ui
