#pragma once

#include "core/project/derived.h"
#include "ui/session/session.h"

namespace sidelobe::ui {

/// Keeps the derived channels up with their definitions and inputs, and makes them in the background.
class Deriver : public QObject {
public:
    /// `announce` is called when a channel or a problem has come or gone.
    Deriver(Session& session, std::function<void()> announce);

    /// Drops what no longer holds, and starts on what is missing. Returns whether anything came or went.
    bool follow(const OpenRecordings& files);

    /// As follow(), with channels that have been made for these files already.
    void take(const OpenRecordings& files,
              std::span<const std::pair<Derivation, std::shared_ptr<const Recording>>> made);
    const OpenRecordings& ready() const { return ready_; }
    /// Empty while it is ready, or is being made.
    QString problem(int id) const;

private:
    struct Entry {
        std::optional<Derivation> derivation;
        std::shared_ptr<const Recording> recording;
        QString problem;
        bool operator==(const Entry&) const = default;
    };

    void update();
    Entry entryFor(const DerivedChannel& channel, const OpenRecordings& recordings) const;
    void start(int id);
    void settle(std::shared_ptr<const Recording> recording, const QString& problem);
    void retry();

    Session& session_;
    std::function<void()> announce_;
    OpenRecordings files_; ///< these six are what the entries follow from
    std::vector<NamedInput> inputs_;
    std::vector<DerivedChannel> derived_;
    std::vector<double> shifts_;
    Precision precision_ = Precision::Single;
    BackendChoice backend_ = BackendChoice::Auto;
    std::map<int, Entry> entries_;
    OpenRecordings ready_;
    std::optional<std::pair<int, Derivation>> running_;
    JobRunner runner_;
};

} // namespace sidelobe::ui
