#pragma once

#include "core/view/plans.h"

#include <deque>

namespace sidelobe {

/// All that is known of one channel under one set of settings: a preview, the first pass, and the latest
/// passes for detail. Its scans run on other threads; everything else here is for one thread. A copy
/// shares the preview and the first pass.
class ChannelView {
public:
    /// `settings` come from scanSettings(). It reads samples only of a channel that is no longer than a
    /// frame, to find its missing ends. `recentSeconds` is the time constant of the exponential mean of one
    /// that grows.
    ChannelView(Channel channel, const AnalysisSettings& settings, bool grows = false,
                double recentSeconds = 0);
    /// Of a longer snapshot, whose first pass goes on from that of `earlier`.
    ChannelView(const ChannelView& earlier, Channel longer, double recentSeconds);

    const Channel& channel() const { return channel_; }
    const AnalysisSettings& settings() const { return settings_; }
    const Resolution& resolution() const { return framing_->resolution; }
    /// Null for a short channel.
    const std::shared_ptr<Scan>& preview() const { return preview_; }
    const std::shared_ptr<Scan>& firstPass() const { return firstPass_; }

    Viewport viewport(Interval seconds, Interval frequenciesHz, bool logFrequency, int width,
                      int height) const;

    /// The unfinished pass that this viewport needs beyond the first, if any. It may have been given before.
    std::shared_ptr<Scan> detailFor(const Viewport& viewport);

    /// The latest of those. Null if there is none.
    std::shared_ptr<const Scan> latestDetail() const { return details_.empty() ? nullptr : details_.front(); }

    /// The best that is known so far.
    void drawSpectrogram(const Viewport& viewport, Picture& picture) const;

    /// Levels that put the noise near the dark end of a colour map and the strongest cell at the bright end.
    std::optional<Interval> automaticRangeDb() const;
    int64_t bytes() const;

private:
    bool firstPassHasRead(const Viewport& viewport) const;

    Channel channel_;
    AnalysisSettings settings_;
    std::shared_ptr<const Framing> framing_;
    std::shared_ptr<Scan> preview_;
    std::shared_ptr<Scan> firstPass_;
    std::deque<std::shared_ptr<Scan>> details_; ///< newest first
};

/// From the first sample to the end of the last.
Interval durationOf(const Channel& channel);
/// The frequencies that the channel can hold.
Interval bandOf(const Channel& channel);

} // namespace sidelobe
