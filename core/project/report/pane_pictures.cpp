#include "core/project/report/pane_pictures.h"

#include "core/compute/pass.h"
#include "core/project/derived.h"
#include "core/project/report/pane_plots.h"
#include "core/project/shifts.h"

#include <algorithm>
#include <deque>

namespace sidelobe {
namespace {

/// Finds the channels that panes name, and opens or derives those that have not been measured.
class ChannelFinder {
public:
    ChannelFinder(const Plan& plan, const std::shared_ptr<const Recording>& recording,
                  std::span<const ChannelAnalysis> measured, Backend& backend, const Control& control)
        : plan_(plan), recording_(*recording), measured_(measured), backend_(backend), control_{control.stop},
          open_(plan.fixed) {
        open_[plan.standIn] = recording;
    }

    /// What cannot be found is added to the problems.
    std::vector<Drawn> channelsOf(const Pane& pane, std::vector<std::string>& problems) {
        std::vector<Drawn> channels;
        std::vector<ChannelRef> places = pane.channels;
        if (places.empty()) {
            for (int index = 0; pane.wholeFile && index < std::ssize(recording_.channels); ++index)
                places.push_back({plan_.standIn, index});
            for (const ChannelAnalysis& own : measured_)
                if (own.spectrum && (!pane.wholeFile || own.index >= recording_.channels.size()))
                    channels.push_back({own.origin, startOf(own.origin.channel, plan_.standIn)});
            for (const ChannelRef chosen : chosenIn(plan_.workspace))
                if (plan_.workspace.file(chosen.file) != nullptr && !isOwnFile(plan_, chosen.file))
                    places.push_back(chosen);
        }
        for (const ChannelRef place : places) {
            try {
                channels.push_back(drawnAt(place));
            } catch (const Error& error) {
                problems.push_back(shownMessage(plan_, pathOf(place.file), error.what()));
            }
        }
        for (Drawn& each : channels) {
            each.origin.settings = pane.analysis.value_or(plan_.workspace.settings.analysis);
            for (const ChannelAnalysis& own : measured_)
                if (own.origin.channel == each.origin.channel && own.origin.range == each.origin.range &&
                    own.origin.settings == each.origin.settings)
                    each.spectrum = own.spectrum;
        }
        return channels;
    }

private:
    Path pathOf(int id) const {
        const FileEntry* file = plan_.workspace.file(id);
        return file == nullptr || isOwnFile(plan_, id) ? recording_.path : file->path;
    }

    double startOf(const Channel& channel, int id) const {
        return startsLater(channel, shiftOf(plan_.workspace, id), measured_.front().origin.channel,
                           shiftOf(plan_.workspace, plan_.standIn));
    }

    const Recording& recordingOf(int id) {
        if (isOwnFile(plan_, id))
            return recording_;
        if (const FileEntry* file = plan_.workspace.file(id); file != nullptr && !open_.contains(id))
            open_[id] = std::make_shared<const Recording>(openRecording(file->path, file->options, control_));
        if (!open_.contains(id))
            for (const DerivedResult& derived : deriveAll(backend_, plan_.workspace, open_, control_))
                open_[derived.id] = derived.recording;
        if (!open_[id])
            throw Error(ErrorKind::Usage, "A derived channel of this pane could not be made.");
        return *open_[id];
    }

    Drawn drawnAt(ChannelRef place) {
        const Recording& recording = recordingOf(place.file);
        if (place.channel >= std::ssize(recording.channels))
            throw fileError(recording.path, "lacks a channel of this pane.");
        Channel channel = recording.channels[place.channel];
        const bool isOwn = &recording == &recording_ || plan_.workspace.file(place.file) == nullptr;
        if (!isOwn)
            channel.name = toUtf8(recording.path.filename()) + ": " + channel.name;
        const double later = startOf(channel, isOwnFile(plan_, place.file) ? plan_.standIn : place.file);
        Selection selection = plan_.selection;
        for (std::optional<double>* seconds : {&selection.startSeconds, &selection.endSeconds})
            if (*seconds && !isOwn)
                *seconds = std::max(**seconds - later, 0.0);
        const SampleRange range = selection.rangeOf(channel);
        return {{pathFromUtf8(shownPath(plan_, recording.path)), std::move(channel), range}, later};
    }

    const Plan& plan_;
    const Recording& recording_;
    std::span<const ChannelAnalysis> measured_;
    Backend& backend_;
    Control control_;
    OpenRecordings open_;
};

} // namespace

Pane contentOf(Pane pane) {
    // An axis that is not linked has a range of its own.
    pane.id = pane.linksTime && pane.linksFrequency ? -1 : pane.id;
    pane.display.inReport = true;
    return pane;
}

std::vector<ChannelRef> chosenIn(const Workspace& workspace) {
    std::vector<ChannelRef> chosen;
    if (workspace.active)
        chosen.push_back(*workspace.active);
    std::ranges::copy_if(workspace.overlays, std::back_inserter(chosen),
                         [&](ChannelRef overlay) { return overlay != workspace.active; });
    return chosen;
}

bool isOwnFile(const Plan& plan, int file) {
    const Workspace& workspace = plan.workspace;
    return file == plan.standIn ||
           (workspace.active && workspace.active->file == file && workspace.file(file) != nullptr);
}

std::vector<PanePicture> drawPanes(const Plan& plan, const std::shared_ptr<const Recording>& recording,
                                   std::span<const ChannelAnalysis> measured, Backends backends,
                                   const Control& control) {
    ChannelFinder finder(plan, recording, measured, backends.subject, control);
    std::vector<PanePicture> pictures;
    std::deque<std::vector<Drawn>> channels; // by picture
    std::vector<PassTask> tasks;
    for (const Pane& pane : plan.workspace.settings.arrangement.panes) {
        if (!pane.display.inReport || pane.kind == PaneKind::Measurement ||
            std::ranges::count(pictures, contentOf(pane), &PanePicture::pane) > 0)
            continue;
        pictures.push_back({contentOf(pane)});
        for (Drawn& each : channels.emplace_back(finder.channelsOf(pane, pictures.back().problems))) {
            const auto work = [&](Pass& pass, const Control& own) {
                try {
                    compute(pass.through(backends.subject), plan.workspace, pane, each, own);
                } catch (const Error& error) {
                    if (error.kind() == ErrorKind::GpuUnusable)
                        throw;
                    each.problem = shownMessage(plan, recording->path, error.what());
                }
            };
            tasks.push_back({{each.origin.channel.source}, work});
        }
    }
    runPass(tasks, backends.threads, control);
    for (size_t index = 0; index < pictures.size(); ++index)
        compose(pictures[index], plan.workspace, std::move(channels[index]), {control.stop});
    return pictures;
}

} // namespace sidelobe
