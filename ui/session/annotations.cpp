#include "ui/session/annotations.h"

#include <set>

namespace sidelobe::ui {

Interval secondsOf(const Annotation& annotation, const Channel& channel) {
    const auto first = double(annotation.firstSample);
    return {first / channel.rateOrOne(), (first + double(annotation.sampleCount)) / channel.rateOrOne()};
}

void annotate(Session& session, Interval seconds, std::optional<Interval> frequenciesHz) {
    const ChannelPointer channel = session.activeChannel();
    if (!channel)
        return;
    Annotation annotation{.firstSample = std::llround(seconds.low * channel->rateOrOne()),
                          .sampleCount =
                              std::max<int64_t>(1, std::llround(seconds.size() * channel->rateOrOne()))};
    if (frequenciesHz) {
        annotation.lowHz = frequenciesHz->low;
        annotation.highHz = frequenciesHz->high;
    }
    session.edit([&](Workspace& workspace) {
        std::vector<Annotation>& own = workspace.annotationsOf(workspace.active->file);
        annotation.label = "Note " + std::to_string(own.size() + 1);
        own.push_back(annotation);
        workspace.settings.display.annotations = true;
    });
}

void addAnnotations(Session& session, ChannelRef channel, const std::vector<Annotation>& annotations) {
    size_t added = 0;
    session.edit([&](Workspace& workspace) {
        std::vector<Annotation>& own = workspace.annotationsOf(channel.file);
        const auto placeOf = [](const Annotation& each) {
            return std::tuple(each.firstSample, each.sampleCount, each.lowHz, each.highHz);
        };
        std::set<decltype(placeOf({}))> taken;
        std::ranges::transform(own, std::inserter(taken, taken.end()), placeOf);
        for (const Annotation& annotation : annotations) {
            if (taken.insert(placeOf(annotation)).second) {
                own.push_back(annotation);
                ++added;
            }
        }
        workspace.settings.display.annotations = true;
    });
    session.tell({Severity::Note, added == 0   ? QString("These are annotations already.")
                                  : added == 1 ? QString("Added an annotation.")
                                               : QString("Added %1 annotations.").arg(added)});
}

} // namespace sidelobe::ui
