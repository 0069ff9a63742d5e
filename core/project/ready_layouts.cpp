#include "core/project/ready_layouts.h"

#include "core/base/unit_factor.h"
#include "core/project/arranging.h"

#include <algorithm>

namespace sidelobe {
namespace {

constexpr size_t mostTraces = 8;

Page readyPage(Arrangement& arrangement, ReadyPage which) {
    const auto add = [&](double share, Pane pane) {
        return Layout{enlist(arrangement, std::move(pane)), share};
    };
    const auto row = [](double share, std::vector<Layout> parts) {
        return Layout{-1, share, true, std::move(parts)};
    };
    const auto ofFile = [](PaneKind kind) {
        return Pane{.kind = kind, .wholeFile = true, .display = {.difference = kind == PaneKind::ChannelMap}};
    };
    Page page{readyPageNames.at(size_t(which))};
    switch (which) {
    case ReadyPage::Signal:
        page.layout.parts = {add(16, {.kind = PaneKind::Waveform}), add(42, {.kind = PaneKind::Spectrogram}),
                             add(42, {.kind = PaneKind::Spectrum})};
        break;
    case ReadyPage::Traces:
        page.layout.parts = {add(62, ofFile(PaneKind::Waveform)), add(38, ofFile(PaneKind::Spectrum))};
        break;
    case ReadyPage::Channels:
        page.layout.parts = {
            row(46, {add(57, ofFile(PaneKind::ChannelTable)), add(43, ofFile(PaneKind::ChannelMap))}),
            add(34, ofFile(PaneKind::Spectrum)), add(20, {.kind = PaneKind::Waveform})};
        page.tables = false;
        break;
    case ReadyPage::Iq:
        page.layout.parts = {
            add(55, {.kind = PaneKind::Spectrogram}),
            row(45, {add(62, {.kind = PaneKind::Spectrum, .display = {.extraTraces = {false, true, false}}}),
                     add(38, {.kind = PaneKind::XY})})};
        page.tables = false;
        break;
    }
    return page;
}

/// The standard page, and that one. A single channel opens on the standard one, even if it is complex.
Arrangement arrangementWith(ReadyPage page) {
    Arrangement arrangement = standardArrangement();
    if (page != ReadyPage::Signal)
        addReadyPage(arrangement, page);
    if (page != ReadyPage::Iq)
        std::ranges::reverse(arrangement.pages);
    return arrangement;
}

ReadyPage pageFor(const std::vector<Channel>& channels) {
    if (channels.size() > mostTraces)
        return ReadyPage::Channels;
    if (channels.front().source.complex)
        return ReadyPage::Iq;
    // Two channels are mostly stereo, but an oscilloscope gives volts.
    const auto inVolts = [](const Channel& channel) { return unitFactor(channel.unit, "V").has_value(); };
    const bool traces =
        channels.size() > 2 || (channels.size() == 2 && std::ranges::all_of(channels, inVolts));
    return traces ? ReadyPage::Traces : ReadyPage::Signal;
}

} // namespace

void addReadyPage(Arrangement& arrangement, ReadyPage page) {
    addPage(arrangement, readyPage(arrangement, page));
}

void arrangeFor(Workspace& workspace, const Recording& recording) {
    Arrangement& arrangement = workspace.settings.arrangement;
    const auto isAsItCame = [&](ReadyPage page) { return arrangement == arrangementWith(page); };
    const Arrangement suited = arrangementWith(pageFor(recording.channels));
    if (!workspace.savedAs.empty() || arrangement == suited ||
        std::ranges::none_of(
            std::array{ReadyPage::Signal, ReadyPage::Traces, ReadyPage::Channels, ReadyPage::Iq}, isAsItCame))
        return;
    arrangement = suited;
    const size_t page = recording.channels.size() > 1 && pageFor(recording.channels) == ReadyPage::Iq ? 1 : 0;
    workspace.focus = {page, leadingPane(arrangement, page)};
}

} // namespace sidelobe
