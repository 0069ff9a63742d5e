#include "ui/session/pane_model.h"

#include "core/project/arranging.h"
#include "core/project/channel_words.h"
#include "ui/session/picture_model.h"
#include "ui/session/scatter_model.h"
#include "ui/session/spectrum_model.h"
#include "ui/session/waveform_model.h"

namespace sidelobe::ui {
namespace {

/// As many as the theme has colours.
constexpr size_t mostColors = 8;

std::vector<ChannelRef> placesOf(const Session& session, const Pane& pane) {
    std::vector<ChannelRef> places = pane.channels;
    const FileEntry* file = session.activeFile();
    const std::shared_ptr<const Recording> recording =
        file != nullptr ? session.library().recording(file->id) : nullptr;
    if (!places.empty() || !pane.wholeFile || !recording)
        return places.empty() ? chosenChannels(session) : places;
    for (int index = 0; index < std::ssize(recording->channels); ++index)
        places.push_back({file->id, index});
    // So does what is chosen elsewhere, such as a channel that has just been made from one of these.
    for (const ChannelRef chosen : chosenChannels(session))
        if (chosen.file != file->id)
            places.push_back(chosen);
    return places;
}

std::shared_ptr<PaneModel> makeModel(Session& session, const Pane& pane) {
    switch (pane.kind) {
    case PaneKind::Waveform: return std::make_shared<WaveformModel>(session, pane);
    case PaneKind::Spectrogram: return std::make_shared<PictureModel>(session, pane);
    case PaneKind::XY: return std::make_shared<ScatterModel>(session, pane);
    case PaneKind::Measurement: return std::make_shared<PaneModel>(session, pane);
    default: return std::make_shared<SpectrumModel>(session, pane);
    }
}

} // namespace

std::string nameOf(const Session& session, ChannelRef channel) {
    if (const DerivedChannel* derived = session.workspace().derivedChannel(channel.file))
        return derived->name;
    const std::shared_ptr<const Recording> recording = session.library().recording(channel.file);
    const auto file = [&] { return wordFor(session.workspace(), channel.file, ""); };
    if (!recording || recording->channels.size() == 1 || channel.channel >= std::ssize(recording->channels))
        return file();
    const std::string& name = recording->channels.at(channel.channel).name;
    return session.workspace().files.size() > 1 ? file() + ": " + name : name;
}

std::vector<ChannelRef> chosenChannels(const Session& session) {
    const Workspace& workspace = session.workspace();
    if (!session.activeChannel())
        return {};
    std::vector<ChannelRef> channels{*workspace.active};
    for (const ChannelRef overlay : workspace.overlays)
        if (overlay != *workspace.active && session.library().channel(overlay))
            channels.push_back(overlay);
    return channels;
}

std::vector<ShownChannel> channelsOf(const Session& session, const Pane& pane) {
    std::vector<ShownChannel> shown;
    if (pane.kind == PaneKind::Measurement)
        return shown;
    for (const ChannelRef place : placesOf(session, pane))
        if (ChannelPointer channel = session.library().channel(place);
            channel && session.workspace().contains(place.file))
            shown.push_back({place, std::move(channel), nameOf(session, place), session.startOf(place),
                             int(shown.size())});
    if (shown.size() <= mostColors)
        return shown;
    std::vector<ChannelRef> chosen = chosenChannels(session);
    chosen.resize(std::min(chosen.size(), chosen.size() <= mostColors ? mostColors : 1));
    for (ShownChannel& each : shown) {
        const auto found = std::ranges::find(chosen, each.place);
        each.color = found == chosen.end() ? crowdColor : int(found - chosen.begin());
    }
    return shown;
}

void PaneModel::follow(const Pane& pane) {
    pane_ = pane;
    // How the work is done is the same for all panes.
    const AnalysisSettings& shared = session_.analysis();
    analysis_ = pane.analysis.value_or(shared);
    analysis_.precision = shared.precision;
    analysis_.forceCufft = shared.forceCufft;
    analysis_.forceFftw = shared.forceFftw;
    channels_ = channelsOf(session_, pane);
    const auto active = std::ranges::find(channels_, session_.workspace().active, &ShownChannel::place);
    lead_ = active == channels_.end() ? 0 : active - channels_.begin();
}

void PaneModel::retire() {
    channels_.clear();
    update();
}

void PaneModel::edit(const std::function<void(Pane&)>& change, int64_t gesture) const {
    session_.edit(
        [&](Workspace& workspace) {
            if (Pane* pane = workspace.settings.arrangement.pane(pane_.id))
                change(*pane);
        },
        gesture);
}

Panes::Panes(Session& session) : session_(session) {
    connect(&session, &Session::contentChanged, this, &Panes::followSession);
    followSession();
}

std::shared_ptr<PaneModel> Panes::model(int pane) const {
    const auto found =
        std::ranges::find_if(models_, [&](const auto& each) { return each->pane().id == pane; });
    return found == models_.end() ? nullptr : *found;
}

PaneModel* Panes::foremost(std::initializer_list<PaneKind> kinds) const {
    PaneModel* found = nullptr;
    for (const std::shared_ptr<PaneModel>& each : models_)
        if (std::ranges::count(kinds, each->pane().kind) > 0 &&
            (found == nullptr || each->pane().id == session_.workspace().focus.pane))
            found = each.get();
    return found;
}

void Panes::followSession() {
    const Arrangement arrangement = session_.workspace().settings.arrangement;
    std::vector<std::shared_ptr<PaneModel>> models;
    for (const int id : panesIn(arrangement.pages.at(session_.workspace().focus.page).layout)) {
        const Pane& pane = *arrangement.pane(id);
        const std::shared_ptr<PaneModel> known = model(id);
        models.push_back(known && known->pane().kind == pane.kind ? known : makeModel(session_, pane));
        models.back()->follow(pane);
    }
    for (const std::shared_ptr<PaneModel>& old : std::exchange(models_, models))
        if (std::ranges::count(models, old) == 0)
            old->retire();
    // The pictures first, since their passes bring what the others would ask for.
    for (const bool pictures : {true, false})
        for (const std::shared_ptr<PaneModel>& each : models)
            if (pictures == (each->pane().kind == PaneKind::Spectrogram))
                each->update();
}

} // namespace sidelobe::ui
