#pragma once

#include "ui/session/pane_model.h"
#include "ui/session/scan_store.h"

#include <deque>

namespace sidelobe::ui {

/// The samples of a pane's channels, at any zoom.
class WaveformModel : public PaneModel {
public:
    WaveformModel(Session& session, Pane pane);

    void update() override;
    CatchUp catchUp() override;

    /// The channels that are drawn: those that share the lead's axis, and no more than can be told apart.
    const std::vector<ShownChannel>& lanes() const { return lanes_; }
    bool isClipped(const ShownChannel& lane) const;
    /// The best that is known of each lane. Finer data are fetched in the background.
    std::vector<Waveform> waveforms(Interval seconds, int width);

private:
    struct Detail {
        ChannelPointer channel;
        std::shared_ptr<Envelope> envelope;
    };

    void fetch(const std::vector<Detail>& wanted);

    std::vector<ShownChannel> lanes_;
    std::deque<Detail> details_; ///< newest first
    std::vector<Detail> coming_;
    int width_ = 0; ///< that was last drawn
    ScanRunner runner_;
};

/// The edges of the pixels that show this time, in the channel's samples.
std::vector<double> sampleEdges(const ShownChannel& shown, Interval seconds, int width);

} // namespace sidelobe::ui
