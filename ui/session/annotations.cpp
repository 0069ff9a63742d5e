#include "ui/session/annotations.h"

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

} // namespace sidelobe::ui
